import { findProject, findProjects, type ProjectRow } from '@/lib/db/projects';
import { isStorable } from './input';
import { Refusal } from './refusal';
import type { ProjectRole, User } from './views/accounts';
import type { Permission } from './views/common';
import type { ProjectRef } from './views/projects';

/** The one rule that keeps sandbox accounts from real projects. Every way to a project passes it. */
export const mayReach = (user: User, project: Pick<ProjectRow, 'connection'>): boolean =>
  user.role !== 'sandbox' || project.connection === 'sandbox';

/** Sandbox accounts administer the sandbox, so that all of the product can be tried there. */
export const mayAdminister = (user: User, project: Pick<ProjectRow, 'connection'>): boolean =>
  mayReach(user, project) && user.role !== 'member';

/** Whether the user holds `role`, or a higher one, in the project. */
export function may(
  user: User,
  project: Pick<ProjectRow, 'id' | 'name' | 'connection'>,
  role: ProjectRole,
): Permission {
  const holds = role === 'administrator' ? mayAdminister(user, project) : mayReach(user, project);
  return holds
    ? { allowed: true }
    : { allowed: false, reason: `This needs the ${role} role in ${project.name}.` };
}

export async function reachableProjects(user: User, onlyId?: string): Promise<ProjectRow[]> {
  return (await findProjects()).filter(
    (project) => mayReach(user, project) && (!onlyId || project.id === onlyId),
  );
}

export async function reachProject(user: User, id: string): Promise<ProjectRow> {
  const itself = async (projectId: string): Promise<{ projectId: string }> => ({ projectId });
  return (await reach(user, 'project', itself, id))[1];
}

/** A row with its project. What is out of reach looks the same as what doesn't exist. */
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
