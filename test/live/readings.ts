import { readHealth, probedMembersOf } from '@/lib/services/backend-health/read';
import { getFailures } from '@/lib/services/traffic/failures';
import { logFilter, selectionsOf } from '@/lib/services/traffic/sources';
import { getTraffic } from '@/lib/services/traffic/traffic';
import { attempt, Skip } from './report';

function faultsOf({ unavailable, role }) {
  if (role) throw new Skip(`It needs ${role}.`);
  if (unavailable?.includes('gcloud services enable')) throw new Skip(unavailable);
  return unavailable ? [unavailable] : [];
}

const probedIn = (live) => live.filter((resource) => probedMembersOf(resource).length > 0);

/** No VM runs and no request is sent, so these show that Google accepts each question, and no more. */
const READINGS = [
  {
    name: 'backend health',
    applies: (live) => probedIn(live).length > 0,
    read: async ({ project, live }) =>
      (await readHealth(project, probedIn(live))).flatMap(({ members }) =>
        members.flatMap(({ error }) => error ?? []),
      ),
  },
  {
    name: 'Cloud Monitoring',
    applies: (live) => selectionsOf(live).length > 0,
    read: async ({ user, id }) => faultsOf(await getTraffic(user, id)),
  },
  {
    name: 'Cloud Logging',
    applies: (live) => logFilter(selectionsOf(live)) !== undefined,
    read: async ({ user, id }) => [
      ...faultsOf(await getFailures(user, id, { kind: 'errors' })),
      ...faultsOf(await getFailures(user, id, { kind: 'refusals' })),
    ],
  },
];

const [done, closed] = [new Set(), new Set()];

/** Each type has metrics and logs of its own, so each is read once. An API that is closed is reported once. */
export async function takeReadings(type, loadBalancer) {
  for (const { name, applies, read } of READINGS) {
    const title = `${type} ${name}`;
    if (done.has(title) || closed.has(name) || !applies(loadBalancer.live)) continue;
    done.add(title);
    if ((await attempt(title, () => read(loadBalancer))) === 'skipped') closed.add(name);
  }
}
