import { BUSY, canHappen, IN_REVIEW, RUNNING } from '@/lib/change/life';
import { findBatch, type BatchRow } from '@/lib/db/batches';
import { findActiveDrains, findDrain, updateHeld, type DrainRow, type HeldRow } from '@/lib/db/drains';
import { findProjects, type ProjectRow } from '@/lib/db/projects';
import { percentText } from '@/lib/journey/finding';
import { lastSegment } from '@/lib/model/link';
import { linkOf } from '@/lib/model/resource';
import { isSameSlot, scalersOf } from '@/lib/plan/drain';
import type { User } from '@/lib/records/accounts';
import { demand, may, mayOnCall, mayReach } from '../access';
import { audit } from '../audit';
import { endBatch } from '../batches/decide';
import { inBatch } from '../batches/life';
import { isStorable, readInput, text } from '../input';
import { Refusal } from '../refusal';
import { jobs } from '../runtime';
import type { Permission } from '../views/common';
import type { DrainBackend, DrainPreview } from '../views/on-call';
import { acceptHandSet } from './hand-set';
import { holdersOf, isHeld, movedOn, whileHoldsStand } from './holds';
import { readReason } from './record';
import { planScalers, recordScalers, type Setting } from './scaler-batch';
import { eachService, healthOf, readAgain, servicesOf, serviceView, whyNotOurs, type Seen } from './survey';

/** A drain of which the user can see a backend, with all of Plumbline's projects. */
export async function reachDrain(user: User, id: string): Promise<[DrainRow, ProjectRow[]]> {
  const [drain, projects] = [isStorable(id) ? await findDrain(id) : undefined, await findProjects()];
  const isShown = projects.some(
    (one) => mayReach(user, one) && drain?.backends.some(({ projectId }) => projectId === one.id),
  );
  if (!drain || !isShown) throw new Refusal('not-found', 'There is no such drain.');
  return [drain, projects];
}

/** Its own batch, and then each that undoes it. */
export async function batchesOf({ id, backends }: DrainRow): Promise<BatchRow[]> {
  const ids = [id, ...new Set(backends.flatMap(({ undrainId }) => undrainId ?? []))].sort();
  return Promise.all(ids.map(async (one) => (await findBatch(one))!));
}

/** What it has yet to put back. A project that was removed has nothing. */
export const holds = (drain: DrainRow, projects: ProjectRow[]): HeldRow[] =>
  drain.backends.filter((row) => isHeld(row) && projects.some(({ id }) => id === row.projectId));

/** Why nobody can undrain it now. */
function whyNotNow(drain: DrainRow, projects: ProjectRow[], batches: BatchRow[]): string | false {
  if (holds(drain, projects).length === 0) return 'This drain has ended.';
  if (IN_REVIEW.includes(drain.batch.status)) return 'It has not started. Withdraw it instead.';
  const isWriting = batches.some(({ parts }) =>
    parts.some(({ change }) => change && BUSY.includes(change.status)),
  );
  return isWriting && 'One of its changes is being applied. Wait for that to end.';
}

export function rightsToUndrain(
  user: User,
  drain: DrainRow,
  projects: ProjectRow[],
  batches: BatchRow[],
): DrainPreview['may'] {
  const touched = projects.filter(({ id }) => drain.backends.some(({ projectId }) => projectId === id));
  const reason = whyNotNow(drain, projects, batches);
  const inAll = (check: (project: ProjectRow) => Permission): Permission => {
    const closed = touched.find((project) => !check(project).allowed);
    if (!closed) return reason ? { allowed: false, reason } : { allowed: true };
    return mayReach(user, closed)
      ? check(closed)
      : { allowed: false, reason: 'This needs the editor role in every project of the drain.' };
  };
  const [atOnce, propose] = [inAll((one) => mayOnCall(user, one)), inAll((one) => may(user, one, 'editor'))];
  // Asking for an undrain stops what is left of the drain, before anybody has approved that.
  if (propose.allowed && !atOnce.allowed && drain.batch.onCallId && RUNNING.includes(drain.batch.status))
    return {
      atOnce,
      propose: { allowed: false, reason: 'This emergency drain is still running. Wait for it to end.' },
    };
  return { atOnce, propose };
}

/** `isOver`: there is nothing left for this drain to put back. */
type Fate = DrainBackend & { row: HeldRow; seen?: Seen; isOver?: boolean };

function fateOf(row: HeldRow, seen: Seen | undefined, others: DrainRow[]): Fate {
  const { group, before } = row;
  const scaler = seen && scalersOf(seen.resource).get(group);
  const known = { row, seen, group, before, scaler: scaler ?? 0 };
  const over = (reason: string): Fate => ({ ...known, reason, isOver: true });
  if (seen?.unread) return { ...known, reason: whyNotOurs(seen) };
  if (!seen || scaler === undefined) return over('It is no longer a backend of this service.');
  if (scaler === before) return over('It has its earlier value already.');
  if (scaler > 0)
    return over(
      `Somebody has set it to ${percentText(100 * scaler)} since. That value stays, and becomes the desired one.`,
    );
  const [holder] = holdersOf(others, row);
  if (holder) return over(`It stays at 0 until “${holder.drain.batch.title}” ends too.`);
  const reason = whyNotOurs(seen);
  return reason ? { ...known, reason } : { ...known, to: before };
}

