import { isActive } from '@/lib/canary/rollout';
import { isBad } from '@/lib/canary/stage-verdict';
import { findRollout, updateRollout } from '@/lib/db/rollouts';
import type { User } from '@/lib/records/accounts';
import { demand, may, mayAdminister, reach } from '../access';
import { applyBatch, resumeBatch } from '../batches/decide';
import { currentPart } from '../batches/life';
import { readInput, text } from '../input';
import { isRefusal, Refusal } from '../refusal';
import { jobs } from '../runtime';
import type { Permission } from '../views/common';
import type { RolloutAction, RolloutStatus } from '../views/rollouts';
import { editIn, observe } from './advance';
import { readPosition } from './position';
import {
  beginAbort,
  close,
  ifUnmoved,
  inRollout,
  isMoving,
  moveOn,
  pause,
  stateOf,
  statusOfRollout,
  trace,
  type State,
} from './state';
import { isStuck, withdrawRest } from './way-back';

const FROM: Record<RolloutAction, RolloutStatus[]> = {
  next: ['running'],
  pause: ['running'],
  resume: ['paused'],
  abort: ['running', 'paused'],
  withdraw: ['proposed', 'approved', 'rejected', 'running', 'paused'],
};

const STATUS_AS_REASON: Record<RolloutStatus, string> = {
  proposed: 'It is waiting for review.',
  approved: 'It has not been started.',
  rejected: 'A reviewer has requested changes.',
  running: 'It is running.',
  paused: 'It is paused.',
  aborting: 'It is rolling back.',
  aborted: 'It was aborted.',
  finished: 'It has finished.',
  withdrawn: 'It was withdrawn.',
};

export const reachRollout = async (user: User, id: string): Promise<State> =>
  stateOf(...(await reach(user, 'rollout', findRollout, id)));

/** The one approval covers all of these, so an editor may. Pages show the answer, and the services enforce it. */
export function mayInRollout(user: User, state: State, action: RolloutAction): Permission {
  const { rollout, batch, project } = state;
  const status = statusOfRollout(state);
  const isWayOut =
    status === 'aborting' &&
    (action === 'abort' ? isStuck(rollout) : action === 'withdraw' && rollout.trouble);
  const no = (reason: string): Permission => ({ allowed: false, reason });
  const role = may(user, project, 'editor');
  if (!role.allowed) return role;
  if (action === 'withdraw' && batch.authorId !== user.id && !mayAdminister(user, project))
    return no(`Only an administrator or ${batch.author.name} can do this.`);
  if (!FROM[action].includes(status) && !isWayOut) return no(STATUS_AS_REASON[status]);
  if (action === 'next' && (rollout.stage === 0 || isMoving(state))) return no('A stage is being applied.');
  return role;
}

async function reachFor(user: User, id: string, action: RolloutAction): Promise<State> {
  const state = await reachRollout(user, id);
  demand(mayInRollout(user, state, action));
  return state;
}

async function actOnRollout(
  user: User,
  id: string,
  action: RolloutAction,
  work: (state: State) => Promise<void>,
): Promise<void> {
  await reach(user, 'rollout', findRollout, id);
  await inRollout(id, async (state) => {
    demand(mayInRollout(user, state, action));
    await work(state);
  });
  await jobs().queue('rollout', id);
}

const readReason = (reason: string | undefined): string =>
  readInput(text('The reason', 2_000).default(''), reason);

const movedOn = (): Refusal =>
  new Refusal('conflict', 'The rollout has changed since you looked. Look at it again.');

/** Where no approval is needed, whoever starts it takes its risks on. */
export async function startRollout(user: User, id: string, acknowledge?: string[]): Promise<void> {
  const [, project] = await reach(user, 'rollout', findRollout, id);
  demand(may(user, project, 'editor'));
  await applyBatch(user, id, acknowledge);
  await jobs().queue('rollout', id);
}

/**
 * Leaves the live stage now, after a fresh look. `stage` is the one that the person saw, so that two clicks move it
 * once. Unless that look is fine, it takes a `reason`.
 */
