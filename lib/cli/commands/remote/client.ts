import type { z } from 'zod';
import type { ProblemDetails } from '@/lib/api/problem';
import type { ProjectRef } from '@/lib/api/schemas/common';
import type { LoadBalancerSummary } from '@/lib/api/schemas/load-balancers';

/** A proposal scans a whole project before it answers. */
const TIMEOUT_MS = 280_000;
const PAGE_SIZE = '500';

type Query = Record<string, string | number | boolean | undefined>;

/** The console answered, and said no. */
export class Refused extends Error {
  constructor(readonly details: ProblemDetails) {
    super(details.detail);
  }
}

export const get = <Reply>(path: string, query: Query = {}): Promise<Reply> => call('GET', path, query);

export const send = <Reply>(
  method: 'POST' | 'PUT' | 'PATCH' | 'DELETE',
  path: string,
  body?: object,
): Promise<Reply> => call(method, path, {}, body);

export async function getAll<Item>(path: string, query: Query = {}): Promise<Item[]> {
  const all: Item[] = [];
  let cursor: string | undefined;
  do {
    const { items, next } = await get<{ items: Item[]; next?: string }>(path, {
      ...query,
      limit: PAGE_SIZE,
      cursor,
    });
    all.push(...items);
    cursor = next;
  } while (cursor);
  return all;
}

async function call<Reply>(method: string, path: string, query: Query, body?: object): Promise<Reply> {
  const { origin, token } = connection();
  const url = new URL(`/api/v1${path}`, origin);
  for (const [name, value] of Object.entries(query))
    if (value !== undefined) url.searchParams.set(name, String(value));
  const response = await fetch(url, {
    method,
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: body && JSON.stringify(body),
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: Error & { cause?: NodeJS.ErrnoException }) => {
    const reason = error.cause?.code ?? error.cause?.message ?? error.message;
    throw new Error(
      `The console at ${origin} did not answer (${reason}). Check PLUMBLINE_URL, and that it is running.`,
    );
  });

  const type = response.headers.get('content-type') ?? '';
  if (response.status === 204) return undefined as Reply;
  if (response.ok && type.startsWith('application/json')) return response.json();
  if (type.startsWith('application/problem+json')) throw new Refused(await response.json());
  throw new Error(
    `${origin} answered ${response.status}, but not as Plumbline does. Check PLUMBLINE_URL, and any proxy in front of the console.`,
  );
}

function connection(): { origin: string; token: string } {
  const url = URL.parse(process.env.PLUMBLINE_URL ?? '');
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Error('Set PLUMBLINE_URL to the console’s address, such as http://127.0.0.1:3000.');
  const token = process.env.PLUMBLINE_TOKEN?.trim() ?? '';
  if (!/^[\w-]+$/.test(token))
    throw new Error(
      `Set PLUMBLINE_TOKEN to an API token, and nothing else. Make one at ${url.origin}/tokens.`,
    );
  return { origin: url.origin, token };
}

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
  if (choices.length === 0) throw new Error('This token has no role in any project.');
  const fault =
    found.length === 0 ? `This token has no role in a project named ${name}.` : 'There are several projects.';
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

/** A change is named by its id, or by its link. The link to one of its versions names that too. */
export function namedChange(given: string, atVersion?: string): { path: string; version?: number } {
  const [, id, query] =
    /^(?:https?:\/\/[^/]+\/changes\/)?([\w-]+)\/?(\?[^#]*)?(?:#.*)?$/.exec(given.trim()) ?? [];
  if (!id) throw new Error(`${given} is neither the id of a change nor its link.`);
  const inLink = new URLSearchParams(query).get('version') ?? undefined;
  const version = (atVersion ?? inLink)?.trim();
  if (version !== undefined && !/^[1-9]\d{0,5}$/.test(version))
    throw new Error(`A version must be a number such as 2, not “${version}”.`);
  if (inLink !== undefined && inLink !== version)
    throw new Error(`The link names version ${inLink}, and --at-version names ${version}.`);
  return { path: `/changes/${id}`, version: version === undefined ? undefined : Number(version) };
}

/** A batch, or the rollout that is made of one, is named by its id or by its link. */
export function batchIdOf(given: string, noun = 'batch'): string {
  const [, id] =
    /^(?:https?:\/\/[^/]+\/changes\/(?:rollouts|batches)\/)?([\w-]+)\/?(?:[?#].*)?$/.exec(given.trim()) ?? [];
  if (!id) throw new Error(`${given} is neither the id of a ${noun} nor its link.`);
  return id;
}
