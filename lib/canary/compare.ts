import { percentileOf, sumOf, type Sample } from '@/lib/model/traffic';
import { countOf } from '@/lib/model/words';
import { evidenceOf, isRarerThan, isWithin, type Evidence, type Rate } from './evidence';
import {
  BUCKET_GROWTH,
  LIMITS_MS,
  failedOf,
  figure,
  percentOf,
  requestsIn,
  slowOf,
  theRest,
  totalOf,
  unservedOf,
} from './measures';

export type Comparison = {
  verdict: 'worse' | 'fine' | 'too-little';
  measure?: 'errors' | 'latency';
  detail: string;
};

/** A smaller difference is never called worse, at any volume. */
const MARGINS = {
  failed: { times: 1.5, plus: 0.0005 },
  unserved: { times: 2, plus: 0.02 },
  slow: { times: 1, plus: 0.01 },
};

/** The chance, over a stage of any length, that each test calls a service worse that is not. They add up to 1%. */
const FALSE_ALARMS = { failed: 0.005, unserved: 0.001, slow: 0.003, alone: 0.001 };

/** What `fine` rules out, as shares of all requests, and the chance that it does so wrongly. */
const RULED_OUT = { failed: 0.005, mostFailed: 0.02, slow: 0.05, chance: 0.05 };

/** Evidence this many times short of `worse` still holds back a `fine`. */
const SUSPICION = 20;
const RECENT = 3;

/** With fewer requests in a minute, the old service is not a usable baseline. */
const FEW = 10;
const MOST = 0.5;

type Pair = [next: Rate, old: Rate];
type Minute = { old: Sample; next: Sample };
/** `slow` has a list for each limit of latency. */
type Counts = { minutes: Minute[]; failed: Pair[]; unserved: Pair[]; slow: Pair[][] };

type Test = {
  measure: 'errors' | 'latency';
  chance: number;
  evidence: Evidence[];
  /** The figures of those minutes, as the end of a sentence. */
  tell: (from: number, to: number) => string;
};

/**
 * Compares two services over the same minutes, oldest first. It may be asked again after every minute. Once it says
 * `worse`, it says the same whatever minutes follow.
 */
export function compareServices(old: Sample[], next: Sample[]): Comparison {
  const minutes = Array.from({ length: Math.max(old.length, next.length) }, (_, index) => ({
    old: old[index] ?? sumOf([]),
    next: next[index] ?? sumOf([]),
  }));
  const counts = countsOf(minutes);
  const tests = testsOf(counts);
  for (let minute = 0; minute < minutes.length; minute++) {
    const test = strongest(tests, minute, 1);
    if (test) return { verdict: 'worse', measure: test.measure, detail: told(test, minute) };
  }
  // Little is staked on the late minutes of a long stage, so the last few are also judged by themselves.
  return suspicion(tests) ?? suspicion(testsOf(countsOf(minutes.slice(-RECENT)))) ?? reassurance(counts);
}

const countsOf = (minutes: Minute[]): Counts => ({
  minutes,
  failed: minutes.map(({ old, next }) => [failedOf(next), failedOf(old)]),
  unserved: minutes.map(({ old, next }) => [unservedOf(next), unservedOf(old)]),
  slow: LIMITS_MS.map((limit) =>
    minutes.map(({ old, next }) => [slowOf(next, limit * BUCKET_GROWTH), slowOf(old, limit)]),
  ),
});

const testsOf = ({ minutes, failed, unserved, slow }: Counts): Test[] => [
  errorTest(failed, 'failed', 'failed'),
  aloneTest(minutes),
  errorTest(unserved, 'unserved', 'gave a 4xx or no answer to'),
  ...slow.map((pairs, index) => latencyTest(minutes, pairs, LIMITS_MS[index] * BUCKET_GROWTH)),
];

function suspicion(tests: Test[]): Comparison | undefined {
  const last = tests[0].evidence.length - 1;
  const test = strongest(tests, last, SUSPICION);
  return (
    test && {
      verdict: 'too-little',
      measure: test.measure,
      detail: `${told(test, last)} That may still be random variation.`,
    }
  );
}

/** Errors come before latency, and of the limits of latency, the one with the most evidence. */
function strongest(tests: Test[], minute: number, leniency: number): Test | undefined {
  const passed = tests.filter(
    ({ evidence, chance }) => evidence[minute] && isRarerThan(evidence[minute], chance * leniency),
  );
  return (
    passed.find(({ measure }) => measure === 'errors') ??
    passed.sort((a, b) => b.evidence[minute].log - a.evidence[minute].log)[0]
  );
}

function told({ evidence, tell }: Test, minute: number): string {
  const { since } = evidence[minute];
  return `In ${countOf(minute + 1 - since, 'minute')}, ${tell(since, minute + 1)}`;
}

const isShared = ([next, old]: Pair): boolean => next.of > 0 && old.of > 0;

