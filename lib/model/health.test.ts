import { describe, expect, it } from 'vitest';
import { aged, isGatewayDefault, judgeMembers, overallHealth } from './health';
import { takeCheck } from './health-news';

const member = (healthy, total, more = {}) => ({ healthy, total, undecided: 0, failing: [], ...more });

describe('a service', () => {
  it.each([
    ['healthy', [member(2, 2), member(0, 0)]],
    ['healthy', [member(2, 2), member(0, 3, { drained: true })]],
    ['degraded', [member(2, 2), member(0, 1)]],
    ['down', [member(0, 2), member(0, 0)]],
    ['down', [member(0, 2), member(3, 3, { drained: true })]],
    ['empty', []],
    ['empty', [member(0, 0)]],
    ['empty', [member(2, 2, { drained: true })]],
    ['unknown', [member(2, 2), member(0, 0, { error: 'Refused.' })]],
    ['degraded', [member(0, 2), member(0, 0, { error: 'Refused.' })]],
    ['unknown', [member(0, 2, { undecided: 2 })]],
    ['unknown', [member(2, 2), member(0, 0, { unreported: true })]],
    ['unprobed', [member(0, 0, { unreported: true })]],
  ])('is %s with %j', (state, members) => expect(judgeMembers(members).state).toBe(state));

  it('is no longer healthy once its check is old, and stays down', () => {
    const at = (state, minutes) =>
      aged({ state, detail: '', checkedAt: new Date(0).toISOString() }, minutes * 60_000);
    expect([at('healthy', 10), at('healthy', 11)].map(({ state }) => state)).toEqual(['healthy', 'unknown']);
    expect(at('down', 11)).toMatchObject({ state: 'down', detail: expect.stringContaining('out of date') });
  });
});

it.each([
  ['down', ['healthy', 'unknown', 'down']],
  ['unknown', ['healthy', 'unknown']],
  ['healthy', ['healthy', 'unprobed']],
  ['unprobed', []],
])('a load balancer is %s with services that are %j', (state, states) =>
  expect(overallHealth(states.map((one) => ({ state: one, detail: '', name: one }))).state).toBe(state),
);

describe('news of health', () => {
  const STATES = { H: 'healthy', P: 'degraded', D: 'down', E: 'empty', U: 'unknown' };

  /** One letter for each minute's check. */
  function newsOf(checks) {
    let memory = {};
    return [...checks].flatMap((letter, minute) => {
      const taken = takeCheck(memory, STATES[letter], (minute + 1) * 60_000);
      memory = JSON.parse(JSON.stringify(taken.memory));
      return taken.news ? [[minute, taken.news.state, taken.news.alert ?? []].flat().join(' ')] : [];
    });
  }

  it.each([
    ['HHDHHH', []],
    ['HDDDDHHHHHH', ['2 down unhealthy', '10 healthy recovered']],
    ['DD', ['1 down unhealthy']],
    ['HPPPHHHHHH', ['2 degraded', '9 healthy']],
    ['HDDPPPPPP', ['2 down unhealthy', '8 degraded recovered']],
    ['HEEDDEE', ['2 empty unhealthy']],
    ['EEEEHHHHHH', ['1 empty', '9 healthy']],
    ['EEDD', ['1 empty', '3 down unhealthy']],
    ['HDDHHHUHHH', ['2 down unhealthy']],
    ['HDDUUUUUUUUUU', ['2 down unhealthy']],
  ])('%s is told as %j', (checks, news) => expect(newsOf(checks)).toEqual(news));

  it('tells of a service that flaps all day, at any pace, about twice an hour at most', () => {
    for (const down of [1, 2, 5, 30])
      for (const up of [1, 3, 6, 11, 21, 41, 61]) {
        const day = ('D'.repeat(down) + 'H'.repeat(up)).repeat(1440).slice(0, 1440);
        expect(newsOf(day).length, `${down} down, ${up} up`).toBeLessThanOrEqual(48);
      }
    expect(newsOf('DH'.repeat(700))).toEqual(['2 down unhealthy']);
  });
});

it.each([
  ['gkegw1-a024-shop-gw-serve404-80-f1192220415e', true],
  ['gkemcg1-shop-gw-serve500-80-f1192220415e', true],
  ['gkegw1-a024-shop-frontend-80-f1192220415e', false],
])('whether %s is a Gateway’s default is %s', (name, isDefault) =>
  expect(isGatewayDefault(`projects/p/global/backendServices/${name}`)).toBe(isDefault),
);
