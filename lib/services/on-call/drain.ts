import { z } from 'zod';
import { writerOf } from '@/lib/catalog/graph/outline';
import { canHappen, IN_REVIEW, OPEN, RUNNING } from '@/lib/change/life';
import { findActiveDrains, insertDrain, updateHeld, type DrainRow, type NewHeld } from '@/lib/db/drains';
import type { ProjectRow } from '@/lib/db/projects';
import { some } from '@/lib/journey/finding';
import { lastSegment, parseLink, toLink } from '@/lib/model/link';
import { linkOf } from '@/lib/model/resource';
import { groupsIn, isSameSlot, scalersOf, whyNotDrainable } from '@/lib/plan/drain';
import type { User } from '@/lib/records/accounts';
import type { LeftOut } from '@/lib/records/on-call';
import { demand, idsOf, isReal, listedProjects, may, mayOnCall, reachProject } from '../access';
import { endBatch } from '../batches/decide';
import { inBatch } from '../batches/life';
import { readInput, text } from '../input';
import { Refusal } from '../refusal';
import { jobs } from '../runtime';
import type { Permission } from '../views/common';
import type { DrainBackend, DrainPreview, DrainService } from '../views/on-call';
import { obstacleIn } from '../windows/set-time';
import { holdersOf, whileHoldsStand } from './holds';
import { readReason } from './record';
import { planScalers, recordScalers, type Setting } from './scaler-batch';
import {
  eachService,
  healthOf,
  inPlace,
  limitsOf,
  projectsBeside,
  readAgain,
  servicesOf,
  serviceView,
  servingBesides,
  whyNotOurs,
  type Seen,
} from './survey';

const isGroup = (link: string): boolean =>
  /^(instance|networkEndpoint)Groups$/.test(parseLink(link)?.collection ?? '');

const placeSchema = text('The place', 500)
  .refine(
    (place) => /^[a-z][a-z\d-]*$/.test(place) || isGroup(place),
    'The place must be a region such as europe-west1, a zone such as europe-west1-b, or the link of a backend’s group.',
  )
  .transform((place) => (isGroup(place) ? toLink(place)! : place));

export type DrainAim = {
  place: string;
  projectId?: string;
  /** Left out, it is true for somebody who is on call there. */
  atOnce?: boolean;
};

/** A reset of the sandbox deletes its batches, so none may hold a real project's earlier values too. */
export async function projectsToDrain(user: User, projectId?: string): Promise<ProjectRow[]> {
  if (projectId) await reachProject(user, projectId);
  const projects = (await listedProjects(user, { projectId })).filter(({ removedAt }) => !removedAt);
  return projects.some(isReal) ? projects.filter(isReal) : projects;
}

type Survey = { place: string; onlyIn?: ProjectRow; preview: DrainPreview; seen: Seen[]; drains: DrainRow[] };

const inAny = (permissions: Permission[]): Permission =>
  permissions.find(({ allowed }) => allowed) ?? permissions[0];

/** A group's name looks like a zone's, and several groups can have it. */
function nothingIn(place: string, known: Seen[]): Refusal {
  const groups = new Set(known.flatMap(({ resource }) => [...scalersOf(resource).keys()]));
  const namesakes = [...groups].filter((group) => lastSegment(group) === place);
  return namesakes.length > 0
    ? new Refusal('invalid', `To drain one backend, give its group’s link: ${some(namesakes)}`)
    : new Refusal('not-found', `No backend service in your projects has a backend in ${lastSegment(place)}.`);
}

