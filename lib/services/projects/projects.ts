import { z } from 'zod';
import { exclusively } from '@/lib/db/client';
import { countListedByProject } from '@/lib/db/load-balancer-lists';
import { findPollsInTrouble, type PollRow } from '@/lib/db/polls';
import { updateProject, type ProjectRow } from '@/lib/db/projects';
import { findLastScan, findLastScans, type ScanRow } from '@/lib/db/scans';
import type { User } from '@/lib/records/accounts';
import type { ScanView } from '@/lib/records/projects';
import {
  demand,
  filterableProjects,
  idsOf,
  may,
  mayAdminister,
  projectRef,
  reachableProjects,
  reachProject,
} from '../access';
import { audit } from '../audit';
import { scanCutoff } from '../drift/overdue';
import { readInput } from '../input';
import { runtime } from '../runtime';
import type { PollTrouble, ProjectContext, ProjectRef, ProjectView } from '../views/projects';
import { contextOf } from './surroundings';

const APPROVALS = 'The number of approvals must be a whole number from 0 to 10.';

export const approvalsSchema = z.int(APPROVALS).min(0, APPROVALS).max(10, APPROVALS);

/** With `removed`, those that were removed in place of the others. */
export async function listProjects(user: User, { removed = false } = {}): Promise<ProjectView[]> {
  const projects = removed
    ? (await filterableProjects(user)).filter(({ removedAt }) => removedAt)
    : await reachableProjects(user);
  return projectViews(user, projects);
}

export async function getProject(user: User, id: string): Promise<ProjectView> {
  return (await projectViews(user, [await reachProject(user, id)]))[0];
}

export async function getProjectContext(user: User, id: string): Promise<ProjectContext> {
  return contextOf(user, await reachProject(user, id));
}

export async function setApprovalsNeeded(user: User, id: string, count: number): Promise<void> {
  const project = await reachProject(user, id);
  demand(may(user, project, 'administrator'));
  const approvalsNeeded = readInput(approvalsSchema, count);
  await exclusively(id, async () => {
    await updateProject(id, { approvalsNeeded });
    const summary = `Set the approvals that ${project.name} needs from ${project.approvalsNeeded} to ${approvalsNeeded}.`;
    await audit(user, 'project.approvals', summary, { id, projectId: id });
  });
}

export async function lastScanOf(projectId: string): Promise<ScanView | undefined> {
  return scanView(await findLastScan(projectId));
}

export async function lastScansOf(
  projects: ProjectRow[],
): Promise<{ project: ProjectRef; lastScan?: ScanView }[]> {
  const scans = await findLastScans(idsOf(projects));
  return projects.map((project) => ({
    project: projectRef(project),
    lastScan: scanView(scans.get(project.id)),
  }));
}

const scanView = (scan?: ScanRow | null): ScanView | undefined =>
  scan
    ? {
        status: scan.status,
        at: scan.finishedAt.toISOString(),
        failures: scan.failures,
        isOverdue: scan.startedAt < scanCutoff(),
      }
    : undefined;

function pollTrouble(poll?: PollRow): PollTrouble | undefined {
  if (!poll?.trouble || !poll.troubleSince) return undefined;
  return {
    status: poll.failures > 0 ? 'failed' : 'partial',
    since: poll.troubleSince.toISOString(),
    message: poll.trouble,
    scanIntervalSeconds: runtime().settings.scanIntervalSeconds,
  };
}

/** Three queries, however many projects. */
async function projectViews(user: User, projects: ProjectRow[]): Promise<ProjectView[]> {
  const ids = idsOf(projects);
  const [scans, counts, polls] = await Promise.all([
    findLastScans(ids),
    countListedByProject(ids),
    findPollsInTrouble(ids),
  ]);
  return projects.map((project) => ({
    ...projectRef(project),
    impersonate: project.impersonate ?? undefined,
    approvalsNeeded: project.approvalsNeeded,
    expectedWriters: project.expectedWriters,
    regions: project.regions,
    removedAt: project.removedAt?.toISOString(),
    loadBalancerCount: counts.get(project.id) ?? 0,
    watching: {
      isOn: Boolean(project.watchingSince),
      isBusy: Boolean(project.watchAskedAt && !project.removedAt),
      ...(project.watchReport ?? { done: 0, total: 0, refused: [] }),
    },
    lastScan: scanView(scans.get(project.id)),
    pollTrouble: pollTrouble(polls.get(project.id)),
    mayEdit: may(user, project, 'editor'),
    mayAdminister: mayAdminister(user, project),
  }));
}
