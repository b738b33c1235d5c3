import { setTimeout as sleep } from 'node:timers/promises';
import { countOf } from '@/lib/model/words';
import type { Refused } from '@/lib/records/projects';
import { fitsChoice, type AvailableProjects, type ProjectView } from '@/lib/services/views/projects';
import type { Outcome } from '../../outcome';
import { get, getAll, send, type Project } from './client';

const POLL_MS = 1_000;

interface Options {
  all?: boolean;
  folder?: string;
  label?: string[];
  preview?: boolean;
  connection: string;
  impersonate?: string;
  approvals: string;
  watch: boolean;
  wait: boolean;
}

export async function addProjects(ids: string[], options: Options): Promise<Outcome> {
  const { connection, impersonate, approvals, watch } = options;
  if (!/^\d+$/.test(approvals)) throw new Error(`--approvals must be a whole number, not “${approvals}”.`);
  const { names, notes } = await choose(ids, options);
  if (options.preview) return { json: { names }, lines: () => names, warnings: notes };

  const body = { names, connection, impersonate, approvalsNeeded: Number(approvals), watch };
  const { added, known, refused } = await send<{ added: Project[]; known: Project[]; refused: Refused[] }>(
    'POST',
    '/added-projects',
    body,
  );
  const watched = watch && options.wait ? await untilWatched(added) : undefined;
  const count = watched?.reduce((sum, { loadBalancerCount }) => sum + loadBalancerCount, 0);
  return {
    json: { added: watched ?? added, known, refused },
    lines: () => [
      `Added ${countOf(added.length, 'project')}${count === undefined ? '' : `, with ${countOf(count, 'load balancer')}`}.`,
      ...(known.length > 0 ? [`Added before: ${known.map(({ name }) => name).join(', ')}.`] : []),
    ],
    warnings: notes,
    failures: [...refused, ...(watched ?? []).flatMap(troublesOf)].map(
      ({ name, message }) => `${name}: ${message}`,
    ),
  };
}

async function choose(
  ids: string[],
  { all, folder, label: labels, connection, impersonate }: Options,
): Promise<{ names: string[]; notes: string[] }> {
  const isListed = Boolean(all || folder || labels);
  if (isListed === ids.length > 0)
    throw new Error('Give project ids, or else choose with --all, --folder or --label.');
  if (!isListed) return { names: ids, notes: [] };
  const { projects, notes } = await get<AvailableProjects>('/available-projects', {
    connection,
    impersonate,
  });
  const names = projects.filter((project) => fitsChoice(project, { folder, labels })).map(({ name }) => name);
  if (names.length === 0) throw new Error(['No project matches.', ...notes].join(' '));
  return { names, notes };
}

async function untilWatched(added: Project[]): Promise<ProjectView[]> {
  const ids = new Set(added.map(({ id }) => id));
  for (let told = 0; ; await sleep(POLL_MS)) {
    const projects = (await getAll<ProjectView>('/projects')).filter(({ id }) => ids.has(id));
    const done = projects.filter(({ watching }) => !watching.isBusy).length;
    if (done === projects.length) return projects;
    if (done > told) process.stderr.write(`Read ${done} of ${projects.length} projects.\n`);
    told = done;
  }
}

const troublesOf = ({ name, watching, lastScan }: ProjectView): Refused[] => [
  ...(lastScan && lastScan.status !== 'complete' ? lastScan.failures.slice(0, 1) : []).map(({ message }) => ({
    name,
    message: `Not all of it could be read. ${message}`,
  })),
  ...watching.refused.map(({ message }) => ({ name, message })),
];
