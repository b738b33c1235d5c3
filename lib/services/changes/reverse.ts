import { isGrave } from '@/lib/change/acknowledge';
import { confirmationFor } from '@/lib/change/gates';
import { OPEN } from '@/lib/change/life';
import type { Check, Proposal } from '@/lib/change/stored';
import { findChangeHeads, insertChange, type ChangeRow } from '@/lib/db/changes';
import type { ProjectRow } from '@/lib/db/projects';
import { sha256Of } from '@/lib/diff/secrets';
import { canonicalJson } from '@/lib/model/json';
import { STILL_NEEDED } from '@/lib/plan/rebase';
import type { User } from '@/lib/records/accounts';
import { workOutUndo } from '../apply/undo';
import { audit, PLUMBLINE } from '../audit';
import { Refusal } from '../refusal';
import { jobs } from '../runtime';
import type { RollbackPreview } from '../views/changes';
import { hidingFor, refusingFor } from '../visibility';
import { actOnChange, demandConfirmation, reachChangeFor } from './act';
import { noWayBack } from './later-changes';
import { recordChange } from './record';
import { transition } from './transition';

/** Plans the rollback of a failed change from fresh reads, and starts nothing. */
export async function previewRollback(user: User, id: string): Promise<RollbackPreview> {
  const [change, project] = await reachChangeFor(user, id, 'rollBack');
  const proposal = await workOutUndo(change, project, 'rollback').catch(refusingFor(user, project));
  const { plan, unread, live, checks = [] } = (await hidingFor(user, project))(proposal);
  return {
    checksum: checksumOfRollback(proposal),
    changes: plan.changes,
    steps: plan.steps,
    risks: [...(live?.risks ?? []), ...plan.risks],
    unchecked: [
      ...(plan.unchecked ?? []),
      ...(live?.unchecked ?? []).map(({ message }) => message),
      ...inWords(checks, 'unknown'),
    ],
    failedChecks: inWords(checks, 'failed'),
    unread,
    confirmation: confirmationFor(plan, change.loadBalancerName),
  };
}

const inWords = (checks: Check[], wanted: Check['result']): string[] =>
  checks.filter(({ result }) => result === wanted).map(({ subject, detail }) => `${subject}: ${detail}`);

/** It covers the calls, the fields and the risks that a preview shows. */
const checksumOfRollback = ({ plan }: Proposal): string =>
  sha256Of(canonicalJson([plan.checksum, plan.changes, plan.risks]));

/**
 * Starts the rollback that a preview showed, or none. It returns to an approved state and overwrites no hand edit,
 * so it needs no approval.
 */
export async function rollBackChange(
  user: User,
  id: string,
  { confirmation, checksum }: { confirmation?: string; checksum?: string },
): Promise<{ id: string }> {
  const [failed, project] = await reachChangeFor(user, id, 'rollBack');
  if (!checksum) throw new Refusal('invalid', 'Preview the rollback first, and send its checksum.');
  const proposal = await workOutUndo(failed, project, 'rollback').catch(refusingFor(user, project));
  if (checksum !== checksumOfRollback(proposal))
    throw new Refusal('conflict', 'What a rollback would do has changed since you looked. Look at it again.');
  demandConfirmation(proposal.plan, failed.loadBalancerName, confirmation);
  const rollback = await actOnChange(user, id, 'rollBack', async (change) => {
    if (change.finishedAt?.getTime() !== failed.finishedAt?.getTime())
      throw new Refusal('conflict', 'It was resumed meanwhile, and failed again. Look at it once more.');
    await transition(user, change, 'rollBack', { acknowledged: proposal.plan.risks.filter(isGrave) });
    const made = await insertChange({
      ...reversalOf(change, proposal),
      kind: 'rollback',
      title: `Roll back “${change.title}”`,
      projectId: project.id,
      authorId: user.id,
    });
    await transition(user, { ...made, projectId: project.id }, 'skipReview');
    return made;
  });
  await jobs().queue('apply', rollback.id);
  return rollback;
}

/** A change of its own, reviewed like any other. While one is open, that one is the answer. */
export async function proposeUndo(user: User, id: string): Promise<{ id: string }> {
  const [original, project] = await reachChangeFor(user, id, 'undo');
  const proposal = await workOutReviewedUndo(original, project).catch(refusingFor(user, project));
  return actOnChange(user, id, 'undo', async (change, _project, tx) => {
    const filter = { projectIds: [project.id], followsId: id, statuses: OPEN };
    const [open] = await findChangeHeads({ ...filter, kind: 'undo' });
    if (open) return { id: open.id };
    const title = `Undo “${change.title}”`;
    return recordChange(tx, user, project, { ...reversalOf(change, proposal), kind: 'undo', title });
  });
}

/** The undo that the change's own review approved. Call it under the project's lock, and then queue its apply. */
export async function queueAutomaticUndo(
  original: ChangeRow,
  proposal: Proposal,
  reason: string,
): Promise<string> {
  const { projectId, authorId, ticket } = original;
  const title = `Undo “${original.title}”`;
  const description = `Plumbline made this undo automatically, as the author had asked. ${reason}`;
  const { id } = await insertChange({
    ...reversalOf(original, proposal),
    kind: 'undo',
    title,
    description,
    ticket,
    projectId,
    authorId,
  });
  await audit(PLUMBLINE, 'change.propose', `Proposed “${title}”.`, { id, projectId });
  await transition(PLUMBLINE, { id, projectId }, 'goBack', { reason });
  return id;
}

export async function workOutReviewedUndo(original: ChangeRow, project: ProjectRow): Promise<Proposal> {
  const proposal = await workOutUndo(original, project, 'undo');
  const { steps, problems, risks } = proposal.plan;
  if (steps.length > 0) return proposal;
  const needed = problems.filter(({ rule }) => rule === STILL_NEEDED);
  if (needed.length > 0) throw await noWayBack(original, needed);
  const reasons = risks.map(({ message }) => message).join(' ');
  throw new Refusal(
    'conflict',
    `There is nothing to undo. ${reasons || 'What this change did is no longer live.'}`,
  );
}

const reversalOf = ({ id, loadBalancerId, loadBalancerName }: ChangeRow, proposal: Proposal) => ({
  followsId: id,
  loadBalancerId,
  loadBalancerName,
  description: '',
  proposal,
});
