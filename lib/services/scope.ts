import { findProject, type ProjectRow } from '@/lib/db/projects';
import type { User } from '@/lib/records/accounts';
import {
  demand,
  isReal,
  may,
  mayAdministerConsole,
  mayReach,
  reachableProjects,
  reachProject,
} from './access';
import { isStorable } from './input';
import { Refusal } from './refusal';
import type { Permission } from './views/common';

/** The project that a rule, a group, a freeze or a channel belongs to. Without one, it is for all projects but the sandbox's. */
export type Scope = ProjectRow | undefined;

export const nameOfScope = (scope: Scope): string => scope?.name ?? 'all projects';

/** What is for all projects leaves the sandbox out. */
export const holdsIn = (
  { projectId }: { projectId: string | null },
  project: Pick<ProjectRow, 'id' | 'connection'>,
): boolean => (projectId ? projectId === project.id : isReal(project));

export const mayManage = (user: User, scope: Scope): Permission =>
  scope ? may(user, scope, 'administrator') : mayAdministerConsole(user);

/** The user's projects, or one of them, and whether what is for all projects concerns them. */
export async function scopesOf(user: User, projectId?: string): Promise<[ProjectRow[], forAll: boolean]> {
  const projects = await reachableProjects(user, projectId);
  return [projects, projects.some(isReal) || (!projectId && mayAdministerConsole(user).allowed)];
}

export async function reachScope(user: User, projectId: string | null): Promise<Scope> {
  const scope = projectId === null ? undefined : await reachProject(user, projectId);
  demand(mayManage(user, scope));
  return scope;
}

/** One that the user may manage. One that the user may not see is reported as not found. */
export async function reachManaged<Row extends { projectId: string | null }>(
  user: User,
  noun: string,
  find: (id: string) => Promise<Row | null | undefined>,
  id: string,
): Promise<[Row, Scope]> {
  const row = isStorable(id) ? await find(id) : undefined;
  const scope = (row?.projectId && (await findProject(row.projectId))) || undefined;
  const isShown = row && (scope ? mayReach(user, scope) : (await scopesOf(user))[1]);
  if (!isShown) throw new Refusal('not-found', `There is no such ${noun}.`);
  demand(mayManage(user, scope));
  return [row, scope];
}
