import { describe, expect, it } from 'vitest';
import { sumOf, type Sample } from '@/lib/model/traffic';
import { minuteOf, randomFrom, simulate } from '@/test/canary-simulation';
import { compareServices } from './compare';
import { evidenceOf, isRarerThan, type Rate } from './evidence';

function minute(requests: number, errors = 0, ms = 80, more: Partial<Sample> = {}): Sample {
  const index = Math.floor(Math.log(ms) / Math.log(1.4));
  const latency = requests > 0 ? [{ from: 1.4 ** index, to: 1.4 ** (index + 1), count: requests }] : [];
  return { ...sumOf([]), requests, errors, latency, ...more };
}
const times = (count: number, sample: Sample): Sample[] => Array<Sample>(count).fill(sample);
const verdictOf = (old: Sample[], next: Sample[]): string => compareServices(old, next).verdict;

describe('compareServices', () => {
  it('says what it counted', () => {
    const old = times(10, minute(5700, 6));
    expect(compareServices(old, times(10, minute(300, 30)))).toEqual({
      verdict: 'worse',
      measure: 'errors',
      detail: 'In 1 minute, the new service failed 30 of 300 requests (10%), against 0.11% for the old one.',
    });
    expect(compareServices(old, times(10, minute(300, 0, 400)))).toMatchObject({
      verdict: 'worse',
      measure: 'latency',
      detail: expect.stringMatching(/took over \d+ ms for 300 of 300 .* median was 366 ms, against 95 ms\.$/),
    });
    expect(compareServices(old, times(10, minute(300)))).toEqual({
      verdict: 'fine',
      detail:
        'In 10 minutes, the new service failed 0 of 3,000 requests (0%), against 0.11% for the old one. Its median was 95 ms, against 95 ms.',
    });
  });

  it.each<[string, Sample[], Sample[]]>([
    ['no minutes', [], []],
    ['no requests', times(60, minute(6000)), times(60, minute(0))],
    ['a service that Monitoring does not list', times(60, minute(6000)), []],
    ['few requests', times(10, minute(6000)), times(10, minute(20))],
    ['no requests to the old service', times(60, minute(0)), times(60, minute(6000))],
    ['few requests to the old service', times(10, minute(2)), times(10, minute(6000))],
    ['different minutes', [minute(9000), minute(0)], [minute(0), minute(9000)]],
    ['no latency', times(60, minute(6000)), times(60, minute(6000, 0, 80, { latency: [] }))],
    ['both failing everything', times(60, minute(6000, 6000)), times(60, minute(6000, 6000))],
    ['an outage that could hide more errors', times(5, minute(5700, 1710)), times(5, minute(300, 96))],
  ])('neither passes nor aborts with %s', (_, old, next) => {
    expect(verdictOf(old, next)).toBe('too-little');
  });

  it('aborts a service that fails nearly everything, with nothing to compare it with', () => {
    for (const old of [[], times(2, minute(1))])
      expect(compareServices(old, times(2, minute(20, 19)))).toMatchObject({ verdict: 'worse' });
    expect(verdictOf([], [minute(2, 2)])).toBe('too-little');
  });

  it('aborts a service that answers 404, or not at all', () => {
    for (const more of [{ refused: 150 }, { unanswered: 150 }])
      expect(
        compareServices([minute(5700, 0, 80, { refused: 57 })], [minute(300, 0, 80, more)]),
      ).toMatchObject({
        verdict: 'worse',
        detail: expect.stringContaining('a 4xx or no answer to 150 of 300'),
      });
  });

  it('lets a trivial difference pass at any volume', () => {
    const many = 100_000_000;
    for (const [old, next] of [
      [minute(many, many * 0.01), minute(many, many * 0.013)],
      [minute(many, 0), minute(many, many * 0.0004)],
      [minute(many, 0, 78), minute(many, 0, 108)],
      [minute(many, 0, 2), minute(many, 0, 9)],
    ])
      expect(verdictOf(times(30, old), times(30, next))).toBe('fine');
  });

  it('is not fooled when the share grows during an outage of both', () => {
    const old = [...times(20, minute(5940, 6)), ...times(3, minute(3000, 900, 900))];
    const next = [...times(20, minute(60)), ...times(3, minute(3000, 900, 900))];
    expect(sumOf(next).errors / sumOf(next).requests).toBeGreaterThan(0.25);
    expect(verdictOf(old, next)).not.toBe('worse');
  });

  it('sees a service go bad after a good hour, or after an outage, and counts from then', () => {
    for (const [old, next] of [
      [times(60, minute(5700, 6)), times(60, minute(300))],
      [times(5, minute(5700, 1710)), times(5, minute(300, 90))],
    ]) {
      const later = compareServices(
        [...old, ...times(5, minute(5700, 6))],
        [...next, ...times(5, minute(300, 6))],
      );
      expect(later).toMatchObject({ verdict: 'worse', detail: expect.stringContaining('(2%)') });
    }
  });

  it('holds back a pass while the last minute looks bad', () => {
    const old = times(31, minute(5700, 6));
    expect(compareServices(old, [...times(30, minute(300)), minute(300, 8)])).toMatchObject({
      verdict: 'too-little',
      detail: expect.stringContaining('may still be random'),
    });
  });

  it('keeps a verdict of worse, so a missed look changes nothing', () => {
    const [old, next] = [times(40, minute(5700, 6)), [minute(300, 30), ...times(39, minute(300))]];
    expect(compareServices(old, next)).toEqual(compareServices(old.slice(0, 1), next.slice(0, 1)));
  });
});

it('keeps to its chance of a false alarm at the very margin, with rates and shares that move', () => {
  const margin = { times: 1.5, plus: 0.01 };
  const alarms = Array.from({ length: 100 }, (_, seed) => {
    const random = randomFrom(seed);
    const draw = (requests: number, errorRate: number): Rate => {
      const sample = minuteOf(random, { requests, errorRate, medianMs: 80 });
      return { count: sample.errors, of: sample.requests };
    };
    const minutes = Array.from({ length: 20 }, (): [Rate, Rate] => {
      const [share, rate] = [random(), 0.2 * random() ** 3];
      return [draw(500 * share, margin.times * rate + margin.plus), draw(500 * (1 - share), rate)];
    });
    return evidenceOf(minutes, margin).some((evidence) => isRarerThan(evidence, 0.1));
  });
  expect(alarms.filter(Boolean).length).toBeLessThanOrEqual(10);
});

it('meets the benchmark’s targets in a few of its runs', () => {
  expect(simulate({ outage: true }, 10, 20)).toMatchObject({ aborted: 0, abortedByThreshold: 100 });
  expect(simulate({}, 10, 20).passed).toBeGreaterThanOrEqual(80);
  expect(simulate({ errorRate: 0.02 }, 3, 40).aborted).toBeGreaterThanOrEqual(90);
  expect(simulate({ errorRate: 0.008 }, 15, 20).aborted).toBeGreaterThanOrEqual(90);
  expect(simulate({ slower: 2 }, 5, 40).aborted).toBeGreaterThanOrEqual(95);
  expect(simulate({ share: 0 }, 5, 5)).toMatchObject({ aborted: 0, passed: 0 });
});
