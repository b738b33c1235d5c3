import { canHappen, RUNNING } from '@/lib/change/life';
import { findChange, type ChangeRow } from '@/lib/db/changes';
import { inProject } from '@/lib/db/client';
import { updateRollout, type RolloutRow } from '@/lib/db/rollouts';
import { findStepRuns } from '@/lib/db/step-runs';
import { awaitFate } from '../apply/fate';
import { findHolders } from '../apply/lease';
import { PLUMBLINE, type Actor } from '../audit';
import { currentPart, moveBatch } from '../batches/life';
import { planForBatch, recordForBatch } from '../batches/record';
import { withdraw } from '../changes/review';
import { transition } from '../changes/transition';
import { failureInFull } from '../failure';
import { gatewayFor } from '../gateways';
import { jobs } from '../runtime';
import { readPosition, type Position, type StepBack } from './position';
import { close, ifUnmoved, tell, trace, type State } from './state';

/** After this many changes in a row that did not apply, another would fail too. */
const MOST_FAILURES = 3;

const BACK_BY_HAND =
  'It was rolled back outside Plumbline, so the desired state still has the stage. Accept that drift: reverting it would apply the stage again.';

export const isStuck = ({ phase, backFailures }: RolloutRow): boolean =>
  phase === 'aborting' && backFailures >= MOST_FAILURES;

/** Withdraws a change so that nobody resumes it later. False while a run holds it. */
const stopChange = (actor: Actor, { project }: State, id: string | null | undefined): Promise<boolean> =>
  inProject(project.id, async () => {
    const change = id ? await findChange(id) : null;
    if (!change || !canHappen('withdraw', change.status)) return change?.status !== 'rolling-back';
    if (change.status === 'applying' && change.leaseOwner) return false;
    await withdraw(actor, change);
    return true;
  });

/** Ends the batch and its open changes. False where a run holds one, which may still write. Call it in `inRollout`. */
export async function withdrawRest(actor: Actor, state: State): Promise<boolean> {
  const { rollout, batch } = state;
  const isStageStopped = await stopChange(actor, state, currentPart(batch)?.changeId);
  const isBackStopped = await stopChange(actor, state, rollout.backChangeIds.at(-1));
  if (canHappen('withdraw', batch.status)) await moveBatch(actor, batch, 'withdraw');
  return isStageStopped && isBackStopped;
}

/**
 * One turn of an abort. It is back only when Google says so, with nothing of this rollout's still on its way there.
 * False where there is more to do at once.
 */
export async function goBack(state: State): Promise<boolean> {
  const { rollout, batch } = state;
  const stageId = currentPart(batch)?.changeId;
  // The end of either run wakes this job.
  if (!(await stopChange(PLUMBLINE, state, stageId))) return true;
  const last = await findChange(rollout.backChangeIds.at(-1) ?? '');
  if (last && RUNNING.includes(last.status)) return noteHolder(state, last);
  if (last && canHappen('withdraw', last.status)) return noteFailure(state, last);

  try {
    for (const id of [stageId, last?.id]) if (id) await awaitCalls(state, id);
    const position = await readPosition(state);
    const step = position.stepBack();
    if (!step) return await ifUnmoved(state, (current) => arrive(current, position));
    return isStuck(rollout) || (await queueStep(state, position, step, last));
  } catch (error) {
    return noteTrouble(state, failureInFull(error), 'Plumbline tries again every minute.');
  }
}

/** Only the first trouble is announced. */
const noteTrouble = (read: State, trouble: string, advice = ''): Promise<boolean> =>
  ifUnmoved(read, async (state) => {
    await updateRollout(state.rollout.id, { trouble });
    if (!state.rollout.trouble) await cannotGoBack(state, `${trouble} ${advice}`.trim());
  });

