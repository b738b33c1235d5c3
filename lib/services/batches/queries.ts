import { graveRisksOf } from '@/lib/change/covered';
import { OPEN, TURNS } from '@/lib/change/life';
import { awaitedBy, lackOf, unmetKinds } from '@/lib/change/team-rules';
import { findBatches, followsWhatMayBeLive } from '@/lib/db/batches';
import { findLoadBalancerHead } from '@/lib/db/load-balancers';
import { findProjects } from '@/lib/db/projects';
import type { User } from '@/lib/records/accounts';
import { filterableProjects, idsOf, listedProjects, mayReach, reach } from '../access';
import { isStorable } from '../input';
import { BATCH_ACTIONS, type BatchSummary, type BatchView, type FollowUpView } from '../views/batches';
import { hidingFor } from '../visibility';
import { rulesShownTo } from '../team-rules/judge';
import { timingOfBatch } from '../windows/batch-schedule';
import { mayInBatch, reachBatch } from './decide';
import { counted, isSettled, type CountedBatch } from './life';
import { partsOf } from './parts';

/** Whose turn it is, and for what. A rollout in review has the same answer. */
export function turnIn(user: User, batch: CountedBatch): Pick<BatchSummary, 'waitsFor' | 'waitsForMe'> {
  const { status, approvals, approvalsNeeded, rules } = batch;
  const isAwaited = awaitedBy(rules, batch.authorId).includes(user.id);
  const isReviewer =
    TURNS.reviewer.includes(status) &&
    (isAwaited || (approvals < approvalsNeeded && mayInBatch(user, batch, 'approve').allowed));
  const needsAuthor = (TURNS.author.includes(status) && !batch.applyAt) || batch.missedBecause !== null;
  const seesAllRules = rulesShownTo(user, batch).length === rules.length;
  return {
    waitsFor: seesAllRules ? lackOf({ ...batch, unmetRules: unmetKinds(rules) }, batch) : undefined,
    waitsForMe: isReviewer || (needsAuthor && batch.authorId === user.id),
  };
}

function summaryOf(user: User, batch: CountedBatch): BatchSummary {
  const { id, title, status, approvals, approvalsNeeded, parts } = batch;
  return {
    id,
    title,
    status,
    authorName: batch.author.name,
    followsId: batch.followsId ?? undefined,
    together: batch.together,
    isEmergency: batch.onCallId !== null,
    approvals,
    approvalsNeeded,
    heldByRules: batch.heldByRules,
    ticket: (batch.follows ?? batch).ticket ?? undefined,
    total: parts.length,
    settled: parts.filter(isSettled).length,
    ...turnIn(user, batch),
    createdAt: batch.createdAt.toISOString(),
    finishedAt: batch.finishedAt?.toISOString(),
    applyAt: batch.applyAt?.toISOString(),
    missedBecause: batch.missedBecause ?? undefined,
  };
}

/** Newest first. What follows a change is shown with that change, and is not listed. */
export async function listBatches(
  user: User,
  query: { projectId?: string; open?: boolean; before?: string; limit?: number } = {},
): Promise<BatchSummary[]> {
  const { open, before, limit } = query;
  if (!isStorable(before ?? '')) return [];
  const projectIds = idsOf(await listedProjects(user, query));
  const rows = await findBatches({
    projectIds,
    statuses: open ? OPEN : undefined,
    isFollowUp: false,
    before,
    limit,
  });
  const projects = rows.length > 0 ? await findProjects() : [];
  return Promise.all(rows.map(async (row) => summaryOf(user, await counted(row, projects))));
}

async function rulesOfBatch(user: User, batch: CountedBatch): Promise<BatchView['rules']> {
  const [rules, project] = [rulesShownTo(user, batch), batch.projects.find((one) => mayReach(user, one))];
  return project && rules.length > 0 ? (await hidingFor(user, project))(rules) : [];
}

export async function getBatch(user: User, id: string): Promise<BatchView> {
  const batch = await reachBatch(user, id);
  const summary = summaryOf(user, batch);
  const parts = await partsOf(user, batch, await filterableProjects(user));
  const proposed = { userName: batch.author.name, userEmail: batch.author.email, at: summary.createdAt };
  return {
    ...summary,
    ...(await timingOfBatch(user, batch)),
    description: batch.description,
    parts,
    rules: await rulesOfBatch(user, batch),
    toAcknowledge: graveRisksOf(id, parts),
    history: [
      { kind: 'proposed', ...proposed, version: 1, text: '' },
      ...batch.reviews.map((review) => ({
        kind: review.verdict,
        userName: review.userName,
        userEmail: review.user.email,
        version: 1,
        text: review.comment,
        at: review.createdAt.toISOString(),
        voided: !review.stands || (OPEN.includes(batch.status) && !batch.verdicts.includes(review)),
      })),
    ],
    may: Object.fromEntries(
      BATCH_ACTIONS.map((action) => [action, mayInBatch(user, batch, action)]),
    ) as BatchView['may'],
  };
}

/** What Plumbline is still to do to a subject, for changes that have taken effect, or may have. */
export async function followUpsOf(user: User, loadBalancerId: string): Promise<FollowUpView[]> {
  const [, project] = await reach(user, 'load balancer', findLoadBalancerHead, loadBalancerId);
  const batches = await findBatches({
    projectIds: [project.id],
    loadBalancerId,
    statuses: OPEN,
    isFollowUp: true,
  });
  const views = [];
  for (const batch of batches.filter(followsWhatMayBeLive))
    for (const part of await partsOf(user, batch, [project]))
      if (!isSettled(batch.parts[part.index]))
        views.push({ ...part, batchId: batch.id, followsId: batch.followsId! });
  return views;
}
