import { groupBy } from '@/lib/model/group-by';
import { dayFrom, momentsOf, timeInWords } from '@/lib/model/time-zone';
import { capitalised } from '@/lib/model/words';
import { WEEKDAYS, type ChangeWindow, type Weekday, type WeeklyWindow } from '@/lib/records/windows';

/** Why no apply may start at some moment. */
export type Closure = {
  kind: ChangeWindow['kind'];
  /** A sentence. */
  reason: string;
  /** When an apply can next start, after every freeze and window. Absent where no such time is known. */
  until?: Date;
  timeZone: string;
};

/** A project's windows and those for all projects may never overlap. Two weeks of daily openings show that. */
const MOST_OPENINGS = 30;

/** The first moment from `time` on at which it is open. */
function nextOpen({ days, opens, closes, timeZone }: WeeklyWindow, time: Date): Date {
  // Yesterday's window may still be open. Each week has one, unless a clock change skips all of it.
  for (let ahead = -1; ; ahead++) {
    const { day, weekday } = dayFrom(time, timeZone, ahead);
    if (!days.includes(WEEKDAYS[weekday - 1])) continue;
    const lastDay = closes > opens ? day : dayFrom(time, timeZone, ahead + 1).day;
    const [[start], [end]] = [
      momentsOf(`${day}T${opens}`, timeZone),
      momentsOf(`${lastDay}T${closes}`, timeZone),
    ];
    if (end > time && end > start) return start > time ? start : time;
  }
}

/** "Mon to Fri", "Sat, Sun", "every day" */
function daysInWords(days: Weekday[]): string {
  const names = WEEKDAYS.filter((day) => days.includes(day));
  if (names.length === WEEKDAYS.length) return 'every day';
  const isRun = names.length > 2 && WEEKDAYS.join().includes(names.join());
  return (isRun ? [names[0], names.at(-1)!] : names).map(capitalised).join(isRun ? ' to ' : ', ');
}

export function hoursInWords({ days, opens, closes, timeZone }: WeeklyWindow): string {
  const overnight = closes > opens ? '' : ' the next day';
  const isAllDay = opens === '00:00' && closes === opens;
  return `${daysInWords(days)}, ${isAllDay ? 'all day' : `${opens} to ${closes}${overnight}`}, ${timeZone}`;
}

/** One thing that is in the way, with its own end. A project's windows cannot widen those for all projects. */
function obstacleAt(windows: ChangeWindow[], time: Date): Closure | undefined {
  for (const one of windows)
    if (one.kind === 'freeze' && one.startsAt <= time && !(one.endsAt && one.endsAt <= time)) {
      const reason = `Changes are frozen: ${one.name.replace(/(?<![.!?])$/, '.')}`;
      return { kind: 'freeze', reason, until: one.endsAt ?? undefined, timeZone: one.timeZone };
    }
  const weekly = windows.filter((one) => one.kind === 'weekly');
  for (const alike of groupBy(weekly, ({ projectId }) => projectId).values()) {
    const [{ window, until }] = alike
      .map((one) => ({ window: one, until: nextOpen(one, time) }))
      .sort((a, b) => a.until.getTime() - b.until.getTime());
    if (until <= time) continue;
    const reason = `Changes are applied only in a window, such as “${window.name}” (${hoursInWords(window)}).`;
    return { kind: 'weekly', reason, until, timeZone: window.timeZone };
  }
  return undefined;
}

/** `windows` are all that cover one project. */
export function closureAt(windows: ChangeWindow[], time: Date): Closure | undefined {
  const first = obstacleAt(windows, time);
  let openings = 0;
  for (let last = first; first && last?.until && openings < MOST_OPENINGS;) {
    const next = obstacleAt(windows, last.until);
    if (!next) return { ...first, until: last.until };
    if (next.kind === 'weekly') openings++;
    last = next;
  }
  return first && { ...first, until: undefined };
}

/** Its reason, and until when. */
export function closureInWords({ reason, until, timeZone }: Closure): string {
  const end = until
    ? `Applies can start again on ${timeInWords(until, timeZone)}.`
    : 'No apply can start until an administrator changes that.';
  return `${reason} ${end}`;
}
