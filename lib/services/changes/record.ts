import { canHappen } from '@/lib/change/life';
import {
  appendVersion,
  insertChange,
  updateChange,
  type ChangeContent,
  type ChangeRow,
} from '@/lib/db/changes';
import type { ProjectTransaction } from '@/lib/db/client';
import type { ProjectRow } from '@/lib/db/projects';
import type { User } from '@/lib/records/accounts';
import { audit } from '../audit';
import { requestReview } from './news';
import { demandWritable } from './ownership';
import { demandStillLifted, keepsLink } from './revising';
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

/** The next version at the same link, or else a change of its own. */
export async function recordRevisedDraft(
  tx: ProjectTransaction,
  user: User,
  project: ProjectRow,
  earlier: ChangeRow,
  { loadBalancerId, ...content }: ChangeContent & Pick<ChangeRow, 'loadBalancerId'>,
): Promise<{ id: string }> {
  await demandWritable(tx, project, { ...content, loadBalancerId });
  await updateChange(earlier.id, { draftId: null });
  await demandStillLifted(user, earlier, content);
  if (await keepsLink(user, earlier)) return recordVersion(tx, user, earlier, content, 'revise');
  if (canHappen('supersede', earlier.status))
    await transition(user, earlier, 'supersede', { finishedAt: earlier.finishedAt ?? new Date() });
  return recordChange(tx, user, project, { ...content, loadBalancerId, followsId: earlier.id });
}

async function auditOverrides(
  user: User,
  subject: { id: string; projectId: string },
  { proposal }: ChangeContent,
): Promise<void> {
  for (const { rule, reason } of proposal.overrides)
    await audit(user, 'change.override', `Overrode the rule ${rule}: ${reason}`, subject);
}
