import { readMoment, timeZoneNamed } from '@/lib/model/time-zone';
import { text } from '../input';
import { Refusal } from '../refusal';

export const timeZoneSchema = text('The time zone', 64).refine(
  timeZoneNamed,
  'The time zone must be a name such as Europe/Paris, or UTC.',
);

const HAS_OFFSET = /(Z|[+-]\d\d:\d\d)$/;

/** A local time must come with its zone: none is assumed. `label` starts a sentence. */
export function readTime(label: string, typed: string, timeZone: string | undefined): Date {
  const moment = readMoment(typed, timeZone ?? 'UTC');
  if (typeof moment === 'string') throw new Refusal('invalid', `${label} ${moment}`);
  if (!timeZone && !HAS_OFFSET.test(typed))
    throw new Refusal('invalid', `${label} needs a time zone, such as Europe/Paris or UTC.`);
  return moment;
}

/** The zone in which a time is shown afterwards. */
export const shownIn = (timeZone = 'UTC'): string => timeZoneNamed(timeZone)!;
