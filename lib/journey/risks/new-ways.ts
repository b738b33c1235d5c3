import { remembered } from '@/lib/model/remembered';
import { groupBy } from '@/lib/model/group-by';
import { lastSegment } from '@/lib/model/link';
import { linkOf } from '@/lib/model/resource';
import { requestOf } from '@/lib/routing/request';
import type { Budget } from '../cases';
import { isHarm, Named, some, type Finding, type Harm } from '../finding';
import type { Footprint } from '../footprint';
import { journeyThrough, type Journey } from '../journey';
import { reachesAsFar, type Listener } from '../listener';
import type { Passage } from '../passages';
import { servingBackends, type Service } from '../service';
import { arrivalOf, waysOf, workloadsOf, type Way } from '../ways';

// Comparing each request before and after misses a new route to old endpoints, so this compares it with the old routes.

/** The guards that one way has and another lacks. */
export type Weakenings = (before: Way, after: Way) => Finding[];

type Surroundings = { before: Footprint; after: Footprint; weakenings: Weakenings; budget: Budget };

/** Whether the same request reached this workload before, looking the same to it. */
function reachedBefore({ before, after }: Passage, workload: string, service: Service): boolean {
  if (!before || !after || !reachesAsFar(before.listener, after.listener)) return false;
  const [was, is] = [arrivalOf(before), arrivalOf(after)];
  const portOf = (one: Service): unknown =>
    servingBackends(one).find((backend) => backend.workload === workload)?.port;
  return (
    was.host === is.host &&
    was.path === is.path &&
    before.shares.some(
      (share) =>
        workloadsOf(share.service).includes(workload) &&
        (share.service.link === service.link || portOf(share.service) === portOf(service)),
    )
  );
}

/** Yields each finding with the request that shows it. */
export function* newWayFindings(passage: Passage, around: Surroundings): Generator<[Finding, Journey]> {
  const journey = passage.after;
  for (const { service } of journey?.shares ?? []) {
    const workloads = workloadsOf(service).filter((workload) => !reachedBefore(passage, workload, service));
    if (!journey || workloads.length === 0) continue;
    if (journey.listener.reach === 'internet')
      for (const harm of published(service, around.before)) yield [harm, journey];
    for (const workload of workloads) yield* sideDoors({ journey, service }, workload, passage, around);
  }
}

const servedWorkloads = remembered(
  (footprint: Footprint): Set<string> =>
    new Set(
      footprint.graph.all('backendServices').flatMap((one) => workloadsOf(footprint.service(linkOf(one)))),
    ),
);

const publicServices = remembered((ways: Way[]): Service[] => [
  ...new Set(
    ways.filter(({ journey }) => journey.listener.reach === 'internet').map(({ service }) => service),
  ),
]);

function* published(service: Service, before: Footprint): Generator<Harm> {
  const serving = (workload: string): Service[] => publicServices(waysOf(before).get(workload) ?? []);
  const backends = servingBackends(service);
  const isPublic = backends.some(({ workload }) =>
    serving(workload).some(({ link }) => link === service.link),
  );
  const fresh = backends.filter(
    ({ workload, port }) =>
      !serving(workload).some(
        (other) =>
          isPublic ||
          typeof port !== 'number' ||
          other.backends.some((one) => typeof one.port !== 'number' || one.port === port),
      ),
  );
  // A new group beside public groups exposes nothing new, unless it is known to run a different workload.
  const strangers =
    fresh.length === backends.length
      ? fresh
      : fresh.filter(({ kind, workload }) => kind === 'serverless' || servedWorkloads(before).has(workload));
  if (strangers.length === 0) return;
  const names = strangers.map(
    ({ link, port }) => `${lastSegment(link)}${typeof port === 'number' ? ` (port ${port})` : ''}`,
  );
  const guards = [
    ...(service.iap ? ['IAP'] : []),
    ...((service.policy ?? service.edgePolicy) ? ['Cloud Armor'] : []),
  ];
  yield {
    kind: 'exposure-grows',
    topic: 'endpoints',
    resource: service.link,
    cause: `${Named(service.link)} puts ${some(names)} on the internet, ${guards.length > 0 ? `behind ${some(guards)}` : 'with no Cloud Armor policy or IAP'}.`,
    fix: 'Make sure that it is meant to be public.',
  };
}

