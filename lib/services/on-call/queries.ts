import { BUSY, IN_REVIEW, RUNNING } from '@/lib/change/life';
import type { BatchRow } from '@/lib/db/batches';
import { findActiveDrains, findDrainOfBatch, type DrainRow } from '@/lib/db/drains';
import { findLoadBalancerHead } from '@/lib/db/load-balancers';
import { findProjects, type ProjectRow } from '@/lib/db/projects';
import { percentText, some } from '@/lib/journey/finding';
import { groupBy } from '@/lib/model/group-by';
import { lastSegment, type Link } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import {
  groupsIn,
  isBackendService,
  isSameSlot,
  placesOf,
  scalersIn,
  scalersOf,
  whyNotDrainable,
} from '@/lib/plan/drain';
import type { User } from '@/lib/records/accounts';
import { idsOf, isReal, listedProjects, mayReach, reach } from '../access';
import { counted, partsInTurn, type CountedBatch } from '../batches/life';
import type { DrainBackend, DrainPlace, DrainState, DrainSummary, DrainView } from '../views/on-call';
import { obstacleIn } from '../windows/set-time';
import { projectsToDrain } from './drain';
import { hasWritten, isHeld } from './holds';
import {
  doubtsAbout,
  eachService,
  healthOf,
  inPlace,
  limitsOf,
  projectsBeside,
  readAgain,
  servicesOf,
  serviceView,
  servingBesides,
  type Seen,
} from './survey';
import { batchesOf, holds, reachDrain, rightsToUndrain } from './undrain';
import { whyQueued } from './waiting';

/** The regions and zones that have backends, as they were last seen. */
export async function listPlaces(user: User, projectId?: string): Promise<DrainPlace[]> {
  const backends = (await servicesOf(await projectsToDrain(user, projectId))).flatMap(({ resource }) =>
    [...scalersOf(resource)].flatMap(([group, scaler]) =>
      placesOf(group).map((place, _index, [region]) => ({ place, region, scaler })),
    ),
  );
  return [...groupBy(backends, ({ place }) => place)]
    .map(([place, own]) => ({
      place,
      region: own[0].region,
      backends: own.length,
      drained: own.filter(({ scaler }) => scaler === 0).length,
    }))
    .sort((a, b) => a.region.localeCompare(b.region) || a.place.localeCompare(b.place));
}

const coveredBy = ({ backends, leftOut }: DrainRow, projects: ProjectRow[]): ProjectRow[] =>
  projects.filter(({ id }) => [...backends, ...leftOut].some(({ projectId }) => projectId === id));

/** A drain of all projects also answers for those in which it found nothing, or in which its author had no role. */
function countedBy(user: User, drain: DrainRow, projects: ProjectRow[]): ProjectRow[] {
  const covered = coveredBy(drain, projects);
  const isOfAll = !drain.onlyIn && covered.some(isReal);
  return (isOfAll ? projects.filter(isReal) : covered).filter((project) => mayReach(user, project));
}

const coversHidden = (user: User, drain: DrainRow, projects: ProjectRow[]): boolean =>
  coveredBy(drain, projects).some((project) => !mayReach(user, project));

/** Somebody has pressed Apply, and a freeze or a window keeps its next change from starting. */
async function isFrozen(user: User, batch: CountedBatch): Promise<boolean> {
  if (batch.onCallId || !RUNNING.includes(batch.status)) return false;
  const parts = partsInTurn(batch);
  if (parts.some(({ change }) => change && BUSY.includes(change.status))) return false;
  const shown = batch.projects.filter(
    (one) => mayReach(user, one) && parts.some(({ projectId }) => projectId === one.id),
  );
  return (await obstacleIn(idsOf(shown), new Date())) !== undefined;
}

/** "Drained" rests on the scalers of every backend in the place, and never on a change having been applied. */
async function summaryOf(
  user: User,
  drain: DrainRow,
  projects: ProjectRow[],
  batches: BatchRow[],
  seen: Seen[],
): Promise<DrainSummary> {
  const { id, place } = drain;
  const [own, last] = [batches[0], await counted(batches.at(-1)!, projects)];
  const scalers = seen.flatMap(({ resource }) => scalersIn(resource, place));
  const [drained, total] = [scalers.filter((scaler) => scaler === 0).length, scalers.length];
  const isUndrain = last.id !== id;
  const shown = countedBy(user, drain, projects);
  async function standing(): Promise<[DrainState, detail?: string]> {
    if (holds(drain, projects).length === 0) return ['ended'];
    if (await isFrozen(user, last)) return ['frozen'];
    const queued = await whyQueued(user, last);
    if (queued) return ['queued', queued];
    if (RUNNING.includes(last.status)) return [isUndrain ? 'undraining' : 'draining'];
    if (!isUndrain && IN_REVIEW.includes(last.status))
      return [last.status === 'approved' ? 'approved' : 'proposed'];
    if (!isUndrain && own.status === 'withdrawn' && !hasWritten(drain)) return ['withdrawn'];
    if (seen.some(({ unread }) => unread)) return ['unknown', 'Google did not answer for every service.'];
    if (drained === 0) return ['serving'];
    const ignored = holds(drain, shown).flatMap(({ notKept, group }) => (notKept ? lastSegment(group) : []));
    const detail =
      ignored.length > 0 ? `The undrain was applied, but it left ${some(ignored)} at 0.` : undefined;
    if (drained < total) return ['partly', detail];
    const doubts = await doubtsAbout(shown, place);
    if (doubts.length > 0) return ['unknown', detail ?? doubts.join(' ')];
    return [coversHidden(user, drain, projects) ? 'drained-in-yours' : 'drained', detail];
  }
  const [state, detail] = await standing();
  return {
    id,
    title: own.title,
    place,
    state,
    detail,
    drained,
    total,
    authorName: own.author.name,
    reason: own.description,
    isEmergency: own.onCallId !== null,
    batch: { id: last.id, status: last.status, isUndrain },
    mayUndrain: rightsToUndrain(user, drain, projects, batches).propose,
    createdAt: own.createdAt.toISOString(),
  };
}

