import pLimit from 'p-limit';
import { beyond, previewOf, seenFor } from '@/lib/change/covered';
import { IN_REVIEW, OPEN, RUNNING } from '@/lib/change/life';
import { STATUS_AS_REASON } from '@/lib/change/gates';
import {
  findBatch,
  findBatchesAround,
  findPartContents,
  followsWhatMayBeLive,
  updatePart,
  type PartRow,
} from '@/lib/db/batches';
import { findChange, loadChangeHead } from '@/lib/db/changes';
import { inProject } from '@/lib/db/client';
import { findProject } from '@/lib/db/projects';
import { findRollout } from '@/lib/db/rollouts';
import { HOUR_MS, MINUTE_MS } from '@/lib/model/time';
import { PLUMBLINE } from '../audit';
import { whyNotUnattended } from '../changes/live';
import { requestReview } from '../changes/news';
import { withdraw } from '../changes/review';
import { failureInFull } from '../failure';
import { announce } from '../notifications/announce';
import { drainHooksOf, type PartHooks } from '../on-call/drain-parts';
import { isRefusal, Refusal } from '../refusal';
import { jobs } from '../runtime';
import { waitsForFreeze } from '../windows/waiting-part';
import { intentOf } from './aim';
import { demandLifted, withdrawAtEnd } from './block-end';
import { queueCovered } from './cover';
import { currentPart, inBatch, moveBatch, partsInTurn, type CountedBatch } from './life';
import { planForBatch, recordForBatch } from './record';

const PARTS_AT_ONCE = 4;
const RETRY_MS = MINUTE_MS;
const LONGEST_OUTAGE_MS = HOUR_MS;
const MOST_REPLANS = 5;

/** The batch job: starts the parts whose turn it is. Running it twice, or again after a crash, does no harm. */
export async function advanceBatch(id: string): Promise<void> {
  if (!(await findBatch(id))) return;
  const hooks = await drainHooksOf(id);
  for (let parts = await takeTurn(id, hooks); parts?.length; parts = await takeTurn(id, hooks)) {
    await pLimit(PARTS_AT_ONCE).map(parts, (part) => (part.changeId ? release(part, hooks) : propose(part)));
  }
}

/** For when a change has run, so that the next part need not wait for the schedule. */
export async function wakeBatchesAround(changeId: string): Promise<void> {
  for (const { id } of await findBatchesAround(changeId)) await jobs().queue('batch', id);
}

/** Records the results of the batch's changes, and returns the parts that Plumbline must work on now. */
function takeTurn(id: string, hooks: PartHooks): Promise<PartRow[] | void> {
  return inBatch(id, async (found) => {
    await hooks.catchUp?.(found);
    const part = currentPart(found);
    // A person has finished the part that stopped the batch, and it was the last part.
    if (found.status === 'failed' && !part) return moveBatch(PLUMBLINE, found, 'resume', 'start', 'finish');
    if (found.follows && OPEN.includes(found.follows.status) && !(await withdrawAtEnd(found))) return;
    const begins = IN_REVIEW.includes(found.status) && followsWhatMayBeLive(found);
    if (!begins && !RUNNING.includes(found.status)) return;
    if (found.status !== 'applying')
      await moveBatch(PLUMBLINE, found, ...(begins ? ['skipReview' as const] : []), 'start');
    const batch: CountedBatch = { ...found, status: 'applying' };
    if (!part) return moveBatch(PLUMBLINE, batch, 'finish');
    const parts = [];
    for (const inTurn of partsInTurn(batch)) {
      const one = await withoutStaleChange(inTurn);
      if ((await needsPlumbline(batch, one)) && !(await waitsForFreeze(batch, one))) parts.push(one);
    }
    if (batch.together && partsInTurn((await findBatch(id))!).length === 0)
      await moveBatch(PLUMBLINE, batch, 'fail');
    return parts;
  });
}

/**
 * A change that was queued behind another to the same resource goes stale, and has written nothing. Its part is planned
 * again, and held to what was approved as at any other turn. A rollout pauses instead: its verdict predates the edit.
 */
async function withoutStaleChange(part: PartRow): Promise<PartRow> {
  if (part.change?.status !== 'stale' || part.replans >= MOST_REPLANS) return part;
  if (await findRollout(part.batchId)) return part;
  return inProject(part.projectId, async () => {
    const change = (await findChange(part.changeId!))!;
    if (change.status !== 'stale' || !change.outcome.moved) return part;
    await withdraw(PLUMBLINE, change, 'It went stale before it wrote anything, so Plumbline plans it again.');
    const update = { changeId: null, replans: part.replans + 1 };
    await updatePart(part, update);
    return { ...part, ...update, change: null };
  });
}

/** It stops a part whose change has ended badly, or has passed to a person. */
async function needsPlumbline(batch: CountedBatch, part: PartRow): Promise<boolean> {
  const status = part.change?.status;
  if (!status) return part.dueAt !== null && part.dueAt <= new Date();
  if (RUNNING.includes(status)) return false;
  if (status === 'proposed' && !(await hasLeftPlumbline(part))) return part.dueAt !== null;
  const { outcome } = (await findChange(part.changeId!))!;
  await stop(batch, part, outcome.message ?? STATUS_AS_REASON[status]);
  return false;
}