function totalsOf(pairs: Pair[]): Pair {
  const shared = pairs.filter(isShared);
  return [totalOf(shared.map(([next]) => next)), totalOf(shared.map(([, old]) => old))];
}

function errorTest(pairs: Pair[], kind: 'failed' | 'unserved', did: string): Test {
  return {
    measure: 'errors',
    chance: FALSE_ALARMS[kind],
    evidence: evidenceOf(pairs, MARGINS[kind]),
    tell(from, to) {
      const [next, old] = totalsOf(pairs.slice(from, to));
      return `the new service ${did} ${requestsIn(next)}, against ${percentOf(old)} for the old one.`;
    },
  };
}

/** If the old service has almost no requests and no errors, the new one is worse when most of its requests fail. */
function aloneTest(minutes: Minute[]): Test {
  const rates = minutes.map(({ old, next }) =>
    old.requests < FEW && old.errors === 0 ? failedOf(next) : totalOf([]),
  );
  return {
    measure: 'errors',
    chance: FALSE_ALARMS.alone,
    // Failures against successes, which is a bet on each request.
    evidence: evidenceOf(
      rates.map((rate) => [rate, theRest(rate)]),
      { times: MOST / (1 - MOST), plus: 0 },
    ),
    tell: (from, to) =>
      `the new service failed ${requestsIn(totalOf(rates.slice(from, to)))}. The old one had too few to compare.`,
  };
}

function latencyTest(minutes: Minute[], pairs: Pair[], limitMs: number): Test {
  return {
    measure: 'latency',
    chance: FALSE_ALARMS.slow / LIMITS_MS.length,
    evidence: evidenceOf(pairs, MARGINS.slow),
    tell(from, to) {
      const span = minutes.slice(from, to);
      const [next, old] = totalsOf(
        span.map(({ old, next }) => [slowOf(next, limitMs), slowOf(old, limitMs)]),
      );
      return `the new service took over ${figure(limitMs)} ms for ${requestsIn(next)}, against ${percentOf(old)} for the old one. ${mediansOf(span)}`;
    },
  };
}

function mediansOf(minutes: Minute[]): string {
  const [next, old] = (['next', 'old'] as const).map((side) =>
    figure(percentileOf(sumOf(minutes.map((minute) => minute[side])).latency, 50) ?? 0),
  );
  return `Its median was ${next} ms, against ${old} ms.`;
}

/** Where nearly all requests are slow, counting the quick ones says the same with far fewer. */
const isAsQuick = (pairs: Pair[]): boolean =>
  isWithin(pairs, RULED_OUT.slow, RULED_OUT.chance / 2) ||
  isWithin(
    pairs.map(([next, old]) => [theRest(old), theRest(next)]),
    RULED_OUT.slow,
    RULED_OUT.chance / 2,
  );

/** It grows with the old service's usual errors, as the margin does. The median keeps a short outage out of it. */
function toleranceOf(failed: Pair[]): number {
  const rates = failed.filter(isShared).map(([, old]) => old.count / old.of);
  const usual = rates.sort((a, b) => a - b)[(rates.length - 1) >> 1];
  return Math.min(RULED_OUT.mostFailed, RULED_OUT.failed + (MARGINS.failed.times - 1) * usual);
}

/** Nothing shows that it is worse. It is fine only if a regression is ruled out as well. */
function reassurance({ minutes, failed, slow }: Counts): Comparison {
  const tooLittle = (detail: string): Comparison => ({ verdict: 'too-little', detail });
  if (minutes.length === 0) return tooLittle('Monitoring has no figures for these services yet.');
  const all = totalOf(failed.map(([next]) => next));
  const during = `In ${countOf(minutes.length, 'minute')}`;
  if (all.of === 0) return tooLittle(`${during}, the new service got no requests.`);
  const shared = minutes.filter((_, index) => isShared(failed[index]));
  if (shared.length === 0)
    return tooLittle(
      `${during}, the new service failed ${requestsIn(all)}. The old one got no requests in the same minutes, so there is nothing to compare.`,
    );

  const [next, old] = totalsOf(failed);
  const errors = `In ${countOf(shared.length, 'minute')}, the new service failed ${requestsIn(next)}, against ${percentOf(old)} for the old one.`;
  if (next.count >= MOST * next.of) return tooLittle(`${errors} While most requests fail, it cannot pass.`);
  if (!isWithin(failed, toleranceOf(failed), RULED_OUT.chance))
    return tooLittle(`${errors} That is not yet enough to rule out more errors.`);
  if (!slow[0].some(isShared)) return tooLittle(`${errors} Monitoring has no latency to compare.`);
  const figures = `${errors} ${mediansOf(shared)}`;
  return slow.every(isAsQuick)
    ? { verdict: 'fine', detail: figures }
    : tooLittle(`${figures} That is not yet enough to rule out a slowdown.`);
}

/** The time that is set against the time before a change. */
export type Period = {
  since?: 'the change' | 'the undo';
  /** The change is there to refuse requests. */
  refusalsAreMeant?: boolean;
};
