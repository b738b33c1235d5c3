import { statusOf, type LifeEvent } from '@/lib/change/life';
import { unmetAmong } from '@/lib/change/team-rules';
import type { ChangeHead, ChangeInProject } from '@/lib/db/changes';
import type { ChangeNews } from '@/lib/records/notifications';
import type { Actor } from '../audit';
import { announce } from '../notifications/announce';
import { storeHold } from '../team-rules/hold';

export const announceChange = (
  { id, projectId, title, loadBalancerName }: ChangeHead,
  news: ChangeNews,
): Promise<void> =>
  announce(projectId, `${id} ${crypto.randomUUID()}`, { ...news, change: { id, title }, loadBalancerName });

/** Tells the project's channels of an event that took a change from `before` to `after`. */
export async function announceEvent(
  actor: Actor,
  event: LifeEvent,
  [before, after]: ChangeInProject[],
  reason: string,
): Promise<void> {
  const { project, author } = after;
  const [was, is] = [statusOf(before, project), statusOf(after, project)];
  switch (event) {
    case 'revise':
    case 'reserve':
    case 'replan':
      await requestReview(actor, project, after);
      return;
    case 'lapse':
    case 'hold':
      if (is === 'proposed') await requestReview(author, project, after, { occasion: reason });
      return;
    case 'approve':
      if (is === 'approved' && was !== is)
        await announceChange(after, { type: 'approved', approver: actor.name });
      return;
    case 'emergency':
      return announceChange(after, { type: 'emergency', appliedBy: actor.name, reason });
    case 'finish':
      return announceChange(after, { type: 'applied', appliedBy: after.appliedByName ?? actor.name });
    case 'fail':
      return announceChange(after, { type: 'apply.failed', message: reason });
  }
}

/** Judges the team rules, and tells the reviewers. False if it needs none. A caller may know that the project has no rules. */
export async function requestReview(
  actor: Actor,
  project: ChangeInProject['project'],
  { id, version, title, loadBalancerName }: Pick<ChangeHead, 'id' | 'version' | 'title' | 'loadBalancerName'>,
  { occasion = '', hasRules = true } = {},
): Promise<boolean> {
  const verdicts = hasRules ? await storeHold(id, project) : [];
  const needsGroup = unmetAmong(verdicts).some(({ kind }) => kind === 'approval');
  if (project.approvalsNeeded === 0 && !needsGroup) return false;
  await announce(project.id, `${id} ${version} ${occasion}`.trim(), {
    type: 'review.requested',
    change: { id, title },
    loadBalancerName,
    author: actor.name,
  });
  return true;
}
