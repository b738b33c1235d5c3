import { sumOf, type Sample } from '@/lib/model/traffic';
import { countOf } from '@/lib/model/words';
import type { Comparison, Period } from './compare';
import { evidenceOf, isRarerThan, isWithin, type Margin, type Rate } from './evidence';
import { failedOf, figure, percentOf, requestsIn, totalOf, unservedOf } from './measures';
import { COLLAPSE } from './volume';

type Measure = { rateOf: (sample: Sample) => Rate; margin: Margin; did: string };

// Much else differs between two periods, so these margins are far wider than a canary's.
const FAILED: Measure = { rateOf: failedOf, margin: { times: 2, plus: 0.01 }, did: 'failed' };
const UNSERVED: Measure = {
  rateOf: unservedOf,
  margin: { times: 2, plus: 0.1 },
  did: 'got a 4xx or no answer',
};

const FALSE_ALARM = 0.001;
const RULED_OUT = { least: 0.02, most: 0.1, chance: 0.05 };

/**
 * Compares errors after a change with those before it. Each minute after is set against the average minute before,
 * so `before` must not be the shorter.
 */
export function compareWithBefore(
  before: Sample[],
  after: Sample[],
  { since = 'the change', refusalsAreMeant }: Period = {},
): Comparison {
  const tooLittle = (detail: string): Comparison => ({ verdict: 'too-little', detail });
  const [earlier, later] = [sumOf(before), sumOf(after)];
  const [first, second] = [before, after].map(({ length }) => countOf(length, 'minute'));
  if (after.length === 0) return tooLittle(`Monitoring has no figures for the time after ${since} yet.`);
  const usual = earlier.requests / (before.length || 1);
  if (later.requests === 0)
    return tooLittle(
      `There were no requests in ${second} after ${since}, against ${figure(earlier.requests)} in ${first} before.`,
    );
  const counted = `In ${second} after ${since}, ${requestsIn(failedOf(later))} failed`;
  if (usual === 0) return tooLittle(`${counted}. There were no requests before it to compare with.`);

  const pairsOf = ({ rateOf }: Measure): [Rate, Rate][] =>
    after.map((sample) => [rateOf(sample), { count: rateOf(earlier).count / before.length, of: usual }]);
  for (const measure of refusalsAreMeant ? [FAILED] : [FAILED, UNSERVED]) {
    const rise = lastingRise(pairsOf(measure), measure.margin);
    if (!rise) continue;
    const detail = `In ${countOf(rise.length, 'minute')} after ${since}, ${requestsIn(totalOf(rise))} ${measure.did}, against ${percentOf(measure.rateOf(earlier))} in ${first} before.`;
    return { verdict: 'worse', measure: 'errors', detail };
  }

  const figures = `${counted}, against ${percentOf(failedOf(earlier))} in ${first} before.`;
  const now = later.requests / after.length;
  if (now < COLLAPSE * usual)
    return tooLittle(`${figures} But requests fell from ${figure(usual)} to ${figure(now)} a minute.`);
  if (2 * later.errors >= later.requests) return tooLittle(`${figures} Most requests fail.`);
  const tolerance = Math.min(RULED_OUT.most, RULED_OUT.least + earlier.errors / earlier.requests);
  // The test weighs the best stretch most, and the figures that are shown must bear it out too.
  const excess = later.errors / later.requests - earlier.errors / earlier.requests;
  return excess < tolerance && isWithin(pairsOf(FAILED), tolerance, RULED_OUT.chance)
    ? { verdict: 'fine', detail: figures }
    : tooLittle(`${figures} That does not rule out a rise.`);
}

/** The minutes of the first rise that is beyond chance. One bad minute, as while a change spreads, is not one. */
function lastingRise(pairs: [Rate, Rate][], margin: Margin): Rate[] | undefined {
  const isHigh = pairs.map(
    ([{ count, of }, usual]) => count > of * ((margin.times * usual.count) / usual.of + margin.plus),
  );
  const evidence = evidenceOf(pairs, margin);
  const last = evidence.findIndex(
    (one, minute) => isHigh[minute] && isHigh[minute - 1] && isRarerThan(one, FALSE_ALARM),
  );
  if (last < 0) return undefined;
  return pairs.slice(Math.min(evidence[last].since, last - 1), last + 1).map(([rate]) => rate);
}
