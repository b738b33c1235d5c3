import { canHappen, LIFE, statusOf } from '@/lib/change/life';
import { whyHeld } from '@/lib/change/team-rules';
import {
  findChange,
  findChangeHeads,
  findReviewedBy,
  loadChangeHead,
  voidReviews,
  type ChangeHead,
  type ChangeRow,
} from '@/lib/db/changes';
import { inProject } from '@/lib/db/client';
import { findProject, findProjects, type ProjectRow } from '@/lib/db/projects';
import { findRulesAskingFor } from '@/lib/db/team-rules';
import { findEnabledUser } from '@/lib/db/users';
import { may } from '../access';
import { PLUMBLINE } from '../audit';
import { holdsIn } from '../scope';
import { storeHold } from '../team-rules/hold';
import { couldApprove } from './other-projects';
import { transition } from './transition';

/** For a person who was disabled, or whose roles have changed. */
export async function recountReviewsOf(userId: string): Promise<void> {
  for (const change of await findReviewedBy(userId, LIFE.lapse.from)) await recountReviews(change);
  await judgeAgainUnder(await findRulesAskingFor(userId));
}

/**
 * For the changes that have not started, in every project where one of these rules holds or held. Called in the
 * transaction that changed the rules, it leaves no moment at which a list is behind them.
 */
export async function judgeAgainUnder(rules: { projectId: string | null }[]): Promise<void> {
  if (rules.length === 0) return;
  for (const project of await findProjects())
    if (rules.some((rule) => holdsIn(rule, project)))
      await inProject(project.id, async () => {
        const waiting = await findChangeHeads({ projectIds: [project.id], statuses: [...LIFE.lapse.from] });
        for (const change of waiting) await judgeAgain(change);
      });
}

/** A change that was ready, or queued and not started, goes back to its review if it no longer meets a team rule. */
export function judgeAgain({ id, projectId }: Pick<ChangeRow, 'id' | 'projectId'>): Promise<void> {
  return inProject(projectId, async () => {
    const change = await loadChangeHead(id);
    if (!canHappen('lapse', change.status) || needsNoReview(change)) return;
    const reason = whyHeld(await storeHold(id, change.project));
    if (reason && ['approved', 'queued'].includes(statusOf(change, change.project)))
      await transition(PLUMBLINE, change, 'hold', { reason });
  });
}

/** Until an apply starts, a verdict counts only while its reviewer still has the approver role. */
export function recountReviews({ id, projectId }: Pick<ChangeRow, 'id' | 'projectId'>): Promise<void> {
  return inProject(projectId, async () => {
    const [change, project] = [await findChange(id), await findProject(projectId)];
    if (!change || !project || !canHappen('lapse', change.status) || needsNoReview(change)) return;
    for (const { userId, userName } of await lapsedReviews(change, project)) {
      await voidReviews(id, userId);
      await transition(PLUMBLINE, change, 'lapse', { reason: userName });
    }
  });
}

/** A failed change has left the review, so its approvals stay as they were. The gate of a resume asks for these. */
export async function lapsedApprovers(change: ChangeRow, project: ProjectRow): Promise<string[]> {
  if (!canHappen('resume', change.status) || change.passesRules) return [];
  const lapsed = (await lapsedReviews(change, project)).filter(({ verdict }) => verdict === 'approved');
  return lapsed.map(({ userName }) => userName);
}

async function lapsedReviews(change: ChangeRow, project: ProjectRow): Promise<ChangeRow['reviews']> {
  const lapsed = [];
  for (const review of change.reviews.filter(({ stands }) => stands)) {
    const user = await findEnabledUser(review.userId);
    const stillMay =
      user &&
      (review.verdict === 'rejected'
        ? may(user, project, 'approver').allowed
        : await couldApprove(user, change, project));
    if (!stillMay) lapsed.push(review);
  }
  return lapsed;
}

/** It is queued to be resumed, in an emergency, or as a way back. */
const needsNoReview = ({ status, startedAt, passesRules }: ChangeHead): boolean =>
  status === 'queued' && (startedAt !== null || passesRules);
