import { canHappen, OPEN } from '@/lib/change/life';
import { findBatchesAround, findPartContents } from '@/lib/db/batches';
import {
  appendVersion,
  insertChange,
  updateChange,
  type ChangeContent,
  type ChangeRow,
} from '@/lib/db/changes';
import type { ProjectTransaction } from '@/lib/db/client';
import type { ProjectRow } from '@/lib/db/projects';
import { findStepRuns } from '@/lib/db/step-runs';
import type { FieldChange } from '@/lib/diff/diff';
import { normalItem } from '@/lib/diff/normalise';
import { sameJson } from '@/lib/model/json';
import type { User } from '@/lib/records/accounts';
import { audit } from '../audit';
import { Refusal } from '../refusal';
import { requestReview } from './news';
import { demandWritable } from './ownership';
import { versionDifference } from './version-difference';
import { transition } from './transition';

export async function recordChange(
  tx: ProjectTransaction,
  user: User,
  project: ProjectRow,
  change: ChangeContent & Pick<ChangeRow, 'loadBalancerId'> & { followsId?: string },
): Promise<{ id: string }> {
  await demandWritable(tx, project, change);
  const { id, heldByRules } = await insertChange({ ...change, projectId: project.id, authorId: user.id });
  await audit(user, 'change.propose', `Proposed “${change.title}”.`, { id, projectId: project.id });
  await auditOverrides(user, { id, projectId: project.id }, change);
  await requestReview(user, project, { ...change, id, version: 1 }, { hasRules: heldByRules });
  return { id };
}

/** The same link with a new plan. No earlier verdict counts for it. */
export async function recordVersion(
  _tx: ProjectTransaction,
  user: User,
  change: ChangeRow,
  content: ChangeContent,
  event: 'revise' | 'replan' | 'reserve',
): Promise<{ id: string }> {
  const sinceLast = versionDifference(change.proposal.plan, content.proposal.plan);
  if (content.proposal.autoUndo !== change.proposal.autoUndo)
    sinceLast.autoUndo = Boolean(content.proposal.autoUndo);
  await appendVersion(change, { ...content, proposal: { ...content.proposal, sinceLast } });
  await transition(user, change, event);
  await auditOverrides(user, change, content);
  return { id: change.id };
}

/**
 * A link must keep showing what ran, and only a change's author may add a version to it. Otherwise the revised
 * draft becomes a change of its own.
 */
export async function recordRevisedDraft(
  tx: ProjectTransaction,
  user: User,
  project: ProjectRow,
  earlier: ChangeRow,
  { loadBalancerId, ...content }: ChangeContent & Pick<ChangeRow, 'loadBalancerId'>,
): Promise<{ id: string }> {
  await demandWritable(tx, project, { ...content, loadBalancerId });
  await updateChange(earlier.id, { draftId: null });
  const hasRun = (await findStepRuns(earlier.id)).some(({ startedAt }) => startedAt);
  const keepsLink = canHappen('revise', earlier.status) && !hasRun && earlier.authorId === user.id;
  await demandStillLifted(earlier.id, content, keepsLink);
  if (keepsLink) return recordVersion(tx, user, earlier, content, 'revise');
  if (canHappen('supersede', earlier.status))
    await transition(user, earlier, 'supersede', { finishedAt: earlier.finishedAt ?? new Date() });
  return recordChange(tx, user, project, { ...content, loadBalancerId, followsId: earlier.id });
}

/** A block's end follows one change, and lifts its exact rules. Otherwise the block would stay, under a promise that it ends. */
async function demandStillLifted(id: string, { proposal }: ChangeContent, keepsLink: boolean): Promise<void> {
  const later = (await findBatchesAround(id)).find(
    ({ followsId, status }) => followsId === id && status !== 'withdrawn',
  );
  if (!later) return;
  const lifted = (await findPartContents(later.id)).flatMap(({ purpose, preview }) =>
    purpose ? preview.changes : [],
  );
  const canFollow = keepsLink && OPEN.includes(later.status);
  const isStillAdded = (rule: FieldChange): boolean =>
    proposal.plan.changes.some(
      (one) => one.path === rule.path && sameJson(normalItem(one, one.after), normalItem(rule, rule.before)),
    );
  if (lifted.every((rule) => canFollow && isStillAdded(rule))) return;
  throw new Refusal(
    'invalid',
    canFollow
      ? 'This block has an end, which lifts exactly the rules that it added. Keep those rules as they were, or withdraw the change and block the addresses again.'
      : 'This block has an end, which cannot pass to this revision. Block the addresses again from the policy’s page.',
  );
}

async function auditOverrides(
  user: User,
  subject: { id: string; projectId: string },
  { proposal }: ChangeContent,
): Promise<void> {
  for (const { rule, reason } of proposal.overrides)
    await audit(user, 'change.override', `Overrode the rule ${rule}: ${reason}`, subject);
}
