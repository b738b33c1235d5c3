import { z } from 'zod';
import { exclusively } from '@/lib/db/client';
import { findLoadBalancerHeads } from '@/lib/db/load-balancers';
import { updateProject, type ProjectRow } from '@/lib/db/projects';
import { findLastScan } from '@/lib/db/scans';
import { mayAdminister, projectRef, reachableProjects, reachProject } from '../access';
import { audit } from '../audit';
import { readInput } from '../input';
import { Refusal } from '../refusal';
import type { User } from '../views/accounts';
import type { ProjectContext, ProjectView, ScanView } from '../views/projects';
import { contextOf } from './surroundings';

const APPROVALS = 'The number of approvals is a whole number from 0 to 10.';

export const approvalsSchema = z.int(APPROVALS).min(0, APPROVALS).max(10, APPROVALS);

export async function listProjects(user: User): Promise<ProjectView[]> {
  return Promise.all((await reachableProjects(user)).map((project) => projectView(user, project)));
}

export async function getProject(user: User, id: string): Promise<ProjectView> {
  return projectView(user, await reachProject(user, id));
}

export async function getProjectContext(user: User, id: string): Promise<ProjectContext> {
  return contextOf(await reachProject(user, id));
}

export async function setApprovalsNeeded(user: User, id: string, count: number): Promise<void> {
  const project = await reachProject(user, id);
  if (!mayAdminister(user, project))
    throw new Refusal('forbidden', 'Only an administrator can set how many approvals a project needs.');
  const approvalsNeeded = readInput(approvalsSchema, count);
  await exclusively(id, async () => {
    await updateProject(id, { approvalsNeeded });
    const summary = `Set the approvals that ${project.name} needs from ${project.approvalsNeeded} to ${approvalsNeeded}.`;
    await audit(user, 'project.approvals', summary, { id, projectId: id });
  });
}

export async function lastScanOf(projectId: string): Promise<ScanView | undefined> {
  const scan = await findLastScan(projectId);
  return scan
    ? { status: scan.status, at: scan.finishedAt.toISOString(), failures: scan.failures }
    : undefined;
}

async function projectView(user: User, project: ProjectRow): Promise<ProjectView> {
  return {
    ...projectRef(project),
    impersonate: project.impersonate ?? undefined,
    approvalsNeeded: project.approvalsNeeded,
    regions: project.regions,
    loadBalancerCount: (await findLoadBalancerHeads([project.id])).length,
    lastScan: await lastScanOf(project.id),
    mayAdminister: mayAdminister(user, project),
  };
}
