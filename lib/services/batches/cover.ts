import { risksTakenOn } from '@/lib/change/acknowledge';
import { copyApprovals, type BatchRow } from '@/lib/db/batches';
import { findChangeEvents, type ChangeEventRow } from '@/lib/db/change-events';
import { loadChangeHead, type ChangeRow } from '@/lib/db/changes';
import type { ProjectRow } from '@/lib/db/projects';
import { findEnabledUser } from '@/lib/db/users';
import { mayOnCall } from '../access';
import { PLUMBLINE } from '../audit';
import { couldApprove } from '../changes/other-projects';
import { transition } from '../changes/transition';
import { Refusal } from '../refusal';
import type { CountedBatch } from './life';

/** The emergency in which the change that it follows was applied. */
export async function emergencyFollowedBy({ followsId }: BatchRow): Promise<ChangeEventRow | undefined> {
  if (!followsId) return undefined;
  const [source, events] = [await loadChangeHead(followsId), await findChangeEvents(followsId)];
  return events.find(({ kind, version }) => kind === 'emergency' && version === source.version);
}

/** Queues a part's change under what started its batch: approvals, an emergency or the on-call right. It refuses where that no longer holds. */
export async function queueCovered(
  batch: CountedBatch,
  change: ChangeRow,
  project: ProjectRow,
): Promise<void> {
  if (batch.onCallId) return queueOnCall(batch, change, project);
  const source = batch.followsId ? await loadChangeHead(batch.followsId) : undefined;
  const title = `“${(source ?? batch).title}”`;
  const emergency = await emergencyFollowedBy(batch);
  if (emergency)
    return transition(PLUMBLINE, change, 'emergency', {
      reason: `It follows ${title}, which ${emergency.userName} applied in an emergency: ${emergency.text}`,
    });
  const approvals = [];
  for (const review of source?.reviews ?? batch.verdicts) {
    const user = review.stands && review.verdict === 'approved' && (await findEnabledUser(review.userId));
    if (user && (await couldApprove(user, change, project))) approvals.push(review);
  }
  if (approvals.length < project.approvalsNeeded)
    throw new Refusal(
      'conflict',
      `${title} no longer has enough approvals by people who may approve in ${project.name}.`,
    );
  // The approver of a batch acknowledges the risks of all its parts. Those of a follow-up are only shown.
  const acknowledged = source ? [] : risksTakenOn('approve', change);
  await copyApprovals(change, approvals, { comment: `Covered by the approval of ${title}.`, acknowledged });
  await transition(PLUMBLINE, change, 'cover');
}

async function queueOnCall(
  { onCallId, onCallReason }: BatchRow,
  change: ChangeRow,
  project: ProjectRow,
): Promise<void> {
  const user = await findEnabledUser(onCallId!);
  if (!user || !mayOnCall(user, project).allowed)
    throw new Refusal('conflict', `Whoever started this is no longer on call in ${project.name}.`);
  const acknowledged = risksTakenOn('emergency', change);
  // The batch has notified once for all its parts.
  await transition(user, change, 'emergency', { reason: onCallReason!, acknowledged, isAnnounced: true });
}