async function survey(user: User, aim: DrainAim): Promise<Survey> {
  const place = readInput(placeSchema, aim.place);
  const projects = await projectsToDrain(user, aim.projectId);
  const known = await servicesOf(projects);
  const seen = inPlace(await readAgain(inPlace(known, place)), place);
  if (seen.length === 0) throw nothingIn(place, known);
  const rights = {
    atOnce: inAny(seen.map(({ project }) => mayOnCall(user, project))),
    propose: inAny(seen.map(({ project }) => may(user, project, 'editor'))),
  };
  const atOnce = aim.atOnce ?? rights.atOnce.allowed;
  const drains = await findActiveDrains({ services: seen.map(({ resource }) => linkOf(resource)) });
  const services = await eachService(seen, (one) => {
    const right = atOnce ? mayOnCall(user, one.project) : may(user, one.project, 'editor');
    // Somebody who may drain nothing is shown what a colleague's drain would do.
    return foreseeDrain(
      one,
      place,
      drains,
      right.allowed || !rights.propose.allowed ? undefined : right.reason,
    );
  });
  const others = await projectsBeside(user, projects);
  // Lists show only the title, where “Drained” must not read as “in every project”.
  const onlyIn = aim.projectId && others.length > 0 ? projects[0] : undefined;
  const title = `Drain ${lastSegment(place)}${onlyIn ? ` in ${onlyIn.name}` : ''}`;
  const holders = services.flatMap(({ service, backends }) =>
    backends.flatMap(({ group, scaler }) => (scaler === 0 ? holdersOf(drains, { service, group }) : [])),
  );
  const holder = (holders.find(({ drain }) => drain.place === place) ?? holders.at(0))?.drain;
  const drainedBy = holder && { id: holder.id, title: holder.batch.title };
  return {
    place,
    onlyIn,
    seen,
    drains,
    preview: {
      title,
      atOnce,
      may: rights,
      services,
      drainedBy,
      limits: await limitsOf(projects, others, place),
    },
  };
}

async function foreseeDrain(
  seen: Seen,
  place: string,
  drains: DrainRow[],
  noRight?: string,
): Promise<DrainService> {
  const [service, scalers] = [linkOf(seen.resource), scalersOf(seen.resource)];
  const backends = groupsIn(seen.resource, place).map((group): DrainBackend => {
    const scaler = scalers.get(group)!;
    if (scaler > 0 || seen.unread) {
      const reason = whyNotDrainable(seen.resource, group, place) ?? whyNotOurs(seen) ?? noRight;
      return reason ? { group, scaler, reason } : { group, scaler, to: 0, before: scaler };
    }
    const [holder] = holdersOf(drains, { service, group });
    if (!holder) return { group, scaler, reason: 'It is at 0 already, and an undrain leaves it there.' };
    const before = noRight || whyNotOurs(seen) ? undefined : holder.row.before;
    const { undrain } = holder.row;
    const rest =
      undrain && OPEN.includes(undrain.status)
        ? ', but an undrain that has not finished may put it back'
        : ' already';
    return { group, scaler, before, reason: `“${holder.drain.batch.title}” has drained it${rest}.` };
  });
  const going = backends.filter(({ to }) => to === 0).map(({ group }) => group);
  const isAdoptable =
    seen.owner?.kind === 'load-balancer' &&
    writerOf(seen.owner) === 'Unknown' &&
    backends.some(({ group, scaler }) => scaler > 0 && !whyNotDrainable(seen.resource, group, place));
  if (going.length === 0) return { ...serviceView(seen, backends), ...(isAdoptable && { isAdoptable }) };
  const health = (await healthOf(seen, servingBesides(seen, going)))!;
  return {
    ...serviceView(seen, backends),
    health,
    needsConsent: ['down', 'empty', 'unknown'].includes(health.state),
  };
}

/** What a drain would do now, and the health of what would remain. It writes nothing. */
export const previewDrain = async (user: User, aim: DrainAim): Promise<DrainPreview> =>
  (await survey(user, aim)).preview;

const NO_CONSENT =
  'No remaining backend was known to be healthy, and nobody confirmed that this service may be drained.';

const NOT_SHOWN = 'The preview did not say that it would be drained. To include it, drain again.';

const consentSchema = z.array(z.string()).max(500, 'At most 500 services can be confirmed.').default([]);

/**
 * `evenIfDown` names the services to drain although nothing healthy would remain. With `shown`, the services that a
 * preview said it would drain, no other is drained unless it is named. Asked twice, it gives the first drain.
 */
