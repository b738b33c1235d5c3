import { findProject, findProjects, type ProjectRow } from '@/lib/db/projects';
import { PROJECT_ROLES, type ProjectRole, type User } from '@/lib/records/accounts';
import { isStorable } from './input';
import { Refusal } from './refusal';
import type { Permission } from './views/common';
import type { ProjectRef } from './views/projects';

/** With no id, it is a project that is yet to be added. */
type Place = Pick<ProjectRow, 'connection'> & { id?: string; removedAt?: Date | string | null };

const rank = (role: ProjectRole | null | undefined): number => (role ? PROJECT_ROLES.indexOf(role) : -1);

/** Decides a user's role in a project. Every access to a project goes through this. */
export function roleIn(user: User, { id, connection, removedAt }: Place): ProjectRole | undefined {
  const { role, token, everyProject, projectRoles } = user;
  // Sandbox accounts administer the sandbox, so that all of the product can be tried there, and nothing else.
  if (role === 'sandbox' && connection !== 'sandbox') return undefined;
  if (token?.projectIds.length && !(id && token.projectIds.includes(id))) return undefined;
  const granted = id ? Math.max(rank(everyProject), rank(projectRoles[id])) : -1;
  const held = role === 'administrator' || role === 'sandbox' ? rank('administrator') : granted;
  return PROJECT_ROLES[Math.min(held, rank(removedAt ? 'viewer' : (token?.role ?? 'administrator')))];
}

/** The user's highest role in any project, including projects that are added later. */
export function highestRoleOf(
  { role, everyProject, projectRoles }: Omit<User, 'token'>,
  projectIds: string[] = [],
): ProjectRole | undefined {
  if (role === 'administrator' || role === 'sandbox') return 'administrator';
  const held = projectIds.length > 0 ? projectIds.map((id) => projectRoles[id]) : Object.values(projectRoles);
  return PROJECT_ROLES[Math.max(...[everyProject, ...held].map(rank))];
}

/** What covers all projects leaves the sandbox out. */
export const isReal = ({ connection }: Place): boolean => connection !== 'sandbox';

export const mayReach = (user: User, project: Place): boolean => roleIn(user, project) !== undefined;

export const mayAdminister = (user: User, project: Place): boolean =>
  roleIn(user, project) === 'administrator';

/** Whether the user holds `role`, or a higher one, in the project. */
export function may(
  user: User,
  project: Place & Pick<ProjectRow, 'id' | 'name'>,
  role: ProjectRole,
): Permission {
  if (rank(roleIn(user, project)) >= rank(role)) return { allowed: true };
  if (project.removedAt)
    return { allowed: false, reason: `${project.name} has been removed from Plumbline.` };
  if (user.role === 'token' && rank(role) > rank('editor'))
    return {
      allowed: false,
      reason: `This needs a person with the ${role} role in ${project.name}. A console token cannot have it.`,
    };
  const limit =
    user.token && rank(user.token.role) < rank(role) ? ` The token has the ${user.token.role} role.` : '';
  return { allowed: false, reason: `This needs the ${role} role in ${project.name}.${limit}` };
}

/** Whether the user may drain, undrain, abort, block an address or revert without approval. An administrator may. */
export function mayOnCall(user: User, project: Place & Pick<ProjectRow, 'id' | 'name'>): Permission {
  if (mayAdminister(user, project)) return { allowed: true };
  if (!user.onCallEverywhere && !user.onCallIn?.includes(project.id))
    return { allowed: false, reason: `This needs the on-call right in ${project.name}.` };
  if (user.token && !user.token.onCall)
    return {
      allowed: false,
      reason: 'This token does not have the on-call right. Create a token that has it.',
    };
  return may(user, project, 'editor');
}

/** For what belongs to no project, such as accounts and backups. */
export const mayAdministerConsole = (user: User): Permission =>
  user.role === 'administrator'
    ? { allowed: true }
    : { allowed: false, reason: 'Only an administrator of the console can do this.' };

export async function reachableProjects(user: User, onlyId?: string): Promise<ProjectRow[]> {
  return (await findProjects()).filter(
    (project) => mayReach(user, project) && (!onlyId || project.id === onlyId),
  );
}

/** With those that were removed, for their history. */
export const filterableProjects = async (user: User): Promise<ProjectRow[]> =>
  (await findProjects({ removedToo: true })).filter((project) => mayReach(user, project));

/**
 * The projects that a list, a count or an export covers. The sandbox's past is invented, so a real account sees it
 * only where it asks for it or was given a role there.
 */
export async function listedProjects(
  user: User,
  { projectId, loadBalancerId }: { projectId?: string; loadBalancerId?: string } = {},
): Promise<ProjectRow[]> {
  const hasEntered = ({ id }: ProjectRow): boolean =>
    Boolean(
      projectId ||
      loadBalancerId ||
      user.role === 'sandbox' ||
      user.projectRoles[id] ||
      user.token?.projectIds.includes(id),
    );
  return (await filterableProjects(user)).filter(
    (project) =>
      (!projectId || project.id === projectId) && (project.connection !== 'sandbox' || hasEntered(project)),
  );
}

export async function reachProject(user: User, id: string): Promise<ProjectRow> {
  const itself = async (projectId: string): Promise<{ projectId: string }> => ({ projectId });
  return (await reach(user, 'project', itself, id))[1];
}

/** A row with its project. One that the user may not see is reported as not found. */
export async function reach<Row extends { projectId: string }>(
  user: User,
  noun: string,
  find: (id: string) => Promise<Row | null>,
  id: string,
): Promise<[Row, ProjectRow]> {
  const row = isStorable(id) ? await find(id) : null;
  const project = row && (await findProject(row.projectId));
  if (row && project && mayReach(user, project)) return [row, project];
  throw new Refusal('not-found', `There is no such ${noun}.`);
}

export function demand(permission: Permission): void {
  if (!permission.allowed) throw new Refusal('forbidden', permission.reason);
}

export const projectRef = ({ id, name, connection }: ProjectRow): ProjectRef => ({ id, name, connection });

export const idsOf = (rows: { id: string }[]): string[] => rows.map(({ id }) => id);

/** Pairs each row with its project, which must be among `projects`. */
export function withProjects<Row extends { projectId: string }>(
  rows: Row[],
  projects: ProjectRow[],
): [Row, ProjectRow][] {
  const byId = new Map(projects.map((project) => [project.id, project]));
  return rows.flatMap((row) => {
    const project = byId.get(row.projectId);
    return project ? [[row, project]] : [];
  });
}