/** Its change was released once, or a person has reviewed or revised it. */
async function hasLeftPlumbline({ changeId }: PartRow): Promise<boolean> {
  const { version, reviews, appliedByName } = await loadChangeHead(changeId!);
  return version > 1 || reviews.length > 0 || appliedByName !== null;
}

async function stop(batch: CountedBatch, part: PartRow, message: string): Promise<void> {
  await updatePart(part, { message, awaySince: null, stopped: batch.together });
  if (!batch.together) await moveBatch(PLUMBLINE, batch, 'fail');
  // A change that has failed has said so itself, and whoever withdraws or rejects one knows of it.
  if (!part.change || part.change.status === 'stale') await announceStop(part, message);
}

async function announceStop(part: PartRow, message: string): Promise<void> {
  await announce(part.projectId, `${part.batchId} ${part.index} ${Date.now()}`, {
    type: 'apply.failed',
    change: { id: part.batchId, title: part.title, isBatch: true },
    loadBalancerName: part.loadBalancerName,
    message,
  });
}

/** Does nothing if the batch has moved on, was withdrawn or was held, while Google was being read. */
const ifStillItsTurn = (part: PartRow, work: (batch: CountedBatch) => Promise<void>): Promise<void> =>
  inBatch(part.batchId, async (batch) => {
    const current = partsInTurn(batch).find(({ index }) => index === part.index);
    if (batch.status === 'applying' && current?.dueAt && current.changeId === part.changeId)
      await work(batch);
  });

/** Plans a part against what is live now, and records it as an ordinary change. */
async function propose(part: PartRow): Promise<void> {
  const project = (await findProject(part.projectId))!;
  try {
    const content = (await findPartContents(part.batchId))[part.index];
    const change = await planForBatch(part.title, await intentOf(project, part, content)).catch(
      async (error: unknown) => {
        if (isRefusal(error) && error.code === 'nothing-to-change') await demandLifted(project, content, []);
        throw error;
      },
    );
    await demandLifted(project, content, change.proposal.plan.changes);
    await ifStillItsTurn(part, (batch) =>
      inProject(project.id, async (tx) => {
        const { id } = await recordForBatch(tx, project, batch, change);
        await updatePart(part, { changeId: id, message: null, awaySince: null });
      }),
    );
  } catch (error) {
    await ifStillItsTurn(part, (current) => recordFailure(current, part, error));
  }
}

function recordFailure(batch: CountedBatch, part: PartRow, error: unknown): Promise<void> {
  const refusal = isRefusal(error) ? error : undefined;
  const message = failureInFull(error);
  if (refusal?.code === 'nothing-to-change') return updatePart(part, { skipped: true, message });
  const awaySince = part.awaySince ?? new Date();
  const mayPass = !refusal || refusal.kind === 'unavailable';
  return mayPass && Date.now() - awaySince.getTime() < LONGEST_OUTAGE_MS
    ? updatePart(part, { message, awaySince, dueAt: new Date(Date.now() + RETRY_MS) })
    : stop(batch, part, message);
}

/** Does nothing if a person has taken the part's change in hand meanwhile, or if a freeze has begun. */
const ifStillToRelease = (part: PartRow, work: (batch: CountedBatch) => Promise<void>): Promise<void> =>
  ifStillItsTurn(part, (batch) =>
    inProject(part.projectId, async () => {
      if (batch.parts[part.index].change?.status !== 'proposed' || (await hasLeftPlumbline(part))) return;
      if (!(await waitsForFreeze(batch, part))) await work(batch);
    }),
  );

/** Applies a part's change under the earlier approval, or leaves it for a person to review. */
async function release(part: PartRow, hooks: PartHooks): Promise<void> {
  const [change, project] = [(await findChange(part.changeId!))!, (await findProject(part.projectId))!];
  const contents = await findPartContents(part.batchId);
  const content = contents[part.index];
  const unseen = beyond(seenFor(content, contents), previewOf(change.proposal), content.purpose);
  const objection =
    unseen.slice(0, 3).join(' ') ||
    (await whyNotUnattended(change, project, (risk) => hooks.accepts?.(content, risk) ?? false));
  try {
    await ifStillToRelease(part, async (batch) => {
      const reason = objection || (await hooks.whyNot?.(change));
      if (reason) throw new Refusal('conflict', reason);
      await queueCovered(batch, change, project);
    });
  } catch (error) {
    // The refusal has ended that transaction, so the change keeps none of the batch's approvals.
    if (!isRefusal(error)) throw error;
    return ifStillToRelease(part, async (batch) => {
      const message = `${error.message} It needs a separate review.`;
      await stop(batch, part, message);
      if (!(await requestReview(PLUMBLINE, project, change))) await announceStop(part, message);
    });
  }
  await jobs().queue('apply', change.id);
}
