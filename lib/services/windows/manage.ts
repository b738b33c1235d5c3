import { z } from 'zod';
import { hoursInWords } from '@/lib/change/windows';
import { exclusively } from '@/lib/db/client';
import { type ProjectRow } from '@/lib/db/projects';
import {
  deleteEndedFreezes,
  deleteWindow,
  findWindow,
  findWindows,
  insertWindow,
  updateWindow,
  type WindowRow,
} from '@/lib/db/windows';
import { onClock, timeInWords } from '@/lib/model/time-zone';
import type { User } from '@/lib/records/accounts';
import { WEEKDAYS, type ChangeWindow, type Freeze, type WeeklyWindow } from '@/lib/records/windows';
import { idsOf, projectRef } from '../access';
import { audit } from '../audit';
import { demandUnchanged, versionOf, versionSchema } from '../edit-version';
import { readInput, text } from '../input';
import { Refusal } from '../refusal';
import { mayManage, nameOfScope, reachManaged, reachScope, scopesOf } from '../scope';
import type { WindowsView } from '../views/windows';
import { closedAmong } from './freeze';
import { readTime, shownIn, timeZoneSchema } from './times';

const MOST = 50;
const NOUNS = { freeze: 'freeze', weekly: 'window' };
const A_TIME = 'A day and a time in `timeZone`, such as 2026-01-31T22:00, or with an offset.';

export const newFreezeSchema = z.strictObject({
  reason: text('The reason', 200).min(
    1,
    'Give the reason for the freeze. It is shown to everybody whom it blocks.',
  ),
  startsAt: text('The start', 40).optional().describe(`${A_TIME} The default is now.`),
  endsAt: text('The end', 40)
    .optional()
    .describe(`${A_TIME} If it is left out, the freeze lasts until it is lifted.`),
  timeZone: timeZoneSchema.optional(),
});

export const freezeEditSchema = newFreezeSchema.partial().extend({
  version: versionSchema,
  startsAt: text('The start', 40).optional().describe(`${A_TIME} With empty text, it starts now.`),
  endsAt: text('The end', 40).optional().describe(`${A_TIME} With empty text, it lasts until it is lifted.`),
});

const clock = (label: string) =>
  z.iso.time({ precision: -1, error: `${label} must be a time from 00:00 to 23:59.` });

export const newWindowSchema = z.strictObject({
  name: text('The name', 80).min(1, 'Give the window a name.'),
  days: z
    .array(z.enum(WEEKDAYS, `A day must be one of ${WEEKDAYS.join(', ')}.`))
    .min(1, 'Choose at least one day on which it opens.'),
  opens: clock('The opening time'),
  closes: clock('The closing time').describe('If it is not later than `opens`, it is on the next day.'),
  timeZone: timeZoneSchema,
});

export const windowEditSchema = newWindowSchema.partial().extend({ version: versionSchema });

/** Those that cover the user's projects, or one of them, and which of those projects are closed now. */
export async function listWindows(user: User, projectId?: string): Promise<WindowsView> {
  const [projects, seesThoseForAll] = await scopesOf(user, projectId);
  const rows = (await findWindows(idsOf(projects))).filter((row) => row.projectId || seesThoseForAll);
  const view: WindowsView = { freezes: [], windows: [], closed: closedAmong(projects, rows) };
  for (const row of rows) {
    const { id, name, timeZone, createdByName } = row;
    const project = projects.find((one) => one.id === row.projectId);
    const common = {
      id,
      project: project && projectRef(project),
      timeZone,
      when: whenOf(row),
      createdByName,
      version: windowVersion(row),
      mayManage: mayManage(user, project),
    };
    if (row.kind === 'weekly')
      view.windows.push({ ...common, name, days: row.days, opens: row.opens, closes: row.closes });
    else
      view.freezes.push({
        ...common,
        reason: name,
        startsAt: row.startsAt.toISOString(),
        endsAt: row.endsAt?.toISOString(),
        isInForce: row.startsAt <= new Date(),
      });
  }
  return view;
}

/** With no project, it covers them all. */
export const addFreeze = (user: User, projectId: string | null, input: unknown): Promise<{ id: string }> =>
  add(user, projectId, () => {
    const { reason: name, ...typed } = readInput(newFreezeSchema, input);
    const fromNow = { startsAt: new Date(), endsAt: null, timeZone: 'UTC' };
    return { kind: 'freeze', projectId, name, ...readPeriod(typed, fromNow) };
  });

type Period = Pick<Freeze, 'startsAt' | 'endsAt' | 'timeZone'>;

/** What is left out stays as it is in `before`. */
function readPeriod(typed: Partial<Record<keyof Period, string>>, before: Period): Period {
  const read = (label: string, text: string | undefined, old: Date | null): Date | null => {
    // A form sends back what it showed, which lacks the seconds and may be a time that happens twice.
    const isSame = old && typed.timeZone === before.timeZone && text === onClock(old, before.timeZone);
    if (text === undefined || isSame) return old;
    return text ? readTime(label, text, typed.timeZone) : null;
  };
  const startsAt = read('The start', typed.startsAt, before.startsAt) ?? new Date();
  const endsAt = read('The end', typed.endsAt, before.endsAt);
  if (endsAt && endsAt <= new Date()) throw new Refusal('invalid', 'The end has passed. Choose a later one.');
  if (endsAt && endsAt <= startsAt) throw new Refusal('invalid', 'The end must be later than the start.');
  return { startsAt, endsAt, timeZone: shownIn(typed.timeZone ?? before.timeZone) };
}

