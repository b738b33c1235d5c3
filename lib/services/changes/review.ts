import type { NamedRisk } from '@/lib/change/acknowledge';
import { canHappen } from '@/lib/change/life';
import { countComments, insertChangeEvent } from '@/lib/db/change-events';
import { findChange, insertReview, updateChange, type ChangeRow, type ReviewRow } from '@/lib/db/changes';
import { findDraft, insertDraft } from '@/lib/db/drafts';
import { findRevision } from '@/lib/db/revisions';
import type { FieldAddress } from '@/lib/diff/diff';
import type { User } from '@/lib/records/accounts';
import { reviseForStepsDone } from '../apply/conclude';
import { finalRevision } from '../apply/revisions';
import { audit, type Actor } from '../audit';
import { readInput, text } from '../input';
import { Refusal } from '../refusal';
import { actOnChange, demandAcknowledged, demandVersion } from './act';
import { upToDate } from './conflicts';
import { transition } from './transition';

const MOST_COMMENTS = 1_000;

const commentSchema = text('A comment', 5_000);

/** `version` is the one that the reviewer read, and `acknowledge` has the ids of the risks that they accept. */
export function approveChange(
  user: User,
  id: string,
  comment?: string,
  version?: number,
  acknowledge?: string[],
): Promise<void> {
  return actOnChange(user, id, 'approve', async (change, project) => {
    demandVersion(change, version);
    const risks = await demandAcknowledged(user, 'approve', [change, project], acknowledge);
    await recordVerdict(user, change, 'approved', readInput(commentSchema.default(''), comment), risks);
  });
}

/** Requests changes. It blocks the apply until the change is revised or the same person approves. */
export function rejectChange(user: User, id: string, comment?: string, version?: number): Promise<void> {
  return actOnChange(user, id, 'reject', async (change) => {
    demandVersion(change, version);
    const reason = readInput(
      commentSchema.min(1, 'Write a comment that says what should change.'),
      comment ?? '',
    );
    await recordVerdict(user, change, 'rejected', reason);
  });
}

async function recordVerdict(
  user: User,
  { id, projectId, version }: ChangeRow,
  verdict: ReviewRow['verdict'],
  comment: string,
  acknowledged: NamedRisk[] = [],
): Promise<void> {
  await insertReview({ changeId: id, userId: user.id, version, verdict, comment, acknowledged });
  await transition(user, { id, projectId }, verdict === 'approved' ? 'approve' : 'reject', { acknowledged });
}

/** On the whole change, or on one field of a resource that it touches. */
export function commentOnChange(
  user: User,
  id: string,
  comment: string,
  field?: FieldAddress,
): Promise<void> {
  return actOnChange(user, id, 'comment', async (change) => {
    const said = readInput(commentSchema.min(1, 'Write the comment first.'), comment);
    if (field && !change.links.includes(field.resource))
      throw new Refusal('invalid', 'This change does not touch that resource. Comment on the whole change.');
    const place = field && { resource: field.resource, path: readInput(text('A path', 2_000), field.path) };
    if ((await countComments(id)) >= MOST_COMMENTS)
      throw new Refusal('invalid', `A change can have at most ${MOST_COMMENTS} comments.`);
    await insertChangeEvent(change, { kind: 'commented', userName: user.name, text: said, ...place });
    await audit(user, 'change.comment', `Commented on “${change.title}”.`, change);
  });
}

/** What a failed or waiting change has done stays done, in a revision. */
export const withdrawChange = (user: User, id: string): Promise<void> =>
  actOnChange(user, id, 'withdraw', (change) => withdraw(user, change));

/** For a caller that has checked the right to, and that no run holds it. */
export async function withdraw(actor: Actor, change: ChangeRow, reason?: string): Promise<void> {
  const outcome = change.status === 'applying' ? { revision: await reviseForStepsDone(change) } : undefined;
  await transition(actor, change, 'withdraw', {
    reason,
    outcome,
    finishedAt: change.finishedAt ?? new Date(),
  });
  // A stale rollback has let go of its change already, and another may be rolling that back by now.
  const original =
    change.kind === 'rollback' && change.status !== 'stale' && (await findChange(change.followsId ?? ''));
  if (original && canHappen('abandonRollback', original.status))
    await transition(actor, original, 'abandonRollback');
}

/** Returns a draft with the same aim. The change stays as it is until that draft is proposed. */
export function reopenChange(user: User, id: string): Promise<{ id: string }> {
  return actOnChange(user, id, 'reopen', async (change) => {
    const underWay = change.draftId ? await findDraft(change.draftId) : null;
    if (underWay?.authorId === user.id) return { id: underWay.id };

    const { projectId, loadBalancerId, proposal, outcome } = change;
    // After a failure the draft starts from what was done. After a rollback none of that is left.
    const baseRevision = (change.status !== 'rolled-back' && outcome.revision) || proposal.baseRevision;
    const base =
      loadBalancerId && baseRevision ? await findRevision(loadBalancerId, baseRevision) : undefined;
    const aim = {
      loadBalancerId: base ? loadBalancerId : null,
      baseRevision: baseRevision ?? null,
      document: finalRevision(change, base?.document),
    };
    const draft = await insertDraft({ projectId, authorId: user.id, ...aim, ...(await upToDate(aim)) });
    await updateChange(id, { draftId: draft.id });
    await audit(user, 'change.reopen', `Opened a draft to revise “${change.title}”.`, change);
    return draft;
  });
}
