import { countOf } from './words';

/** ISO 8601, in UTC. */
export type Time = string;

export const MINUTE_MS = 60_000;
export const HOUR_MS = 3_600_000;
export const DAY_MS = 86_400_000;

const UNITS = [
  ['day', 86_400],
  ['hour', 3_600],
  ['minute', 60],
] as const;

/** "4 days", "30 minutes", "18 seconds". It rounds up, so that time left is never understated. */
export function durationInWords(seconds: number): string {
  const [unit, size] = UNITS.find(([, size]) => seconds >= 2 * size || seconds === size) ?? ['second', 1];
  return countOf(Math.ceil(seconds / size), unit);
}

/** A moment as a sentence shows it where the reader's zone is unknown. */
export const inUtc = (time: Date): string => `${time.toISOString().slice(0, 19).replace('T', ' ')} UTC`;
