import { findChange, findChangeHeads, type ChangeHead } from '@/lib/db/changes';
import type { ProjectRow } from '@/lib/db/projects';
import { findStepRuns } from '@/lib/db/step-runs';
import { idsOf, projectRef, reach, reachableProjects, withProjects } from '../access';
import type { User } from '../views/accounts';
import type { ChangeSummary, ChangeView } from '../views/changes';
import { approversOf, OPEN_STATUSES, permissionsOf, statusOf } from './permissions';

const LIST_LENGTH = 500;

/** Newest first: all that are open, or else the latest 500. */
export async function listChanges(
  user: User,
  { projectId, loadBalancerId, open }: { projectId?: string; loadBalancerId?: string; open?: boolean } = {},
): Promise<ChangeSummary[]> {
  const projects = await reachableProjects(user, projectId);
  const which = open ? { statuses: OPEN_STATUSES } : { limit: LIST_LENGTH };
  const changes = await findChangeHeads({ projectIds: idsOf(projects), loadBalancerId, ...which });
  return withProjects(changes, projects).map(([change, project]) => changeSummary(user, change, project));
}

export async function getChange(user: User, id: string): Promise<ChangeView> {
  const [change, project] = await reach(user, 'change', findChange, id);
  return {
    ...changeSummary(user, change, project),
    ...change.proposal,
    description: change.description,
    reviews: change.reviews.map(({ user: reviewer, verdict, comment, createdAt }) => ({
      userName: reviewer.name,
      verdict,
      comment,
      at: createdAt.toISOString(),
    })),
    progress: (await findStepRuns(id)).map(({ status, startedAt, finishedAt, journal }) => ({
      status,
      startedAt: startedAt?.toISOString(),
      finishedAt: finishedAt?.toISOString(),
      error: status === 'failed' ? journal.error : undefined,
    })),
    outcome: change.outcome,
    appliedByName: change.appliedByName ?? undefined,
    startedAt: change.startedAt?.toISOString(),
    may: permissionsOf(user, change, project),
  };
}

function changeSummary(user: User, change: ChangeHead, project: ProjectRow): ChangeSummary {
  const status = statusOf(change, project);
  const mine = change.authorId === user.id;
  return {
    id: change.id,
    title: change.title,
    kind: change.kind,
    status,
    project: projectRef(project),
    loadBalancerId: change.loadBalancerId ?? undefined,
    loadBalancerName: change.loadBalancerName,
    authorName: change.author.name,
    mine,
    waitsForMe: mine
      ? status === 'approved' || status === 'failed'
      : status === 'proposed' && permissionsOf(user, change, project).approve.allowed,
    approvals: approversOf(change).length,
    approvalsNeeded: project.approvalsNeeded,
    createdAt: change.createdAt.toISOString(),
    finishedAt: change.finishedAt?.toISOString(),
  };
}
