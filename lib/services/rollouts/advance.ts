import { isActive, type Look } from '@/lib/canary/rollout';
import { isBad, isDown, shownAt } from '@/lib/canary/stage-verdict';
import { IN_REVIEW } from '@/lib/change/life';
import { findLoadBalancerHead } from '@/lib/db/load-balancers';
import {
  findRollout,
  findRolloutEvents,
  findRolloutIdOf,
  updateRollout,
  type RolloutRow,
} from '@/lib/db/rollouts';
import { MINUTE_MS } from '@/lib/model/time';
import { PLUMBLINE } from '../audit';
import { currentPart } from '../batches/life';
import { describeFailure } from '../failure';
import { jobs } from '../runtime';
import { takeLook, unknownLook } from './look';
import { readPosition, type Position } from './position';
import {
  beginAbort,
  close,
  hold,
  ifUnmoved,
  inRollout,
  isMoving,
  moveOn,
  pause,
  stagesApplied,
  tell,
  trace,
  type State,
} from './state';
import { goBack, withdrawRest } from './way-back';

const RETRY_MS = 10_000;
/** One failed read, or Monitoring's delay, is no reason to call anybody. */
const PATIENCE_MS = 15 * MINUTE_MS;
const REST_EDITED = 'The route has been edited outside this rollout. Its split is as the rollout left it.';

/** The rollout job: looks at the live stage, and acts on it. Running it twice, or again after a crash, does no harm. */
export async function advanceRollout(id: string): Promise<void> {
  if (!(await findRollout(id))) return;
  const state = await inRollout(id, catchUp);
  if (!state) return;
  const isDone = state.rollout.phase === 'aborting' ? await goBack(state) : await judge(state);
  if (!isDone) return jobs().queue('rollout', id);
  // An abort that has been asked for meanwhile must not wait a minute.
  await ifUnmoved(state, () => updateRollout(id, { lookAt: new Date(Date.now() + MINUTE_MS) }));
}

/** For when a change has run, so that its rollout need not wait for the next minute. */
export async function wakeRolloutOf(changeId: string): Promise<void> {
  const id = await findRolloutIdOf(changeId);
  if (id) await jobs().queue('rollout', id);
}

/** Takes in what the batch has done. Gives the state to act on, if the rollout goes on. */
async function catchUp(state: State): Promise<State | void> {
  const { rollout, batch, project } = state;
  if (!isActive(rollout.phase) || IN_REVIEW.includes(batch.status)) return;
  if (project.removedAt || (await findLoadBalancerHead(rollout.loadBalancerId))?.deletedAt) {
    const reason = 'Plumbline no longer has its load balancer.';
    await withdrawRest(PLUMBLINE, state);
    await close(state, 'withdrawn', { reason });
    return trace(PLUMBLINE, state, 'withdraw', `Withdrew it. ${reason}`);
  }
  const isAborting = rollout.phase === 'aborting';
  if (batch.status === 'withdrawn' && !isAborting) return close(state, 'withdrawn', { reason: null });

  const [now, stage] = [new Date(), stagesApplied(state)];
  await updateRollout(rollout.id, {
    // If this turn is cut short, the next comes soon.
    lookAt: new Date(+now + RETRY_MS),
    startedAt: rollout.startedAt ?? now,
    ...(stage > rollout.stage && { stage, stageSince: now }),
  });
  const stopped = batch.status === 'failed' && currentPart(batch);
  if (stopped && rollout.phase === 'running')
    await pause(
      PLUMBLINE,
      state,
      'stopped',
      `Stage ${stopped.index + 1} stopped. ${stopped.message ?? ''}`.trim(),
    );
  return inRollout(rollout.id, async (fresh) => fresh);
}

/** What Google cannot be asked is not known. */
export async function observe(state: State): Promise<{ look: Look; position?: Position }> {
  try {
    const position = await readPosition(state);
    return { position, look: await takeLook(state, position) };
  } catch (error) {
    const detail = `The stage could not be checked. ${describeFailure(error).message}`;
    return { look: unknownLook(state, detail) };
  }
}