export async function nextStage(
  user: User,
  id: string,
  given: { stage: number; reason?: string },
): Promise<void> {
  const read = await reachFor(user, id, 'next');
  const [{ stage }, reason] = [read.rollout, readReason(given.reason)];
  if (given.stage !== stage)
    throw new Refusal('conflict', `Stage ${stage} is live, and not stage ${given.stage}. Look at it again.`);
  const { look, position } = await observe(read);
  const objection = !position ? look.detail : isBad(look) ? look.detail : editIn(position);
  const needsReason = look.verdict !== 'fine' && !reason;
  const isCurrent = await ifUnmoved(read, async (state) => {
    await updateRollout(id, { look });
    if (objection || needsReason) return;
    const why =
      look.verdict === 'fine'
        ? `Stage ${stage} passed its checks. ${look.detail} ${reason}`
        : `Stage ${stage} had not passed its checks. ${look.detail} Reason to continue: ${reason}`;
    await moveOn(user, state, why.trim());
  });
  if (!isCurrent) throw movedOn();
  await jobs().queue(objection ? 'rollout' : 'batch', id);
  if (objection) throw new Refusal('conflict', `It cannot continue. ${objection}`);
  if (needsReason)
    throw new Refusal(
      'invalid',
      `Stage ${stage} has not passed its checks. ${look.detail} To continue anyway, give a reason.`,
    );
}

/** No further stage starts. The live one is still judged, and is aborted if it is worse. */
export const pauseRollout = (user: User, id: string, reason?: string): Promise<void> =>
  actOnRollout(user, id, 'pause', (state) => pause(user, state, 'person', readReason(reason)));

/** It accepts an edit of the route, as long as the split is the one that the rollout left. */
export async function resumeRollout(user: User, id: string): Promise<void> {
  const read = await reachFor(user, id, 'resume');
  const { moved, editedRest, share } = await readPosition(read);
  if (moved) throw new Refusal('conflict', `${moved} Revert that first, or abort or withdraw the rollout.`);
  const [part, { course }] = [currentPart(read.batch), read.rollout];
  // Without its change, that split would count as somebody else's, and would no longer be judged.
  if (
    part?.change?.status === 'withdrawn' &&
    course.kind === 'route' &&
    share === course.stages[part.index].percent
  )
    throw new Refusal(
      'conflict',
      `Stage ${part.index + 1} has moved requests, but its change was withdrawn before it finished. Abort the rollout, and propose it again.`,
    );
  // Its stages are held, so this starts none.
  if (read.batch.status === 'failed') await resumeBatch(user, id);
  await actOnRollout(user, id, 'resume', async (state) => {
    const { course } = state.rollout;
    await updateRollout(id, {
      phase: 'running',
      pausedFor: null,
      reason: null,
      ...(editedRest && course.kind === 'route' && { course: { ...course, rest: editedRest } }),
    });
    await trace(
      user,
      state,
      'resume',
      editedRest ? 'Resumed it, with the route as it was edited.' : 'Resumed it.',
    );
  });
}

/** Starts the rollback that the review showed. A second call during the rollback is not an error. */
export async function abortRollout(user: User, id: string, reason?: string): Promise<void> {
  const read = await reachRollout(user, id);
  const { phase } = read.rollout;
  if (phase === 'aborted' || (phase === 'aborting' && !isStuck(read.rollout)))
    return demand(may(user, read.project, 'editor'));
  demand(mayInRollout(user, read, 'abort'));
  // A rollback that can never work is refused at once. If Google is only unavailable, the job keeps trying.
  await readPosition(read)
    .then((position) => position.stepBack())
    .catch((error: unknown) => {
      if (isRefusal(error) && error.kind === 'conflict') throw error;
    });
  await actOnRollout(user, id, 'abort', (state) =>
    beginAbort(
      user,
      state,
      readReason(reason) || (state.rollout.phase === 'aborting' && state.rollout.reason) || '',
    ),
  );
}

/** Requests stay where they are, and nothing judges them any more. */
export const withdrawRollout = (user: User, id: string): Promise<void> =>
  actOnRollout(user, id, 'withdraw', async (state) => {
    if (!(await withdrawRest(user, state)))
      throw new Refusal(
        'conflict',
        'One of its changes is moving requests right now. Try again in a moment.',
      );
    await close(state, 'withdrawn', { reason: null });
    const hadStarted = isActive(statusOfRollout(state));
    await trace(
      user,
      state,
      'withdraw',
      `Withdrew it${hadStarted ? ', and left requests where they were' : ''}.`,
    );
  });
