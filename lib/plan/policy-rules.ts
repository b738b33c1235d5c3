import { afterCall, orderRuleCalls, type Flaw, type RuleCall, type RuleEdit } from '@/lib/armor/order';
import { isEnforced, priorityOf, ruleName, rulesOf, type PolicyRule } from '@/lib/armor/rules';
import { ruleInWords } from '@/lib/armor/words';
import { isBlank } from '@/lib/catalog/values';
import { normalise } from '@/lib/diff/normalise';
import { asObjects, isObject, sameJson, type Json, type JsonObject } from '@/lib/model/json';
import { withValue } from '@/lib/model/path';
import { describeLink, type Resource } from '@/lib/model/resource';
import type { ActionChain } from './action';
import type { Risk, Step } from './types';

export const isRuleCall = (method: string): boolean => /^(add|patch|remove)Rule$/.test(method);

/** Brings the rules of the chain's policy to those of `wanted`, with one call for each. */
export function addRuleCalls(chain: ActionChain, wanted: Resource): void {
  const policy = chain.state as Resource;
  const normal = (rule: PolicyRule | undefined): JsonObject =>
    rule ? (asObjects(normalise({ ...policy, rules: [{ ...rule, priority: 1 }] }).rules)[0] ?? {}) : {};
  const [before, after] = [policy, wanted].map(
    (one) => new Map(rulesOf(one).map((rule) => [priorityOf(rule), rule])),
  );
  const edits = [...new Set([...before.keys(), ...after.keys()])]
    .map((priority): RuleEdit => ({ priority, before: before.get(priority), after: after.get(priority) }))
    .filter((edit) => !sameJson(normal(edit.before), normal(edit.after)));
  const { calls, flaws } = orderRuleCalls([...before.values()], edits);
  for (const call of calls) {
    const rules = rulesOf(chain.state as Resource);
    const old = rules.find((rule) => priorityOf(rule) === call.priority);
    const isFelt = [old, call.rule].some((rule) => rule && isEnforced(rule));
    const action = chain.add(
      {
        method: call.method,
        traffic: isFelt ? 'changes' : 'unaffected',
        reason: reasonFor(call, old),
        request: requestFor(call, maskOf(normal(old), normal(call.rule))),
      },
      { ...(chain.state as Resource), rules: afterCall(rules, call) },
    );
    if (call.standsInFor !== undefined) action.temporary = true;
    if (call === calls[0] && flaws.length > 0) action.flaws = flaws;
  }
}

function requestFor({ method, priority, rule }: RuleCall, mask: string[]): Step['request'] {
  const query = { priority: String(priority) };
  if (!rule) return { query };
  const body = withValue(withValue(rule, ['kind'], undefined), ['ruleNumber'], undefined);
  return method === 'addRule'
    ? { body: { ...body, priority } }
    : { body: { preview: false, ...body, priority }, query: { ...query, updateMask: mask.join() } };
}

/** The fields that change, and inside them each that has to go: Google clears only what the mask names. */
export function maskOf(before: JsonObject, after: JsonObject): string[] {
  const cleared = (was: Json | undefined, is: Json | undefined, path: string): string[] =>
    isObject(was) && isObject(is)
      ? Object.keys(was).flatMap((key) => cleared(was[key], is[key], `${path}.${key}`))
      : !isBlank(was) && isBlank(is)
        ? [path]
        : [];
  const keys = Object.keys({ ...before, ...after }).filter((key) => !sameJson(before[key], after[key]));
  return [...new Set(keys.flatMap((key) => [key, ...cleared(before[key], after[key], key)]))];
}

function reasonFor({ priority, rule, standsInFor }: RuleCall, old: PolicyRule | undefined): string {
  if (standsInFor !== undefined)
    return rule
      ? `Adds a temporary copy of the new rule ${standsInFor} at ${priority}, so that no request goes unmatched while the rules change.`
      : `Removes the temporary copy of rule ${standsInFor}.`;
  if (!old) return `Adds rule ${priority}: ${ruleInWords(rule as PolicyRule)}.`;
  if (!rule) return `Removes rule ${priority}: ${ruleInWords(old)}.`;
  return ruleInWords(old) === ruleInWords(rule)
    ? `Changes the options or the description of ${ruleName(old)}: ${ruleInWords(rule)}.`
    : `Changes ${ruleName(old)}. It was: ${ruleInWords(old)}. It becomes: ${ruleInWords(rule)}.`;
}

const MAKE_ROOM =
  'Leave a free priority beside each rule whose match changes, so that a temporary copy can cover the gap.';

const FLAWS: Record<Exclude<Flaw, 'unjudged'>, [Risk['kind'], string]> = {
  opens: ['protection-removed', 'lets through requests that both the old and the new rules stop'],
  denies: ['traffic-stops', 'stops requests that both the old and the new rules let through'],
};

export const orderRisks = ({ resource, flaws = [] }: Step): Risk[] =>
  flaws.flatMap((flaw) => {
    if (flaw === 'unjudged') return [];
    const [kind, what] = FLAWS[flaw];
    const message = `These rule changes have no safe order. While they are applied, ${describeLink(resource)} ${what}. ${MAKE_ROOM}`;
    return { kind, resource, message };
  });

export const uncheckedOrders = (steps: Step[]): string[] =>
  steps
    .filter(({ flaws }) => flaws?.includes('unjudged'))
    .map(
      ({ resource }) =>
        `Plumbline could not find an order that is sure to be safe for the rule changes of ${describeLink(resource)}. While they are applied, some requests may be let through or stopped wrongly. ${MAKE_ROOM}`,
    );
