import type { z } from 'zod';
import type { Export, ImportedDraft, ImportPreview } from '@/lib/api/routes/exchange';
import type { Pushed } from '@/lib/api/routes/projects';
import { noteText } from '@/lib/formats/format';
import type { LoadBalancerDocument } from '@/lib/model/document';
import type { JsonObject } from '@/lib/model/json';
import { isError } from '@/lib/model/problem';
import { unknownValuesOf, type UnknownValue } from '@/lib/model/unknown';
import { countOf } from '@/lib/model/words';
import type { Outcome } from '../../outcome';
import { importFiles } from '../../read-file';
import { problemLines } from '../../words';
import { findLoadBalancer, findProject, get, send, type Project } from './client';

type Preview = z.output<typeof ImportPreview>;
export type Candidate = Preview['candidates'][number];

export interface SourceOptions {
  project?: string;
  name?: string;
}

interface Previewed {
  project: Project;
  source: { document: LoadBalancerDocument | JsonObject; unknown: UnknownValue[] };
  preview: Preview;
  warnings: string[];
}

/** Files are converted here, so the rest of a Terraform state never leaves this machine. */
export async function previewFiles(files: string[], options: SourceOptions): Promise<Previewed> {
  const project = await findProject(options.project);
  const { format, notCarried, ...read } = await importFiles(files, { project: project.name });
  const source = { document: read.matcher ?? read.document, unknown: unknownValuesOf(read.unknown) };
  const found = await send<Preview>('POST', `/projects/${project.id}/imports/preview`, source);
  const named = found.candidates.filter(({ name }) => !options.name || name === options.name);
  // Beside a load balancer, a policy or a certificate map is only what it refers to.
  const loadBalancers = named.filter(({ kind }) => kind === 'load-balancer');
  const candidates = loadBalancers.length > 0 ? loadBalancers : named;
  if (found.candidates.length === 0) throw new Error('These files contain no load balancer.');
  if (candidates.length === 0)
    throw new Error(
      `These files contain no load balancer named ${options.name}, only ${namesOf(found.candidates)}.`,
    );
  const warnings = [
    ...(found.movedFrom
      ? [`The links name the project ${found.movedFrom}, and are moved to ${project.name}.`]
      : []),
    ...notCarried.map(noteText),
    ...named
      .filter((one) => !candidates.includes(one))
      .map(({ key }) => `${key}: This is left out. To import it, choose it with --name or give it alone.`),
    ...found.leftOut.map(({ resource, reason }) => `${resource}: ${reason}`),
  ];
  return { project, source, preview: { ...found, format, candidates, notCarried }, warnings };
}

export const namesOf = (candidates: Candidate[]): string => candidates.map(({ name }) => name).join(', ');

export const openDraft = (
  { project, source }: Previewed,
  { key }: Candidate,
): Promise<z.output<typeof ImportedDraft>> =>
  send('POST', `/projects/${project.id}/imports`, { ...source, key });

export async function importLoadBalancers(
  files: string[],
  options: SourceOptions & { preview?: boolean },
): Promise<Outcome> {
  const previewed = await previewFiles(files, options);
  const { preview, warnings } = previewed;
  const candidates: (Candidate & { draft?: { id: string; url: string } })[] = [];
  for (const candidate of preview.candidates) {
    const draft =
      options.preview || !candidate.mayDraft.allowed ? undefined : await openDraft(previewed, candidate);
    candidates.push({ ...candidate, draft: draft && { id: draft.id, url: draft.url } });
  }
  const refusals = candidates.flatMap(({ name, mayDraft }) =>
    mayDraft.allowed ? [] : `${name} cannot be imported. ${mayDraft.reason}`,
  );
  return {
    json: { ...preview, candidates },
    lines: () =>
      candidates.flatMap((one) => [
        headingOf(one),
        ...one.problems.flatMap(problemLines),
        ...(one.draft ? [`  Draft: ${one.draft.url}`] : []),
      ]),
    warnings: options.preview ? [...warnings, ...refusals] : warnings,
    failures: options.preview ? [] : refusals,
    isFinding: candidates.some(({ problems }) => problems.some(isError)),
  };
}

function headingOf({ name, resources, standing, differences }: Candidate): string {
  const against =
    differences === undefined ? '' : `, ${countOf(differences, 'difference')} from its desired state`;
  return `${name}: ${countOf(resources.length, 'resource')}, ${standing}${against}`;
}

interface ExportOptions {
  project?: string;
  to: string;
  source: string;
  importBlocks?: boolean;
  absent?: boolean;
}

export async function exportLoadBalancer(
  name: string,
  { project, to, source, importBlocks, absent }: ExportOptions,
): Promise<Outcome> {
  const { id } = await findLoadBalancer(name, project);
  const query = { target: to, source, importBlocks, state: absent ? 'absent' : undefined };
  const exported = await get<z.output<typeof Export>>(`/load-balancers/${id}/export`, query);
  return {
    json: exported,
    lines: () => [exported.text.replace(/\n$/, '')],
    warnings: exported.warnings.map(noteText),
  };
}

/** The state is converted here, so what is not a load balancer's never leaves this machine. */
export async function pushState(file: string, options: { project?: string }): Promise<Outcome> {
  const project = await findProject(options.project);
  const { document, notCarried } = await importFiles([file], { project: project.name });
  const unknown = notCarried.find(({ doubt }) => doubt);
  if (unknown)
    throw new Error(`${noteText(unknown)} It would show as drift. Push the state after the apply.`);
  const pushed = await send<z.output<typeof Pushed>>('PUT', `/projects/${project.id}/desired-state`, {
    document,
  });
  return {
    json: { ...pushed, notCarried },
    lines: () =>
      pushed.loadBalancers.map(
        ({ name, revision, differences }) =>
          `${name}: revision ${revision}, ${countOf(differences, 'difference')} from what is live`,
      ),
    warnings: [
      ...notCarried.map(noteText),
      ...pushed.unused.map((link) => `${link} belongs to no watched load balancer.`),
    ],
  };
}
