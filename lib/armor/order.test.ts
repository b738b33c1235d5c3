import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { planOffline } from '@/lib/plan/offline';
import { isFull } from '@/test/depth';
import { DEFAULT, limit, policyDocument, rule } from '@/test/policies';
import { afterCall, orderRuleCalls } from './order';

// The oracle knows nothing of the solver: it tries each of a few requests on each state.

const RANGES = {
  '10.0.0.0/30': [0, 1, 2, 3],
  '10.0.0.0/31': [0, 1],
  '10.0.0.2/31': [2, 3],
  '10.0.0.1/32': [1],
  '10.0.0.4/32': [4],
  '*': [0, 1, 2, 3, 4, 5],
};
const EXPRESSIONS = ['secret(1)', 'secret(2)'];
const REQUESTS = RANGES['*'].flatMap((ip) => [0, 1, 2, 3].map((bits) => ({ ip, bits })));

const matches = ({ match: { config, expr } }, { ip, bits }) =>
  expr
    ? bits & (1 << EXPRESSIONS.indexOf(expr.expression))
    : config.srcIpRanges.some((one) => RANGES[one].includes(ip));

function lets(rules, request) {
  const winner = rules
    .toSorted((a, b) => a.priority - b.priority)
    .find((one) => !one.preview && matches(one, request));
  return winner.action === 'allow' ? Infinity : (winner.rateLimitOptions?.rateLimitThreshold.count ?? 0);
}

const isSafe = (state, before, after) =>
  REQUESTS.every((request) => {
    const ends = [lets(before, request), lets(after, request)];
    return lets(state, request) <= Math.max(...ends) && lets(state, request) >= Math.min(...ends);
  });

function editsBetween(before, after) {
  const at = (rules, priority) => rules.find((one) => one.priority === priority);
  return [...new Set([...before, ...after].map(({ priority }) => priority))]
    .map((priority) => ({ priority, before: at(before, priority), after: at(after, priority) }))
    .filter((edit) => JSON.stringify(edit.before) !== JSON.stringify(edit.after));
}

const someOrderIsSafe = (state, edits, before, after) =>
  edits.length === 0 ||
  edits.some((edit) => {
    const removed = afterCall(state, { priority: edit.priority });
    const next = afterCall(state, { priority: edit.priority, rule: edit.after });
    const isRemade = edit.before?.action === 'rate_based_ban' && edit.after?.action === 'throttle';
    return (
      (!isRemade || isSafe(removed, before, after)) &&
      isSafe(next, before, after) &&
      someOrderIsSafe(
        next,
        edits.filter((other) => other !== edit),
        before,
        after,
      )
    );
  });

function policies(priorities, withExpressions) {
  const ranges = fc.subarray(Object.keys(RANGES), { minLength: 1, maxLength: 2 });
  const match = withExpressions ? fc.oneof(ranges, fc.constantFrom(...EXPRESSIONS)) : ranges;
  const action = fc.constantFrom('allow', 'allow', 'deny(403)', 'deny(403)', 10, 100, 'ban');
  const one = fc.tuple(action, match, fc.constantFrom(false, false, false, true));
  const make = (priority, [does, who, preview]) => ({
    ...(does === 'ban'
      ? limit(priority, who, 50, 'rate_based_ban')
      : typeof does === 'number'
        ? limit(priority, who, does)
        : rule(priority, does, who)),
    preview,
  });
  return fc
    .tuple(fc.constantFrom('allow', 'deny(403)'), ...priorities.map(() => fc.option(one, { freq: 4 })))
    .map(([fallback, ...rules]) => [
      ...rules.flatMap((found, index) => (found ? [make(priorities[index], found)] : [])),
      rule(DEFAULT, fallback, ['*']),
    ]);
}

function run(before, after) {
  const edits = editsBetween(before, after);
  const { calls, flaws } = orderRuleCalls(before, edits);
  let state = before;
  const states = calls.map((call) => {
    expect(state.some(({ priority }) => priority === call.priority)).toBe(call.method !== 'addRule');
    return (state = afterCall(state, call));
  });
  expect(state).toEqual(after);
  const wasSafe = states.every((one) => isSafe(one, before, after));
  return { edits, calls, flaws, wasSafe };
}

