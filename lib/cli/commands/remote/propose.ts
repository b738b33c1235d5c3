import { watchLines } from '@/lib/change/watch';
import { HOUR_MS } from '@/lib/model/time';
import { pastedItemsOf } from '@/lib/model/words';
import type { Outcome } from '../../outcome';
import { problemLines } from '../../words';
import { effectLines, nextStep, type Change } from './changes';
import { findLoadBalancer, get, getAll, projectIdOf, Refused, send } from './client';
import { namesOf, openDraft, previewFiles, type SourceOptions } from './exchange';

interface Notes {
  title?: string;
  description?: string;
  ticket?: string;
}

export async function propose(
  files: string[],
  { title, description, ticket, autoUndo, ...options }: SourceOptions & Notes & { autoUndo?: boolean },
): Promise<Outcome> {
  const previewed = await previewFiles(files, options);
  const {
    preview: { candidates },
    warnings,
  } = previewed;
  if (candidates.length > 1)
    throw new Error(
      `These files contain several load balancers. Choose with --name: ${namesOf(candidates)}.`,
    );
  const [candidate] = candidates;

  const draft = `/drafts/${(await openDraft(previewed, candidate)).id}`;
  try {
    return {
      ...proposed(await send('POST', `${draft}/propose`, { title, description, ticket, autoUndo })),
      warnings,
    };
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    await send('DELETE', draft);
    const { detail, problems, code } = error.details;
    if (code === 'nothing-to-change') return { json: { change: null }, lines: () => [detail], warnings };
    if (!problems?.length) throw error;
    return {
      json: { change: null, problems },
      lines: () => [detail, ...problems.flatMap(problemLines)],
      warnings,
      isFinding: true,
    };
  }
}

export async function revert(
  name: string,
  { project, ...notes }: Notes & { project?: string },
): Promise<Outcome> {
  const { id } = await findLoadBalancer(name, project);
  return proposed(await send('POST', `/load-balancers/${id}/revert`, notes));
}

export async function block(
  name: string,
  addresses: string[],
  { project, hours, note }: { project?: string; hours?: string; note?: string },
): Promise<Outcome> {
  if (hours !== undefined && !/^[1-9]\d{0,3}$/.test(hours))
    throw new Error('--hours must be a whole number, such as 4.');
  const policies = await getAll<{ subject?: { id: string; name: string } }>('/policies', {
    projectId: await projectIdOf(project),
  });
  const found = policies.flatMap(({ subject }) =>
    subject && [subject.id, subject.name].includes(name) ? subject : [],
  );
  if (found.length === 0)
    throw new Error(`Plumbline has no Cloud Armor policy named ${name}. Adopt it first.`);
  if (found.length > 1) throw new Error(`Several policies are named ${name}. Add --project, or give an id.`);
  const until = hours && new Date(Date.now() + Number(hours) * HOUR_MS).toISOString();
  const { id } = await send<{ id: string }>('POST', `/policies/${found[0].id}/changes`, {
    job: 'block',
    addresses: addresses.flatMap(pastedItemsOf),
    until,
    note,
  });
  return proposed(await get(`/changes/${id}`));
}

const proposed = (change: Change): Outcome => ({
  json: { change },
  lines: () => [
    `Proposed “${change.title}”.`,
    ...effectLines(change),
    ...watchLines({ autoUndo: change.autoUndo }),
    nextStep(change),
    change.url,
  ],
});