export const editIn = ({ moved, editedRest }: Position): string | undefined =>
  moved ?? (editedRest && REST_EDITED);

/** When the live stage’s time ends. Nothing where it waits for a person. */
export function dueAtOf({ course, stage, stageSince }: RolloutRow): Date | undefined {
  const minutes = course.stages[stage - 1]?.minutes;
  return stageSince && minutes ? shownAt(stageSince, minutes, course.delaySeconds) : undefined;
}

/** False where there is more to do at once. */
async function judge(read: State): Promise<boolean> {
  const { look, position } = await observe(read);
  const isCurrent = await ifUnmoved(read, async (state) => {
    await updateRollout(state.rollout.id, { look });
    if (position) await actOn(state, look, position);
  });
  if (isCurrent) await jobs().queue('batch', read.rollout.id);
  return isCurrent && (await findRollout(read.rollout.id))?.phase !== 'aborting';
}

async function actOn(state: State, look: Look, position: Position): Promise<void> {
  const { phase, pausedFor, stage } = state.rollout;
  // It may have been finished or aborted since the backup was taken.
  if (pausedFor === 'restored') return;
  if (isBad(look)) {
    if (!isDown(look.health?.old)) return beginAbort(PLUMBLINE, state, look.detail);
    const reason = `${look.detail} Plumbline has not rolled back, because the old service is down. ${look.health?.old?.detail}`;
    return pausedFor === 'no-way-back' ? undefined : pause(PLUMBLINE, state, 'no-way-back', reason);
  }
  const edit = editIn(position);
  if (edit) return pausedFor === 'edited' ? undefined : pause(PLUMBLINE, state, 'edited', edit);
  if (phase !== 'running') return;
  if (isMoving(state)) return holdIfInDoubt(state, look);
  if (stage === 0) return moveOn(PLUMBLINE, state, '');
  const dueAt = dueAtOf(state.rollout);
  // By the time of the look, so that the verdict covers all of those minutes.
  if (dueAt && dueAt <= new Date(look.at) && look.verdict === 'fine')
    return moveOn(PLUMBLINE, state, `Stage ${stage} passed its checks. ${look.detail}`);
  await askForDecision(state, look, dueAt);
}

/** Tells once that a manual stage may go on, and once that a stage has had long enough without passing. */
async function askForDecision(state: State, { verdict, detail }: Look, dueAt?: Date): Promise<void> {
  const { stage, stageSince, course } = state.rollout;
  const isFine = verdict === 'fine';
  const isOverdue = Date.now() - Number(dueAt ?? stageSince) > PATIENCE_MS;
  if (isFine ? dueAt : !isOverdue) return;
  const news = isFine ? 'passes its checks, and waits for a person.' : 'has no verdict, so it cannot pass.';
  const message = `Stage ${stage} of ${course.stages.length} ${news} ${detail}`;
  await tell(state, { type: 'rollout.waiting', by: PLUMBLINE.name, message }, `${stage} ${isFine}`);
}

/** A stage can wait days for a freeze. An automatic pass counts only while the checks still pass; a person's stays. */
async function holdIfInDoubt(state: State, { verdict, detail }: Look): Promise<void> {
  const { id, stage } = state.rollout;
  const part = currentPart(state.batch);
  const isWaiting = part?.message && (!part.change || part.change.status === 'proposed');
  if (stage === 0 || verdict === 'fine' || !isWaiting) return;
  const pass = (await findRolloutEvents(id)).findLast(({ kind }) => kind === 'next');
  if (pass?.userName !== PLUMBLINE.name) return;
  await hold(state);
  const news = `Held stage ${stage + 1}, because stage ${stage} no longer passes its checks.`;
  await trace(PLUMBLINE, state, 'hold', `${news} ${detail}`);
}
