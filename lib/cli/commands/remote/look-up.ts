import type { z } from 'zod';
import type { ProjectRef } from '@/lib/api/schemas/common';
import type { LoadBalancerSummary } from '@/lib/api/schemas/load-balancers';
import { getAll } from './client';

export type Project = z.output<typeof ProjectRef>;
export type LoadBalancer = z.output<typeof LoadBalancerSummary>;

const MOST_SUGGESTED = 10;

/** By its id in Google Cloud or in Plumbline. With no name, the only one that the token reaches. */
export async function findProject(name: string | undefined): Promise<Project> {
  const projects = await getAll<Project>('/projects');
  const found = projects.filter((project) => !name || project.name === name || project.id === name);
  if (found.length === 1) return found[0];
  const choices = (found.length > 0 ? found : projects)
    .slice(0, MOST_SUGGESTED)
    .map((project) => (name && found.length > 1 ? `${project.id} (${project.connection})` : project.name));
  if (choices.length === 0) throw new Error('This token reaches no project.');
  const fault =
    found.length === 0 ? `This token reaches no project named ${name}.` : 'There are several projects.';
  throw new Error(`${fault} Choose with --project: ${choices.join(', ')}.`);
}

export const projectIdOf = async (name: string | undefined): Promise<string | undefined> =>
  name ? (await findProject(name)).id : undefined;

export const loadBalancersIn = async (project: string | undefined): Promise<LoadBalancer[]> =>
  getAll('/load-balancers', { projectId: await projectIdOf(project) });

export async function findLoadBalancer(name: string, project: string | undefined): Promise<LoadBalancer> {
  const found = (await loadBalancersIn(project)).filter((one) => one.name === name || one.id === name);
  if (found.length === 1) return found[0];
  if (found.length === 0)
    throw new Error(`There is no load balancer named ${name}. "plumbline list" shows them all.`);
  const choices = found.map((one) => `${one.id} (${one.project.name})`).join(', ');
  throw new Error(`Several load balancers are named ${name}. Add --project, or give an id: ${choices}.`);
}

/** A change is named by its id, or by the link that `propose` printed. */
export function changePath(given: string): string {
  const id = /^(?:https?:\/\/[^/]+\/changes\/)?([\w-]+)\/?(?:[?#].*)?$/.exec(given.trim())?.[1];
  if (!id) throw new Error(`${given} is neither the id of a change nor its link.`);
  return `/changes/${id}`;
}
