import { DateTime } from 'luxon';

/** Its usual spelling, or nothing for a name that is no time zone. */
export function timeZoneNamed(name: string): string | undefined {
  try {
    const usual = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone;
    // Intl also turns a name into its older one, as Asia/Kolkata into Asia/Calcutta.
    return usual.toLowerCase() === name.toLowerCase() ? usual : name;
  } catch {
    return undefined;
  }
}

const locale = 'en-GB';

const there = (time: Date, zone: string): DateTime => DateTime.fromJSDate(time, { zone, locale });

/** A moment as clocks there show it, with their offset: `2026-01-31T10:00:00+01:00`. */
export const inTimeZone = (time: Date, timeZone: string): string =>
  there(time, timeZone).toFormat("yyyy-MM-dd'T'HH:mm:ssZZ");

/** The same as a form shows it: `2026-01-31T10:00`. */
export const onClock = (time: Date, timeZone: string): string => inTimeZone(time, timeZone).slice(0, 16);

/** For a sentence: `Sat 31 Jan 2026, 10:00 Europe/Paris`. */
export const timeInWords = (time: Date, timeZone: string): string =>
  `${there(time, timeZone).toFormat('ccc d LLL yyyy, HH:mm')} ${timeZone}`;

/** The day that is `days` after a moment's day there, and its place in the week, where Monday is 1. */
export function dayFrom(time: Date, timeZone: string, days: number): { day: string; weekday: number } {
  const day = DateTime.fromISO(there(time, timeZone).toISODate(), { zone: 'UTC' }).plus({ days });
  return { day: day.toISODate(), weekday: day.weekday };
}

/**
 * When clocks there show `2026-01-31T10:00`, earliest first: twice on the night that they go back. A time that they
 * skip is taken as that much after the jump, so 02:30 becomes 03:30.
 */
export const momentsOf = (local: string, zone: string): Date[] =>
  DateTime.fromISO(local, { zone })
    .getPossibleOffsets()
    .map((moment) => moment.toJSDate());

/** The first moment of a day there. Where clocks change that night, it may not be midnight. */
export const startOfDay = (day: string, timeZone: string): Date => momentsOf(day, timeZone)[0];

const TYPED =
  /^([12]\d{3}-\d\d-\d\d)[T ]((?:[01]\d|2[0-3]):[0-5]\d)(:[0-5]\d(?:\.\d+)?)?(Z|[+-](?:0\d|1[0-4]):[0-5]\d)?$/;

/** The moment that a typed time means, or the end of a sentence that says why it is not clear. An offset always is. */
export function readMoment(typed: string, zone: string): Date | string {
  const [, day, clock, seconds = '', offset = ''] = TYPED.exec(typed) ?? [];
  const text = `${day}T${clock}${seconds}${offset}`;
  if (!day || !DateTime.fromISO(text).isValid) return 'must be a day and a time, such as 2026-01-31 22:00.';
  if (offset) return new Date(text);
  const moments = momentsOf(text, zone);
  if (!inTimeZone(moments[0], zone).startsWith(`${day}T${clock}`))
    return `does not exist in ${zone}: the clocks skip ${clock} on ${day}. Choose another time.`;
  if (moments.length === 1) return moments[0];
  const inUtc = moments.map((moment) => there(moment, 'UTC').toFormat('yyyy-MM-dd HH:mm'));
  return `happens twice in ${zone}: the clocks go back on ${day}. Choose another time, or the zone UTC with ${inUtc.join(' or ')}.`;
}
