import { insertReview, updateChange } from '@/lib/db/changes';
import { insertDraft } from '@/lib/db/drafts';
import { findRevision } from '@/lib/db/revisions';
import { reviseForStepsDone } from '../apply/conclude';
import { finalRevision } from '../apply/revisions';
import { readInput, text } from '../input';
import type { User } from '../views/accounts';
import { actOnChange } from './act';

const commentSchema = text('A comment', 5_000).default('');

export async function approveChange(user: User, id: string, comment?: string): Promise<void> {
  const review = { changeId: id, userId: user.id, comment: readInput(commentSchema, comment) };
  await actOnChange(user, id, 'approve', () => insertReview({ ...review, verdict: 'approved' }));
}

export async function rejectChange(user: User, id: string, comment?: string): Promise<void> {
  const review = { changeId: id, userId: user.id, comment: readInput(commentSchema, comment) };
  await actOnChange(user, id, 'reject', async () => {
    await insertReview({ ...review, verdict: 'rejected' });
    await updateChange(id, { status: 'rejected', finishedAt: new Date() });
  });
}

/** What a failed or waiting change has done stays done, in a revision. */
export function withdrawChange(user: User, id: string): Promise<void> {
  return actOnChange(user, id, 'withdraw', async (change) => {
    const outcome = change.status === 'applying' ? { revision: await reviseForStepsDone(change) } : undefined;
    await updateChange(id, { status: 'withdrawn', outcome, finishedAt: new Date() });
  });
}

/** Returns a new draft with the same aim. After a failure, it starts from what was done. */
export function reopenChange(user: User, id: string): Promise<{ id: string }> {
  return actOnChange(user, id, 'reopen', async (change) => {
    const { projectId, loadBalancerId, proposal, outcome, status } = change;
    if (status === 'proposed' || status === 'failed')
      await updateChange(id, { status: 'superseded', finishedAt: new Date() });
    const baseRevision = outcome.revision ?? proposal.baseRevision;
    const base =
      loadBalancerId && baseRevision ? await findRevision(loadBalancerId, baseRevision) : undefined;
    const document = finalRevision(change, base?.document);
    return insertDraft({ projectId, authorId: user.id, loadBalancerId, baseRevision, document });
  });
}
