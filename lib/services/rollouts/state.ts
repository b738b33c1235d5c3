import type { PauseCause } from '@/lib/canary/rollout';
import { IN_REVIEW } from '@/lib/change/life';
import { closureInWords } from '@/lib/change/windows';
import { findBatch, updatePart } from '@/lib/db/batches';
import { findProject, type ProjectRow } from '@/lib/db/projects';
import {
  findRollout,
  insertRolloutEvent,
  updateRollout,
  type RolloutRow,
  type RolloutUpdate,
} from '@/lib/db/rollouts';
import type { RolloutNews } from '@/lib/records/notifications';
import { audit, type Actor } from '../audit';
import { counted, currentPart, inBatch, isSettled, type CountedBatch } from '../batches/life';
import { announce } from '../notifications/announce';
import { Refusal } from '../refusal';
import type { RolloutStatus } from '../views/rollouts';
import { freezeNow } from '../windows/freeze';

export type State = { rollout: RolloutRow; batch: CountedBatch; project: ProjectRow };

export const stateOf = async (rollout: RolloutRow, project: ProjectRow): Promise<State> => ({
  rollout,
  project,
  batch: await counted((await findBatch(rollout.id))!, [project]),
});

/** All that changes a rollout takes its batch's turn. */
export const inRollout = <Result>(id: string, work: (state: State) => Promise<Result>): Promise<Result> =>
  inBatch(id, async (batch) => {
    const rollout = await findRollout(id);
    if (!rollout) throw new Refusal('not-found', 'There is no such rollout.');
    return work({ rollout, batch, project: (await findProject(rollout.projectId))! });
  });

const markOf = ({ rollout, batch }: State): string =>
  JSON.stringify([
    [rollout.phase, rollout.pausedFor, rollout.stage, rollout.backChangeIds, batch.status],
    batch.parts.map(({ changeId, change, dueAt }) => [changeId, change?.status, dueAt === null]),
  ]);

/** What was read from Google is valid only for the state in which it was read. False if that state has changed. */
export const ifUnmoved = (read: State, work: (state: State) => Promise<unknown>): Promise<boolean> =>
  inRollout(read.rollout.id, async (state) => {
    if (markOf(state) !== markOf(read)) return false;
    await work(state);
    return true;
  });

export function statusOfRollout({ rollout: { phase }, batch: { status } }: State): RolloutStatus {
  if (IN_REVIEW.includes(status)) return status as RolloutStatus;
  return status === 'withdrawn' && (phase === 'running' || phase === 'paused') ? 'withdrawn' : phase;
}

export const stagesApplied = ({ batch }: State): number => batch.parts.filter(isSettled).length;

/** A stage has been released, and the rollout has not yet seen it applied. */
export const isMoving = (state: State): boolean =>
  stagesApplied(state) > state.rollout.stage || Boolean(currentPart(state.batch)?.dueAt);

/** One line in its own history, and one in the audit log. */
export async function trace(
  actor: Actor,
  { rollout, batch }: State,
  kind: string,
  text: string,
): Promise<void> {
  await insertRolloutEvent({ rolloutId: rollout.id, kind, userName: actor.name, text });
  await audit(actor, `rollout.${kind}`, `“${batch.title}”: ${text}`, rollout);
}

/** News with the same `occasion` is told once. */
export const tell = (
  { rollout, batch }: State,
  news: RolloutNews,
  occasion: string = crypto.randomUUID(),
): Promise<void> =>
  announce(rollout.projectId, `${rollout.id} ${occasion}`, {
    ...news,
    change: { id: rollout.id, title: batch.title, isBatch: true },
    loadBalancerName: batch.parts[0].loadBalancerName,
  });

/** No further stage starts. One that has started runs on. */
export async function hold({ batch }: State): Promise<void> {
  const part = currentPart(batch);
  if (part) await updatePart(part, { dueAt: null });
}

export async function pause(
  actor: Actor,
  state: State,
  pausedFor: PauseCause,
  reason: string,
): Promise<void> {
  await hold(state);
  await updateRollout(state.rollout.id, { phase: 'paused', pausedFor, reason });
  await trace(actor, state, 'pause', `Paused it. ${reason}`.trim());
  await tell(state, { type: 'rollout.stopped', outcome: 'paused', by: actor.name, message: reason });
}

/** From here on the job rolls it back, even if this console stops. */
export async function beginAbort(actor: Actor, state: State, reason: string): Promise<void> {
  await hold(state);
  await updateRollout(state.rollout.id, {
    phase: 'aborting',
    pausedFor: null,
    reason,
    trouble: null,
    backFailures: 0,
    lookAt: new Date(),
  });
  await trace(actor, state, 'abort', `Aborted it. ${reason}`.trim());
  await tell(state, { type: 'rollout.stopped', outcome: 'aborting', by: actor.name, message: reason });
}

export const close = (
  { rollout }: State,
  phase: 'aborted' | 'finished' | 'withdrawn',
  more: RolloutUpdate = {},
): Promise<void> =>
  updateRollout(rollout.id, { ...more, phase, pausedFor: null, trouble: null, finishedAt: new Date() });

/** Lets the next stage go, or ends the rollout after its last. The caller wakes the batch. */
export async function moveOn(actor: Actor, state: State, why: string): Promise<void> {
  const part = currentPart(state.batch);
  if (part) {
    await updatePart(part, { dueAt: new Date() });
    const closure = await freezeNow(part.projectId);
    const news = closure
      ? `Stage ${part.index + 1} is next, and waits. ${closureInWords(closure)}`
      : `Started stage ${part.index + 1}.`;
    return trace(actor, state, 'next', `${news} ${why}`.trim());
  }
  await close(state, 'finished');
  await trace(actor, state, 'finish', `Finished it. ${why}`);
  await tell(state, { type: 'rollout.finished', by: actor.name, message: why });
}
