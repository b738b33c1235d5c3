import { describe, expect, it } from 'vitest';
import { judgeMembers } from '@/lib/model/health';
import { sumOf, type Sample } from '@/lib/model/traffic';
import { compareWithBefore } from './before-after';
import { compareHealth, withReading, type Reading } from './health-after';
import { stopOfTraffic } from './volume';

const minutes = (count: number, requests: number, errors = 0, refused = 0): Sample[] =>
  Array<Sample>(count).fill({ ...sumOf([]), requests, errors, refused });
const usual = minutes(15, 6000, 6, 60);

describe('errors after a change', () => {
  it('says what was compared', () => {
    expect(compareWithBefore(usual, [...minutes(5, 6000, 6), ...minutes(4, 6000, 300)])).toEqual({
      verdict: 'worse',
      measure: 'errors',
      detail:
        'In 2 minutes after the change, 600 of 12,000 requests (5%) failed, against 0.1% in 15 minutes before.',
    });
  });

  it.each<[string, Sample[], Sample[], string]>([
    ['the same', usual, usual, 'fine'],
    ['a rise within the margin', usual, minutes(15, 6_000_000, 60_000), 'fine'],
    ['one bad minute', usual, [...minutes(1, 6000, 600), ...minutes(14, 6000, 6)], 'fine'],
    ['one very bad minute', usual, [...minutes(1, 6000, 6000), ...minutes(14, 6000, 6)], 'too-little'],
    ['a flood of 404s', usual, minutes(2, 6000, 6, 3000), 'worse'],
    ['no figures', usual, [], 'too-little'],
    ['no requests after', usual, minutes(15, 0), 'too-little'],
    ['requests that have collapsed', usual, minutes(15, 300), 'too-little'],
    ['no requests before', minutes(15, 0), usual, 'too-little'],
    ['few requests', minutes(15, 3), minutes(15, 3), 'too-little'],
    ['an outage that began before', minutes(15, 6000, 6000), minutes(15, 6000, 6000), 'too-little'],
  ])('judges %s', (_, before, after, verdict) => {
    expect(compareWithBefore(before, after).verdict).toBe(verdict);
  });

  it('does not hold refusals against a change that is meant to refuse', () => {
    expect(compareWithBefore(usual, minutes(15, 6000, 6, 3000), { refusalsAreMeant: true }).verdict).toBe(
      'fine',
    );
  });
});

describe('a stop of traffic after a change', () => {
  it('says what is missing', () => {
    expect(stopOfTraffic(usual, [...minutes(1, 6000), ...minutes(2, 0)], 'requests')).toEqual({
      verdict: 'worse',
      detail:
        'In 2 minutes after the change, Monitoring shows no requests. Before the change, there were 6,000 a minute.',
    });
  });

  const pausing = [...minutes(3, 0), ...minutes(12, 100)];
  it.each<[string, Sample[], Sample[], boolean]>([
    ['a trickle that is left', usual, minutes(2, 20), true],
    ['half as many', usual, minutes(15, 3000), false],
    ['one silent minute', usual, minutes(1, 0), false],
    ['a silence that has ended', usual, [...minutes(3, 0), ...minutes(1, 6000)], false],
    ['a short silence of a quiet site', minutes(15, 3), minutes(5, 0), false],
    ['a long silence of a quiet site', minutes(15, 3), minutes(10, 0), true],
    ['a pause like those before', pausing, minutes(5, 0), false],
    ['a pause far beyond those before', pausing, minutes(8, 0), true],
    ['the end of a burst', [...minutes(12, 100), ...minutes(3, 90_000)], minutes(15, 100), false],
    ['a silence that began before', [...minutes(14, 6000), ...minutes(1, 0)], minutes(15, 0), false],
    ['no requests before', minutes(15, 0), minutes(15, 0), false],
    ['no figures before', [], minutes(15, 0), false],
  ])('judges %s', (_, before, after, isStop) => {
    expect(stopOfTraffic(before, after, 'requests') !== undefined).toBe(isStop);
  });

  it('lets blocked clients give up, but not all clients', () => {
    const verdicts = [20, 0].map(
      (left) => stopOfTraffic(usual, minutes(5, left), 'requests', { refusalsAreMeant: true })?.verdict,
    );
    expect(verdicts).toEqual([undefined, 'worse']);
  });
});

describe('health after a change', () => {
  const of = (healthy: number, total = 8, error?: string): Reading =>
    judgeMembers([{ service: '', member: '', healthy, total, undecided: 0, failing: [], error }]);
  const unknown = of(0, 0, 'No answer.');

  it.each<[string, Reading | undefined, Reading[], string]>([
    ['no check', of(8), [], 'too-little'],
    ['a check with no answer', of(8), [of(8), unknown], 'too-little'],
    ['one bad check', of(8), [of(8), of(0)], 'too-little'],
    ['two bad checks', of(8), [of(6), of(0)], 'worse'],
    ['a recovery', of(8), [of(0), of(8)], 'fine'],
    ['one endpoint of many', of(8), [of(7), of(7)], 'fine'],
    ['the last endpoint', of(1), [of(0), of(0)], 'worse'],
    ['endpoints that are gone', of(8), [of(0, 0), of(0, 0)], 'worse'],
    ['what was as bad before', of(4), [of(4), of(4)], 'fine'],
    ['what was down before', of(0), [of(0), of(0)], 'too-little'],
    ['what was not known before', unknown, [of(0), of(0)], 'too-little'],
    ['a new service that is down', undefined, [of(0), of(0)], 'worse'],
  ])('judges %s', (_, before, after, verdict) => {
    expect(compareHealth(before, after).verdict).toBe(verdict);
  });

  it('counts two checks in quick succession as one', () => {
    const at = (seconds: number): Reading => ({
      ...of(0),
      checkedAt: new Date(seconds * 1000).toISOString(),
    });
    expect([0, 0, 10, 60, 70].map(at).reduce(withReading, [])).toEqual([at(0), at(60)]);
  });
});
