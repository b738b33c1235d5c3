import { normalItem } from '@/lib/diff/normalise';
import { armorRulesOf, CLIENT_IP, type ArmorRule, type ArmorTest } from '@/lib/journey/armor-rules';
import { casesOf, type Budget } from '@/lib/journey/cases';
import { ipRangeOf } from '@/lib/journey/ip-ranges';
import { asObject, canonicalJson } from '@/lib/model/json';
import { remembered } from '@/lib/model/remembered';
import { linkOf, type Resource } from '@/lib/model/resource';
import {
  byAddress,
  isDefaultRule,
  isEnforced,
  pathOfRule,
  priorityOf,
  rangesOf,
  rulesOf,
  type PolicyRule,
} from './rules';

/** This runs as people type. It is about the number of comparisons of an address with a range. */
const MOST_WORK = 400_000;

const AN_IPV6_CLIENT = String(ipRangeOf('2001:db8::1')?.from);

/** A test that is known only by examples may hold for any request, so that no rule is wrongly called dead. */
function cautious(test: ArmorTest, { text }: ArmorRule): ArmorTest {
  if (test.variable === CLIENT_IP) return { ...test, values: [...test.values, AN_IPV6_CLIENT] };
  if (!test.opaque) return test;
  const isNegated = test.holds(undefined);
  const variable = `whether ${test.opaque} ${test.variable.startsWith('signatures') ? text : ''}`;
  return { variable, values: ['yes'], holds: (value) => (value !== undefined) !== isNegated };
}

const waysOf = (policy: Resource, rules: PolicyRule[]): ArmorRule[] =>
  armorRulesOf({ ...policy, rules: rules.map((rule) => ({ ...rule, preview: false })) }).map((way) => ({
    ...way,
    tests: way.tests.map((test) => cautious(test, way)),
  }));

const casesAmong = (lists: ArmorRule[][], budget: Budget) =>
  casesOf(lists, budget, (variable) => variable !== CLIENT_IP);

/** The earlier rules that between them take all of a rule's requests. None if some request reaches it, or may. */
function takersOf(rule: PolicyRule, policy: Resource, enforced: ArmorRule[], budget: Budget): PolicyRule[] {
  if (budget.left < 0) return [];
  const earlier = enforced.filter(({ priority }) => priority < priorityOf(rule));
  const takers = casesAmong([waysOf(policy, [rule]), earlier], budget)
    .filter(({ winners }) => winners[0])
    .map(({ winners }) => winners[1]?.priority);
  if (budget.left < 0 || takers.includes(undefined)) return [];
  return rulesOf(policy).filter((other) => takers.includes(priorityOf(other)));
}

/** Each rule that no request can reach, by priority, with the earlier rules that take its requests. */
export const shadowsIn = remembered((policy: Resource): Map<number, PolicyRule[]> => {
  const rules = rulesOf(policy);
  const budget = { left: MOST_WORK / rules.length };
  const enforced = waysOf(policy, rules.filter(isEnforced));
  const reached = new Set(casesAmong([enforced], budget).map(({ winners }) => winners[0]?.priority));
  return new Map(
    rules
      .filter((rule) => !reached.has(priorityOf(rule)) && !isDefaultRule(rule))
      .map((rule) => [priorityOf(rule), takersOf(rule, policy, enforced, budget)] as const)
      .filter(([, takers]) => takers.length > 0),
  );
});

export type Shadow = {
  rule: PolicyRule;
  takers: PolicyRule[];
  /** Given where only these of its ranges are out of its reach. */
  ranges?: string[];
  /** The takers do to its requests what it would do. */
  isAlike: boolean;
};

/** What a rule does to a request, with defaults filled in. The status of a denial makes no difference. */
function treatmentOf(policy: Resource, rule: PolicyRule): string {
  if (String(rule.action).startsWith('deny')) return 'deny';
  const normal = asObject(normalItem({ resource: linkOf(policy), path: pathOfRule(rule) }, rule));
  return canonicalJson(
    ['action', 'rateLimitOptions', 'redirectOptions', 'headerAction'].map((key) => normal[key] ?? null),
  );
}

/** The same for some of a policy's rules, and range by range. `unjudged` may be overruled, but the work ran out. */
export function shadowsOver(
  policy: Resource,
  chosen: PolicyRule[],
): { shadows: Shadow[]; unjudged: PolicyRule[] } {
  const rules = rulesOf(policy).filter(isEnforced);
  const enforced = waysOf(policy, rules);
  const budget = { left: MOST_WORK / rules.length };
  const treatments = new Map(rules.map((rule) => [rule, treatmentOf(policy, rule)]));
  const [shadows, unjudged]: [Shadow[], PolicyRule[]] = [[], []];
  for (const rule of chosen) {
    const own = treatmentOf(policy, rule);
    const differs = (other: PolicyRule): boolean => treatments.get(other) !== own;
    const mayBeOverruled = rules.some((other) => priorityOf(other) < priorityOf(rule) && differs(other));
    const takers = takersOf(rule, policy, enforced, budget);
    if (takers.length > 0) shadows.push({ rule, takers, isAlike: !takers.some(differs) });
    if (takers.length > 0 || !mayBeOverruled) continue;
    const lost = rangesOf(rule)
      .map((range) => ({
        range,
        by: takersOf({ ...rule, match: byAddress([range]) }, policy, enforced, budget),
      }))
      .filter(({ by }) => by.some(differs));
    const all = rules.filter((other) => lost.some(({ by }) => by.includes(other)));
    if (lost.length > 0)
      shadows.push({ rule, takers: all, ranges: lost.map(({ range }) => range), isAlike: false });
    if (budget.left < 0) unjudged.push(rule);
  }
  return { shadows, unjudged };
}
