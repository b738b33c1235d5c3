// Whether a revision stays at its change's link, and what a block with an end may become.
import { canHappen } from '@/lib/change/life';
import { findBatchesAround, findPartContents } from '@/lib/db/batches';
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

type End = { hasStarted: boolean; lifted: FieldChange[] };

async function endOf({ id, proposal }: ChangeRow): Promise<End | undefined> {
  if (subjectOf(proposal.plan.revision) !== 'security-policy') return undefined;
  const later = (await findBatchesAround(id)).find(
    ({ followsId, status }) => followsId === id && status !== 'withdrawn',
  );
  if (!later) return undefined;
  const parts = await findPartContents(later.id);
  return { hasStarted: later.status !== 'proposed', lifted: parts.flatMap(({ preview }) => preview.changes) };
}

/** An end follows one change. A revision that became another would block for good, under a title that says it ends. */
export async function whyNotRevisable(user: User, change: ChangeRow): Promise<string | undefined> {
  const end = await endOf(change);
  return end && (end.hasStarted || !(await keepsLink(user, change)))
    ? 'This block has an end, which cannot pass to a revision. Block the addresses again from the policy’s page.'
    : undefined;
}

export async function demandStillLifted(
  user: User,
  change: ChangeRow,
  { proposal }: ChangeContent,
): Promise<void> {
  const reason = await whyNotRevisable(user, change);
  if (reason) throw new Refusal('conflict', reason);
  const isStillAdded = (rule: FieldChange): boolean =>
    proposal.plan.changes.some(
      (one) => one.path === rule.path && sameJson(normalItem(one, one.after), normalItem(rule, rule.before)),
    );
  if ((await endOf(change))?.lifted.every(isStillAdded) === false)
    throw new Refusal(
      'invalid',
      'This block has an end, which lifts exactly the rules that it added. Keep those rules as they were, or withdraw the change and block the addresses again.',
    );
}
