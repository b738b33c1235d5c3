import { wordsOf } from '@/lib/model/words';
import type { FreezeView, WeeklyWindowView, WindowsView } from '@/lib/services/views/windows';
import type { Outcome } from '../../outcome';
import { table } from '../../words';
import { nextStep, type Change } from './changes';
import { findProject, get, namedChange, projectIdOf, send } from './client';

type Scope = { project?: string; allProjects?: boolean };

export async function unschedule(given: string): Promise<Outcome> {
  const change = await send<Change>('POST', `${namedChange(given).path}/unschedule`);
  return { json: change, lines: () => [`“${change.title}” is not scheduled. ${nextStep(change)}`] };
}

const linesOf = (all: (FreezeView | WeeklyWindowView)[]): string[] =>
  table(all, {
    ID: (one) => one.id,
    KIND: (one) => ('reason' in one ? 'freeze' : 'window'),
    PROJECT: (one) => one.project?.name ?? 'all',
    NAME: (one) => ('reason' in one ? one.reason : one.name),
    WHEN: (one) => one.when,
  });

export async function listWindows({ project }: Scope): Promise<Outcome> {
  const json = await get<WindowsView>('/windows', { projectId: await projectIdOf(project) });
  const all = [...json.freezes, ...json.windows];
  return {
    json,
    lines: () => [
      ...(all.length > 0 ? linesOf(all) : ['No freezes and no windows.']),
      ...json.closed.map(
        ({ projects, message }) => `${projects.map(({ name }) => name).join(', ')}: ${message}`,
      ),
    ],
    isFinding: json.closed.length > 0,
  };
}

export const freeze = (
  reason: string,
  { from, until, timeZone, ...scope }: Scope & { from?: string; until?: string; timeZone?: string },
): Promise<Outcome> => add('freezes', scope, { reason, startsAt: from, endsAt: until, timeZone });

export const addWindow = (
  name: string,
  {
    days,
    opens,
    closes,
    timeZone,
    ...scope
  }: Scope & Record<'days' | 'opens' | 'closes' | 'timeZone', string>,
): Promise<Outcome> =>
  add('windows', scope, { name, days: wordsOf(days.toLowerCase()), opens, closes, timeZone });

async function add(
  list: 'freezes' | 'windows',
  { project, allProjects }: Scope,
  body: object,
): Promise<Outcome> {
  if (project && allProjects) throw new Error('Give --project or --all-projects, and not both.');
  const scope = allProjects ? '' : `/projects/${(await findProject(project)).id}`;
  const { id } = await send<{ id: string }>('POST', `${scope}/${list}`, body);
  return showOne(list, id);
}

async function showOne(list: 'freezes' | 'windows', id: string): Promise<Outcome> {
  const found = (await get<WindowsView>('/windows'))[list].filter((one) => one.id === id);
  return { json: found[0] ?? { id }, lines: () => linesOf(found) };
}

function checked(id: string): string {
  if (!/^[\w-]+$/.test(id)) throw new Error(`${id} is not an id. "plumbline windows" lists them.`);
  return id;
}

export async function editFreeze(
  id: string,
  { reason, from, until, timeZone }: Partial<Record<'reason' | 'from' | 'until' | 'timeZone', string>>,
): Promise<Outcome> {
  if ([reason, from, until, timeZone].every((value) => value === undefined))
    throw new Error('Say what to change: --reason, --from, --until or --time-zone.');
  await send('PATCH', `/freezes/${checked(id)}`, { reason, startsAt: from, endsAt: until, timeZone });
  return showOne('freezes', id);
}

export async function editWindow(
  id: string,
  {
    name,
    days,
    opens,
    closes,
    timeZone,
  }: Partial<Record<'name' | 'days' | 'opens' | 'closes' | 'timeZone', string>>,
): Promise<Outcome> {
  const body = {
    name,
    days: days === undefined ? days : wordsOf(days.toLowerCase()),
    opens,
    closes,
    timeZone,
  };
  if (Object.values(body).every((value) => value === undefined))
    throw new Error('Say what to change: --name, --days, --opens, --closes or --time-zone.');
  await send('PATCH', `/windows/${checked(id)}`, body);
  return showOne('windows', id);
}

export async function lift(id: string): Promise<Outcome> {
  await send('DELETE', `/windows/${checked(id)}`);
  return {
    json: { id },
    lines: () => ['It has been removed. "plumbline windows" lists the remaining freezes and windows.'],
  };
}
