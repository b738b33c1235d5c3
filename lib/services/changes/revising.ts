// Whether a revision stays at its change's link, and what a block with an end may become.
import { canHappen } from '@/lib/change/life';
import { findFollowUp, findPartContents, type BatchRow } from '@/lib/db/batches';
import type { ChangeContent, ChangeRow } from '@/lib/db/changes';
import { findStepRuns } from '@/lib/db/step-runs';
import type { FieldChange } from '@/lib/diff/diff';
import { normalItem } from '@/lib/diff/normalise';
import { subjectOf } from '@/lib/model/document';
import { sameJson } from '@/lib/model/json';
import type { User } from '@/lib/records/accounts';
import { Refusal } from '../refusal';

/** A link must keep showing what ran, and only a change's author may add a version to it. */
export const keepsLink = async (user: User, { id, status, authorId }: ChangeRow): Promise<boolean> =>
  authorId === user.id &&
  canHappen('revise', status) &&
  !(await findStepRuns(id)).some(({ startedAt }) => startedAt);

/** An end follows one change. A revision that became another would block for good, under a title that says it ends. */
const CANNOT_PASS =
  'This block has an end, which cannot pass to a revision. Block the addresses again from the policy’s page.';

async function endOf({ id, proposal }: ChangeRow): Promise<BatchRow | undefined> {
  if (subjectOf(proposal.plan.revision) !== 'security-policy') return undefined;
  const later = await findFollowUp(id);
  return later?.status === 'withdrawn' ? undefined : later;
}

const canPass = async (end: BatchRow, user: User, change: ChangeRow): Promise<boolean> =>
  end.status === 'proposed' && keepsLink(user, change);

export async function whyNotRevisable(user: User, change: ChangeRow): Promise<string | undefined> {
  const end = await endOf(change);
  return end && !(await canPass(end, user, change)) ? CANNOT_PASS : undefined;
}

export async function demandStillLifted(
  user: User,
  change: ChangeRow,
  { proposal }: ChangeContent,
): Promise<void> {
  const end = await endOf(change);
  if (!end) return;
  if (!(await canPass(end, user, change))) throw new Refusal('conflict', CANNOT_PASS);
  const lifted = (await findPartContents(end.id)).flatMap(({ preview }) => preview.changes);
  const isStillAdded = (rule: FieldChange): boolean =>
    proposal.plan.changes.some(
      (one) => one.path === rule.path && sameJson(normalItem(one, one.after), normalItem(rule, rule.before)),
    );
  if (!lifted.every(isStillAdded))
    throw new Refusal(
      'invalid',
      'This block has an end, which lifts exactly the rules that it added. Keep those rules as they were, or withdraw the change and block the addresses again.',
    );
}