/** Those that have not ended, newest first. Their states are from the last scan or apply. */
export async function listDrains(
  user: User,
  query: { projectId?: string; loadBalancerId?: string } = {},
): Promise<DrainSummary[]> {
  const { loadBalancerId } = query;
  const [loadBalancer] = loadBalancerId
    ? await reach(user, 'load balancer', findLoadBalancerHead, loadBalancerId)
    : [];
  const services =
    loadBalancer &&
    [...loadBalancer.footprint, ...loadBalancer.foreign].filter((link) => link.includes('/backendServices/'));
  const listed = (await listedProjects(user, query)).filter(({ removedAt }) => !removedAt);
  const drains = await findActiveDrains({ projectIds: idsOf(listed), services });
  if (drains.length === 0) return [];
  const projects = await findProjects();
  const all = await servicesOf([...new Set(drains.flatMap((drain) => countedBy(user, drain, projects)))]);
  const summaries = [];
  for (const drain of drains) {
    const shown = countedBy(user, drain, projects);
    const seen = inPlace(all, drain.place).filter(({ project }) => shown.includes(project));
    summaries.push(await summaryOf(user, drain, projects, await batchesOf(drain), seen));
  }
  return summaries;
}

/** With each scaler, and the health of what remains, as Google gives them now. */
export async function getDrain(user: User, id: string): Promise<DrainView> {
  const [drain, projects] = await reachDrain(user, id);
  const [covered, batches] = [coveredBy(drain, projects), await batchesOf(drain)];
  const shown = countedBy(user, drain, projects);
  const known = inPlace(await servicesOf(shown), drain.place);
  const seen = [
    ...inPlace(await readAgain(known.filter(({ project }) => covered.includes(project))), drain.place),
    ...known.filter(({ project }) => !covered.includes(project)),
  ];
  const summary = await summaryOf(user, drain, projects, batches, seen);
  const isOver = ['ended', 'withdrawn'].includes(summary.state);
  const services = await eachService(seen, async (one) => {
    const scalers = scalersOf(one.resource);
    const backends = groupsIn(one.resource, drain.place).map((group) =>
      backendOf(drain, batches.at(-1)!, one.resource, group, scalers.get(group)!),
    );
    const own = backends.filter(({ before }) => before !== undefined).map(({ group }) => group);
    const isAsked = own.length > 0 && !isOver;
    return {
      ...serviceView(one, backends),
      health: isAsked ? await healthOf(one, servingBesides(one, own)) : undefined,
    };
  });
  const hidden = coversHidden(user, drain, projects)
    ? ['It also covers projects in which you have no role. They are not shown or counted.']
    : [];
  const limits = isOver ? [] : await limitsOf(shown, await projectsBeside(user, shown), drain.place);
  return {
    ...summary,
    services,
    limits: [...hidden, ...limits].filter((limit) => !summary.detail?.includes(limit)),
  };
}

function backendOf(
  drain: DrainRow,
  last: BatchRow,
  service: Resource,
  group: Link,
  scaler: number,
): DrainBackend {
  const [slot, known] = [
    { service: linkOf(service), group },
    { group, scaler },
  ];
  const row = drain.backends.find((one) => isSameSlot(one, slot));
  if (!row) {
    const reason = isBackendService(service)
      ? drain.leftOut.find((one) => isSameSlot(one, slot))?.reason
      : whyNotDrainable(service, group, drain.place);
    return { ...known, reason: reason ?? 'This drain did not find it when it began. Drain again to add it.' };
  }
  const part = last.parts.find(({ loadBalancerId }) => loadBalancerId === row.loadBalancerId);
  const isDone = part?.change?.status === 'applied';
  const isUndrain = last.id !== drain.id;
  let reason = isDone ? undefined : (part?.message ?? undefined);
  if (isUndrain && scaler === 0 && row.undrainId !== last.id && isHeld(row))
    reason = 'The undrain could not restore it. Undrain again.';
  else if (scaler === 0 && row.notKept && isHeld(row))
    reason = `${reason ?? 'Google accepted the undrain, but did not keep the value.'} Undrain again.`;
  else if (scaler === 0 && !isHeld(row))
    reason = 'It is still at 0. Another drain or a later edit keeps it there.';
  else if (!isUndrain && !isDone && part?.stopped && scaler > 0 && scaler !== row.before)
    reason = `Its capacity scaler has gone from ${percentText(100 * row.before)} to ${percentText(100 * scaler)} since the drain was planned. Drain again, so that an undrain puts the new value back.`;
  else if (!isUndrain && isDone && scaler > 0)
    reason =
      'Its change was applied, but it is not at 0. It was changed since, or Google did not keep the value.';
  return { ...known, before: row.before, reason };
}

/** For a batch that the user has reached. */
export const drainIdOfBatch = async (batchId: string): Promise<string | undefined> =>
  (await findDrainOfBatch(batchId))?.id;