export const editFreeze = (user: User, id: string, input: unknown): Promise<void> =>
  edit<Freeze>(user, 'freeze', id, (before) => {
    const { reason = before.name, version, ...typed } = readInput(freezeEditSchema, input);
    return [
      { kind: 'freeze', projectId: before.projectId, name: reason, ...readPeriod(typed, before) },
      version,
    ];
  });

export const addWindow = (user: User, projectId: string | null, input: unknown): Promise<{ id: string }> =>
  add(user, projectId, () => weekly(projectId, readInput(newWindowSchema, input)));

export const editWindow = (user: User, id: string, input: unknown): Promise<void> =>
  edit<WeeklyWindow>(user, 'weekly', id, (before) => {
    const { version, ...given } = readInput(windowEditSchema, input);
    return [weekly(before.projectId, { ...before, ...given }), version];
  });

const weekly = (
  projectId: string | null,
  { name, days, opens, closes, timeZone }: z.output<typeof newWindowSchema>,
): WeeklyWindow => ({
  kind: 'weekly',
  projectId,
  name,
  days: WEEKDAYS.filter((day) => days.includes(day)),
  opens,
  closes,
  timeZone: shownIn(timeZone),
});

function windowVersion(one: ChangeWindow): string {
  const times = one.kind === 'weekly' ? [one.days, one.opens, one.closes] : [one.startsAt, one.endsAt];
  return versionOf([one.name, one.timeZone, times]);
}

/** In place, so that there is no moment at which its projects are open. */
async function edit<One extends ChangeWindow>(
  user: User,
  kind: One['kind'],
  id: string,
  read: (before: One) => [after: One, version?: string],
): Promise<void> {
  const noun = NOUNS[kind];
  const [{ projectId }, project] = await reachManaged(user, noun, findWindow, id);
  await inScope(projectId, async () => {
    const all = await windowsOf(projectId);
    const before = all.find((one): one is WindowRow & One => one.id === id && one.kind === kind);
    if (!before)
      throw new Refusal('not-found', `There is no such ${noun}. It may have ended, or been removed.`);
    const [after, version] = read(before);
    if (windowVersion(after) === windowVersion(before)) return;
    demandUnchanged(
      version,
      windowVersion(before),
      `${before.createdByName} changed this ${noun} since you looked. ${nowInWords(before)}`,
    );
    demandNoTwin(
      after,
      all.filter((other) => other !== before),
    );
    await updateWindow(id, { ...after, createdByName: user.name });
    await audit(user, `${noun}.edit`, `Changed ${inWords(before, project)}. ${nowInWords(after)}`, before);
  });
}

/** A project's own lock, so that an apply that starts at this moment is before the freeze or sees it. */
const inScope = <Result>(projectId: string | null, work: () => Promise<Result>): Promise<Result> =>
  exclusively(projectId ?? 'windows for all', work);

const windowsOf = async (projectId: string | null): Promise<WindowRow[]> =>
  (await findWindows(projectId ? [projectId] : [])).filter((one) => one.projectId === projectId);

/** Lifting one of two that look the same would seem to do nothing. */
function demandNoTwin(window: ChangeWindow, others: ChangeWindow[]): void {
  if (others.some((other) => inWords(other) === inWords(window)))
    throw new Refusal('conflict', `That ${NOUNS[window.kind]} is set already.`);
}

async function add(user: User, projectId: string | null, read: () => ChangeWindow): Promise<{ id: string }> {
  const project = await reachScope(user, projectId);
  const window = read();
  return inScope(projectId, async () => {
    await deleteEndedFreezes();
    const others = await windowsOf(projectId);
    if (others.length >= MOST)
      throw new Refusal(
        'conflict',
        `There can be at most ${MOST} freezes and windows for ${nameOfScope(project)}. Remove one first.`,
      );
    demandNoTwin(window, others);
    const row = await insertWindow({ ...window, createdByName: user.name });
    await audit(user, `${NOUNS[row.kind]}.add`, `Added ${inWords(row, project)}.`, row);
    return { id: row.id };
  });
}

/** Lifts a freeze, or removes a weekly window. */
export async function removeWindow(user: User, id: string): Promise<void> {
  const [row, project] = await reachManaged(user, 'freeze or window', findWindow, id);
  await inScope(row.projectId, async () => {
    const [action, verb] = row.kind === 'freeze' ? ['freeze.lift', 'Lifted'] : ['window.remove', 'Removed'];
    if (await deleteWindow(id)) await audit(user, action, `${verb} ${inWords(row, project)}.`, row);
  });
}

function whenOf(window: ChangeWindow): string {
  if (window.kind === 'weekly') return hoursInWords(window);
  const { startsAt, endsAt, timeZone } = window;
  if (!endsAt) return `from ${timeInWords(startsAt, timeZone)} until it is lifted`;
  return `from ${timeInWords(startsAt, timeZone).replace(` ${timeZone}`, '')} to ${timeInWords(endsAt, timeZone)}`;
}

const inWords = (window: ChangeWindow, project?: ProjectRow): string =>
  `the ${NOUNS[window.kind]} “${window.name}” for ${nameOfScope(project)}, ${whenOf(window)}`;

const nowInWords = (window: ChangeWindow): string => `It is now “${window.name}”, ${whenOf(window)}.`;