async function survey(user: User, id: string) {
  const [drain, projects] = await reachDrain(user, id);
  const batches = await batchesOf(drain);
  const shown = projects.filter(
    (one) => mayReach(user, one) && drain.backends.some(({ projectId }) => projectId === one.id),
  );
  const rows = holds(drain, shown);
  const services = [...new Set(rows.map(({ service }) => service))];
  const drains = await findActiveDrains({ services });
  const seen = await readAgain(
    (await servicesOf(shown)).filter(({ resource }) => services.includes(linkOf(resource))),
  );
  const others = drains.filter((other) => other.id !== id);
  const fates = rows.map((row) =>
    fateOf(
      row,
      seen.find(({ resource }) => linkOf(resource) === row.service),
      others,
    ),
  );
  const title = `Undrain ${lastSegment(drain.place)}`;
  return {
    title,
    batches,
    services,
    drains,
    seen,
    fates,
    rights: rightsToUndrain(user, drain, projects, batches),
  };
}

/** What an undrain would put back now, and the health of those backends. It writes nothing. */
export async function previewUndrain(user: User, id: string, atOnce?: boolean): Promise<DrainPreview> {
  const { title, seen, fates, rights } = await survey(user, id);
  const services = await eachService(seen, async (one) => {
    const own = fates.filter((fate) => fate.seen === one);
    const back = own.filter(({ to }) => to).map(({ group }) => group);
    const backends = own.map(({ group, scaler, to, before, reason }) => ({
      group,
      scaler,
      to,
      before,
      reason,
    }));
    return {
      ...serviceView(one, backends),
      health: back.length > 0 ? await healthOf(one, back, true) : undefined,
    };
  });
  return { title, atOnce: atOnce ?? rights.atOnce.allowed, may: rights, services, limits: [] };
}

const progressOf = ({ parts }: BatchRow): string =>
  String(parts.map(({ changeId, change }) => [changeId, change?.status]));

/** Puts back the values from before the drain. Asked twice, it does nothing more. */
export async function startUndrain(
  user: User,
  id: string,
  asked: { reason?: string; atOnce?: boolean },
): Promise<{ id: string }> {
  const { title, batches, services, drains, fates, rights } = await survey(user, id);
  const atOnce = asked.atOnce ?? rights.atOnce.allowed;
  const last = batches.length > 1 ? batches.at(-1)! : undefined;
  const isUnderWay =
    last &&
    ((RUNNING.includes(last.status) && (last.onCallId || !atOnce)) ||
      (!atOnce && IN_REVIEW.includes(last.status)));
  if (isUnderWay || fates.length === 0) {
    const [drain, projects] = await reachDrain(user, id);
    for (const project of projects.filter(
      (one) => mayReach(user, one) && drain.backends.some(({ projectId }) => projectId === one.id),
    ))
      demand(may(user, project, 'editor'));
    return { id };
  }
  demand(atOnce ? rights.atOnce : rights.propose);
  const reason = atOnce ? readReason(asked.reason) : readInput(text('The reason', 2_000), asked.reason ?? '');
  const settings = fates.flatMap(({ row: { service, group }, seen, to }): Setting[] =>
    to ? [{ service, group, to, project: seen!.project, loadBalancerId: seen!.owner!.id }] : [],
  );
  const handSet = fates.filter(({ isOver, scaler, seen }) => isOver && scaler > 0 && !whyNotOurs(seen!));
  const refused = await acceptHandSet(
    user,
    handSet.map(({ row, seen }) => ({ ...row, loadBalancerId: seen!.owner!.id })),
  );
  const { parts, leftOut } = await planScalers(user, title, settings);
  const over = fates
    .filter(({ isOver, seen }) => isOver && !refused.has(seen?.owner?.id ?? ''))
    .map(({ row }) => row);
  const stuck =
    leftOut[0]?.reason ??
    fates.find(({ to, isOver }) => !to && !isOver)?.reason ??
    [...refused.values()][0]?.message;
  if (parts.length === 0 && stuck) throw new Refusal('conflict', `Nothing was undrained. ${stuck}`);
  const restored = fates
    .filter(({ to, row }) => to && !leftOut.some((one) => isSameSlot(one, row)))
    .map(({ row }) => row);

  const undrainId = await whileHoldsStand(services, drains, async () => {
    // What was read of Google holds only if none of its changes has run since. None starts after this.
    for (const read of batches)
      await inBatch(read.id, async (batch) => {
        if (progressOf(batch) !== progressOf(read)) throw movedOn();
        if (canHappen('withdraw', batch.status)) await endBatch(user, batch);
      });
    await updateHeld(over, { releasedAt: new Date() });
    if (parts.length > 0) {
      const made = await recordScalers(user, { title, reason, atOnce }, parts);
      return updateHeld(restored, { undrainId: made, notKept: false }).then(() => made);
    }
    for (const projectId of new Set(over.map((row) => row.projectId)))
      await audit(user, 'batch.end', `Ended “${batches[0].title}”, which had nothing to restore.`, {
        id,
        projectId,
      });
    return undefined;
  });
  if (undrainId) await jobs().queue('batch', undrainId);
  return { id };
}