/** A change that waits, as for a certificate, can keep the way back from its resources for hours. */
async function noteHolder(state: State, back: ChangeRow): Promise<boolean> {
  const { id, trouble, backFailures } = state.rollout;
  const holders = back.status === 'queued' ? await findHolders(back) : [];
  const waiting = holders.find(({ change }) => !change.leaseOwner)?.change;
  if (waiting)
    return noteTrouble(
      state,
      `The rollback is queued behind “${waiting.title}”, which is at a waiting step. Withdraw that change to roll back now.`,
    );
  const isOver = trouble && holders.length === 0 && backFailures === 0;
  return !isOver || ifUnmoved(state, () => updateRollout(id, { trouble: null }));
}

/** A call whose answer was lost may still be running at Google. */
async function awaitCalls({ project }: State, changeId: string): Promise<void> {
  for (const { link, requestId, status } of await findStepRuns(changeId))
    if (requestId && status !== 'done') await awaitFate(gatewayFor(project), link, requestId);
}

async function cannotGoBack(state: State, message: string): Promise<void> {
  await trace(PLUMBLINE, state, 'stuck', `Could not roll back. ${message}`);
  await tell(state, { type: 'rollout.stopped', outcome: 'stuck', by: PLUMBLINE.name, message });
}

async function noteFailure(read: State, change: ChangeRow): Promise<false> {
  await ifUnmoved(read, async (state) => {
    const { status } = (await findChange(change.id))!;
    if (status !== change.status || !(await stopChange(PLUMBLINE, state, change.id))) return;
    const [backFailures, trouble] = [
      state.rollout.backFailures + 1,
      change.outcome.message ?? 'It was not applied.',
    ];
    await updateRollout(state.rollout.id, { backFailures, trouble });
    if (backFailures === MOST_FAILURES)
      await cannotGoBack(
        state,
        `${trouble} Plumbline has tried ${MOST_FAILURES} times, and waits for a person.`,
      );
  });
  return false;
}

async function queueStep(
  read: State,
  { editable }: Position,
  { title, ...edit }: StepBack,
  last: ChangeRow | null,
): Promise<boolean> {
  const { project, batch } = read;
  const { id: loadBalancerId, name } = editable.loadBalancer;
  const change = await planForBatch(title, {
    ...edit,
    base: editable.desired,
    project,
    loadBalancerId,
    name,
  });
  const description = `The rollback plan from the review of “${batch.title}”.`;
  let changeId: string | undefined;
  const isCurrent = await ifUnmoved(read, ({ rollout }) =>
    inProject(project.id, async (tx) => {
      const subject = await recordForBatch(tx, project, batch, change, description);
      await transition(PLUMBLINE, subject, 'goBack', { reason: `“${batch.title}” was aborted.` });
      await updateRollout(rollout.id, {
        backChangeIds: [...rollout.backChangeIds, subject.id],
        ...(last?.status !== 'withdrawn' && { trouble: null }),
        // The same step again, after one that was applied, means that something keeps undoing it.
        backFailures:
          last?.status !== 'applied'
            ? rollout.backFailures
            : last.title === title
              ? rollout.backFailures + 1
              : 0,
      });
      changeId = subject.id;
    }),
  );
  if (changeId) await jobs().queue('apply', changeId);
  return isCurrent;
}

async function arrive(state: State, { share, isDrifted }: Position): Promise<void> {
  const { course, look, reason } = state.rollout;
  const warning = isDrifted ? ` ${BACK_BY_HAND}` : '';
  await withdrawRest(PLUMBLINE, state);
  await close(state, 'aborted', {
    look: look ? { ...look, share } : undefined,
    reason: `${reason ?? ''}${warning}`.trim(),
  });
  const message = `Google Cloud shows the ${course.kind === 'route' ? 'route' : 'load balancer'} as it was before.${warning}`;
  await trace(PLUMBLINE, state, 'back', `It has been rolled back. ${message}`);
  await tell(state, { type: 'rollout.stopped', outcome: 'back', by: PLUMBLINE.name, message });
}
