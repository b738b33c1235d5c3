import type { Outcome } from '@/lib/change/stored';
import { partsOf } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import { unreadAt } from '@/lib/model/unread';
import type { Plan } from '@/lib/plan/types';
import { staleness } from '@/lib/plan/execution';
import { freshSurroundings } from '../changes/fresh-surroundings';
import { checkOwnership } from '../changes/ownership';
import { gatewayFor } from '../gateways';
import { isRefusal } from '../refusal';
import type { Run } from './lease';

/** Beyond this many, listing the project takes fewer requests than reading each. */
const MOST_SINGLE_READS = 32;

/** Why a plan may not start, if it may not. */
export async function findStaleness(run: Run, plan: Plan): Promise<Outcome | undefined> {
  const { change, project } = run;
  const moved = (await isPlainlyFresh(run, plan)) ? [] : staleness(plan, await readAround(run, plan));
  if (moved.length > 0)
    return {
      moved,
      message: 'Something that this plan relies on has changed since it was proposed. Nothing was written.',
    };
  try {
    await checkOwnership(project, change.loadBalancerId, change.loadBalancerName, plan.revision);
    return undefined;
  } catch (error) {
    if (isRefusal(error)) return { message: error.message };
    throw error;
  }
}

/** A premise that no list shows is read directly, so that the run waits or fails instead of assuming it. */
async function readAround({ project }: Run, { premises }: Plan): Promise<Resource[]> {
  const { surroundings, unread } = await freshSurroundings(project, []);
  const seen = new Set(surroundings.map(linkOf));
  const unknown = premises
    .map(({ resource }) => resource)
    .filter((link) => (partsOf(link).project === project.name ? unreadAt(unread, link) : !seen.has(link)));
  const found = await Promise.all(unknown.map((link) => gatewayFor(project).get(link)));
  return [
    ...found.filter((resource) => resource !== undefined),
    ...surroundings.filter((resource) => !unknown.includes(linkOf(resource))),
  ];
}

/** One round of reads settles most plans. Only the whole project shows whether what is deleted has a new user. */
async function isPlainlyFresh({ project }: Run, plan: Plan): Promise<boolean> {
  const { steps, premises } = plan;
  const isEnough = premises.length <= MOST_SINGLE_READS && !steps.some(({ method }) => method === 'delete');
  // Even then one resource is read, so that an outage is reported as an outage, not as a failed scan.
  const read = isEnough ? premises : premises.slice(0, 1);
  const found = await Promise.all(read.map(({ resource }) => gatewayFor(project).get(resource)));
  return (
    isEnough &&
    staleness(
      plan,
      found.filter((resource) => resource !== undefined),
    ).length === 0
  );
}
