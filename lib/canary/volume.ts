import type { Count, Sample } from '@/lib/model/traffic';
import { countOf } from '@/lib/model/words';
import type { Comparison, Period } from './compare';
import { figure } from './measures';

/** A minute with less than this share of the usual traffic has lost it. */
export const COLLAPSE = 0.1;
/** With fewer missing, a silence may be chance. */
const LEAST_MISSED = 30;

/**
 * Traffic that never arrives leaves no error, so a broken listener or certificate shows only here. It gives nothing
 * unless traffic has stopped. Clients that a change refuses may give up, so then only a complete stop counts.
 */
export function stopOfTraffic(
  before: Sample[],
  after: Sample[],
  count: Count,
  { since = 'the change', refusalsAreMeant }: Period = {},
): Comparison | undefined {
  const [earlier, later] = [before, after].map((samples) => samples.map((sample) => sample[count]));
  // The median keeps a burst out of it.
  const usual = earlier.toSorted((a, b) => a - b)[(earlier.length - 1) >> 1];
  const isQuiet = (amount: number): boolean => (refusalsAreMeant ? amount === 0 : amount < COLLAPSE * usual);
  if (!usual || isQuiet(earlier.at(-1)!)) return undefined;
  // It must last until now, and well beyond the pauses that this traffic had before.
  const quiet = later.slice(later.findLastIndex((amount) => !isQuiet(amount)) + 1);
  if (quiet.length < 2 * (1 + earlier.filter(isQuiet).length) || quiet.length * usual < LEAST_MISSED)
    return undefined;
  const total = quiet.reduce((sum, amount) => sum + amount, 0);
  const seen =
    total === 0 ? `no ${count}` : `only ${figure(total)} ${total === 1 ? count.slice(0, -1) : count}`;
  return {
    verdict: 'worse',
    detail: `In ${countOf(quiet.length, 'minute')} after ${since}, Monitoring shows ${seen}. Before the change, there were ${figure(usual)} a minute.`,
  };
}