describe('the order of rule calls, against brute force', () => {
  it('is always safe where rules have room between them', () => {
    const policy = policies([10, 20, 30, 40], true);
    const copied = fc
      .sample(fc.tuple(policy, policy), { seed: 20, numRuns: isFull ? 2000 : 150 })
      .filter(([before, after]) => {
        const { calls, flaws, wasSafe } = run(before, after);
        expect({ before, after, flaws, wasSafe }).toMatchObject({ flaws: [], wasSafe: true });
        return calls.some(({ standsInFor }) => standsInFor);
      });
    expect(copied.length).toBeGreaterThan(0);
  });

  it('with no room, is safe whenever any order is, and says so when none is', () => {
    const policy = policies([0, 1, 2, 3], false);
    const flawed = fc
      .sample(fc.tuple(policy, policy), { seed: 21, numRuns: isFull ? 2000 : 250 })
      .filter(([before, after]) => {
        const { edits, flaws, wasSafe } = run(before, after);
        expect({ before, after, wasSafe }).toMatchObject({ wasSafe: flaws.length === 0 });
        expect(flaws).not.toContain('unjudged');
        if (!wasSafe) expect(someOrderIsSafe(before, edits, before, after)).toBe(false);
        return !wasSafe;
      });
    expect(flawed.length).toBeGreaterThan(0);
  });

  it('never calls an order of expressions safe that is not', () => {
    const policy = policies([0, 1, 2, 3], true);
    for (const [before, after] of fc.sample(fc.tuple(policy, policy), {
      seed: 22,
      numRuns: isFull ? 1000 : 100,
    })) {
      const { flaws, wasSafe } = run(before, after);
      expect(wasSafe || flaws.length > 0).toBe(true);
    }
  });
});

describe('a plan', () => {
  const swap = ([a, b], [first, second, ...rest]) =>
    planOffline(
      policyDocument([
        rule(first, 'deny(403)', b),
        rule(second, 'deny(403)', a),
        ...rest.map((at) => rule(at, 'allow', ['192.0.2.1'])),
      ]),
      policyDocument([
        rule(first, 'deny(403)', a),
        rule(second, 'deny(403)', b),
        ...rest.map((at) => rule(at, 'allow', ['192.0.2.1'])),
      ]),
    );
  const ADDRESSES = [['10.0.0.1'], ['10.0.0.2']];

  it('covers a swap with temporary copies', () => {
    const { steps, risks } = swap(ADDRESSES, [10, 20]);
    expect(
      steps.map(({ method, request }) => `${method} ${request.query?.priority ?? request.body.priority}`),
    ).toEqual(['addRule 9', 'addRule 19', 'patchRule 20', 'patchRule 10', 'removeRule 9', 'removeRule 19']);
    expect(steps.map(({ after }) => after)).toEqual([[], [0], [1], [2], [3], [4]]);
    expect(risks).toEqual([]);
  });

  it('says where no order is safe, and where that cannot be judged', () => {
    expect(swap(ADDRESSES, [0, 1, 2]).risks).toMatchObject([
      { kind: 'protection-removed', message: expect.stringContaining('no safe order') },
    ]);
    const unknown = swap(["request.path == '/a'", "request.path == '/b'"], [0, 1, 2]);
    expect(unknown.unchecked.join()).toContain('could not find an order');
  });

  it('names in the mask what a patch must clear', () => {
    const before = limit(10, ['10.0.0.1']);
    const { steps } = planOffline(policyDocument([rule(10, 'deny(403)', 'true')]), policyDocument([before]));
    expect(steps[0].request.query.updateMask.split(',').sort()).toEqual([
      'action',
      'match',
      'match.config',
      'match.versionedExpr',
      'rateLimitOptions',
    ]);
  });
});