/** A workload's ways by listener and service, which is all that their guards depend on. */
const kindsOf = remembered((ways: Way[]): Way[][] => [
  ...groupBy(ways, ({ journey, service }) => `${journey.listener.link} ${service.link}`).values(),
]);

const entrancesOf = remembered((ways: Way[]): Journey[] => [
  ...new Map(
    ways.map(({ journey }) => [`${journey.listener.link} ${journey.request.host}`, journey]),
  ).values(),
]);

function* sideDoors(
  way: Way,
  workload: string,
  passage: Passage,
  around: Surroundings,
): Generator<[Finding, Journey]> {
  const { before, after, weakenings, budget } = around;
  const { journey } = way;
  // A private frontend may do without the guards of a public one.
  const counts = (listener: Listener): boolean => reachesAsFar(journey.listener, listener);
  const all = waysOf(before).get(workload) ?? [];
  const kinds = kindsOf(all).filter(([one]) => counts(one.journey.listener));
  const lostFrom = (earlier: Way): Harm[] =>
    weakenings(earlier, way)
      .filter(isHarm)
      .filter(({ kind }) => kind === 'protection-removed');
  const lostFromAll = (ways: Way[]): Harm[] =>
    ways.length === 0
      ? []
      : lostFrom(ways[0]).filter(({ topic }) =>
          ways.every((one) => lostFrom(one).some((harm) => harm.topic === topic)),
        );

  const always = lostFromAll(kinds.map(([one]) => one));
  for (const harm of always) yield [harm, journey];

  const arriving = (listener: Listener, host: string, path: string): Way[] => {
    const earlier = journeyThrough(before, listener, requestOf({ ...journey.request, host, path }, []));
    const shares = arrivalOf(earlier).path === path ? earlier.shares : [];
    return shares
      .filter(({ service }) => workloadsOf(service).includes(workload))
      .map(({ service }) => ({ journey: earlier, service }));
  };
  for (const guarded of kinds.filter(([one]) => lostFrom(one).length > always.length))
    for (const { path } of guarded.map((one) => arrivalOf(one.journey))) {
      const written = pathArrivingAs(journey, path);
      if (written === undefined) continue;
      if (--budget.left < 0) return;
      const attempt = journeyThrough(after, journey.listener, { ...journey.request, path: written });
      if (attempt.route?.path !== journey.route?.path || arrivalOf(attempt).path !== path) continue;
      // The backend may tell hosts apart, so the same host counts first.
      const sameHost = passage.before ? arriving(passage.before.listener, arrivalOf(attempt).host, path) : [];
      const earlier =
        sameHost.length > 0
          ? sameHost
          : entrancesOf(all)
              .filter(({ listener }) => counts(listener))
              .flatMap(({ listener, request }) => arriving(listener, request.host, path));
      const harms = lostFromAll(earlier);
      for (const harm of harms)
        yield [
          {
            ...harm,
            cause: `${harm.cause} It reaches the same backends${written === path ? '' : `, with the path rewritten to ${path}`}.`,
          },
          attempt,
        ];
      if (harms.length > 0) break;
    }
}

/** The path that a journey's rule would rewrite to this one, going by how it rewrites its own. */
export function pathArrivingAs(journey: Journey, wanted: string): string | undefined {
  const [from, to] = [journey.request.path, arrivalOf(journey).path];
  let kept = 0;
  while (kept < Math.min(from.length, to.length) && from.at(-1 - kept) === to.at(-1 - kept)) kept++;
  const start = to.slice(0, to.length - kept);
  return wanted.startsWith(start)
    ? from.slice(0, from.length - kept) + wanted.slice(start.length)
    : undefined;
}