export async function startDrain(
  user: User,
  {
    reason: given,
    evenIfDown,
    shown,
    ...aim
  }: DrainAim & { reason?: string; evenIfDown?: string[]; shown?: string[] },
): Promise<{ id: string }> {
  const { place, onlyIn, preview, seen, drains } = await survey(user, aim);
  const { title, atOnce, services } = preview;
  demand(atOnce ? preview.may.atOnce : preview.may.propose);
  const reason = atOnce ? readReason(given) : readInput(text('The reason', 2_000), given ?? '');
  const named = readInput(consentSchema, evenIfDown);
  const stranger = named.find((link) => !services.some(({ service }) => service === link));
  if (stranger !== undefined)
    throw new Refusal('invalid', `${stranger.slice(0, 200)} is not the link of a service in this drain.`);

  const [settings, held, leftOut]: [Setting[], NewHeld[], LeftOut[]] = [[], [], []];
  let refused: LeftOut | undefined;
  for (const [index, { service, backends, needsConsent }] of services.entries())
    for (const { group, to, before, reason: why } of backends) {
      const { project, owner } = seen[index];
      const slot = { projectId: project.id, service, group };
      const objection = needsConsent ? NO_CONSENT : shown?.includes(service) === false && NOT_SHOWN;
      const isRefused = to === 0 && objection && !named.includes(service);
      if (isRefused) refused ??= { ...slot, reason: objection };
      if (before === undefined || isRefused) leftOut.push({ ...slot, reason: isRefused ? objection : why! });
      else held.push({ ...slot, loadBalancerId: owner!.id, before });
      if (to === 0 && !isRefused) settings.push({ service, group, project, loadBalancerId: owner!.id, to });
    }

  const same = drains.filter((drain) => drain.place === place);
  const projectIds = idsOf([...new Set(seen.map(({ project }) => project))]);
  const isClosed = atOnce && same.length > 0 && (await obstacleIn(projectIds, new Date())) !== undefined;
  const waits = ({ batch }: DrainRow): boolean =>
    IN_REVIEW.includes(batch.status) || (isClosed && !batch.onCallId && RUNNING.includes(batch.status));
  // A drain that waits for approval or for a freeze to end does not satisfy an urgent request.
  const isAtWork = (drain: DrainRow): boolean =>
    waits(drain) ? !atOnce : RUNNING.includes(drain.batch.status);
  const twin = same.find(
    (drain) => isAtWork(drain) && settings.every((one) => drain.backends.some((row) => isSameSlot(row, one))),
  );
  const earlier = twin ?? (settings.length === 0 && !refused && same.find((drain) => !waits(drain)));
  if (earlier) return { id: earlier.id };

  const planned = await planScalers(user, title, settings, named);
  leftOut.push(...planned.leftOut);
  if (planned.parts.length === 0) throw nothingToDrain(planned.leftOut[0] ?? refused ?? leftOut[0]);
  const kept = held.filter((row) => !planned.leftOut.some((one) => isSameSlot(one, row)));
  const id = await whileHoldsStand(
    services.map(({ service }) => service),
    drains,
    async () => {
      const made = await recordScalers(user, { title, reason, atOnce }, planned.parts);
      await insertDrain({ id: made, place, onlyIn: onlyIn?.id ?? null, leftOut }, kept);
      const idle = drains.filter((drain) => waits(drain) || !RUNNING.includes(drain.batch.status));
      await takeOver(user, idle, { place, atOnce, kept, settings });
      return made;
    },
  );
  await jobs().queue('batch', id);
  return { id };
}

const nothingToDrain = (first: LeftOut | undefined): Refusal =>
  new Refusal(
    'conflict',
    first
      ? `Nothing was drained. ${lastSegment(first.group)} in ${lastSegment(first.service)}: ${first.reason}`
      : 'Nothing was done: every backend there is already part of another drain.',
  );

/**
 * A finished drain no longer holds a backend that serves again, and an unfinished one learns its present value.
 * A second drain of one place takes the place of the first, so that one undrain is enough.
 */
async function takeOver(
  user: User,
  drains: DrainRow[],
  next: { place: string; atOnce: boolean; kept: NewHeld[]; settings: Setting[] },
): Promise<void> {
  for (const { id, place, batch, backends } of drains) {
    const isIn = (slots: (NewHeld | Setting)[]) =>
      backends.filter((row) => slots.some((one) => isSameSlot(one, row)));
    const isReplaced = next.atOnce && place === next.place && isIn(next.kept).length === backends.length;
    const isOpen = canHappen('withdraw', batch.status);
    if (isReplaced && isOpen) await inBatch(id, (found) => endBatch(user, found));
    await updateHeld(isReplaced ? backends : isOpen ? [] : isIn(next.settings), { releasedAt: new Date() });
    for (const row of isOpen ? isIn(next.settings) : []) {
      const { before } = next.kept.find((one) => isSameSlot(one, row)) ?? row;
      if (before !== row.before) await updateHeld([row], { before });
    }
  }
}
