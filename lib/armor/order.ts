import { rateOf } from '@/lib/journey/armor-rules';
import { casesOf, type Budget, type Test } from '@/lib/journey/cases';
import { edgesOf, holdsIp, ipRangeOf, type IpRange } from '@/lib/journey/ip-ranges';
import { DEFAULT_PRIORITY } from '@/lib/catalog/fields/security-policy';
import { canonicalJson } from '@/lib/model/json';
import { inOrder, isDefaultRule, isEnforced, priorityOf, rangesOf, type PolicyRule } from './rules';

// Google changes one rule in each call, so requests meet every state in between. In a safe order, no such state lets
// more of a request through than both the old and the new rules do, or less than both.

/** `rule` is what stands at the priority afterwards. A call with `standsInFor` is for a temporary copy of that rule. */
export type RuleCall = {
  method: 'addRule' | 'patchRule' | 'removeRule';
  priority: number;
  rule?: PolicyRule;
  standsInFor?: number;
};

/** For a moment, the order lets in what it should not, or shuts out what it should not; or that is not known. */
export type Flaw = 'opens' | 'denies' | 'unjudged';

/** One priority whose rule differs. */
export type RuleEdit = { priority: number; before?: PolicyRule; after?: PolicyRule };

/** About the number of rules that the search may try addresses on. */
const MOST_WORK = 2_000_000;
const MOST_RANGES_JUDGED = 1000;

export function orderRuleCalls(
  before: PolicyRule[],
  edits: RuleEdit[],
): { calls: RuleCall[]; flaws: Flaw[] } {
  const usual = usualOrder(edits);
  const rewrites = edits.filter(isRewrite);
  const plain = usual.flatMap(callsOf);
  if (rewrites.length === 0 || plain.length === 1) return { calls: plain, flaws: [] };

  const judge = new Judge(before, edits);
  const found = judge.search(usual);
  if (found) return { calls: found.flatMap(callsOf), flaws: [] };
  const copies = placesForCopies(rewrites, [
    ...before.map(priorityOf),
    ...edits.map(({ priority }) => priority),
  ]);
  return copies
    ? { calls: withCopies(usual, copies), flaws: [] }
    : { calls: plain, flaws: judge.flawsOf(plain) };
}

const bites = (rule: PolicyRule | undefined): rule is PolicyRule => rule !== undefined && isEnforced(rule);

const matchOf = (rule: PolicyRule): string =>
  canonicalJson(
    rangesOf(rule).length > 0 ? rangesOf(rule).toSorted() : [rule.match ?? null, rule.networkMatch ?? null],
  );

/** Google turns a throttle into a ban, but not back. */
const mustBeRemade = ({ before, after }: RuleEdit): boolean =>
  before?.action === 'rate_based_ban' && after?.action === 'throttle' && !isDefaultRule(before);

/** It both lets go of some requests and takes others. */
const isRewrite = (edit: RuleEdit): boolean =>
  bites(edit.before) &&
  bites(edit.after) &&
  (matchOf(edit.before) !== matchOf(edit.after) || mustBeRemade(edit));

/**
 * New rules from the first to the last, then the edits, then old rules from the last to the first. Without rewrites,
 * that leaves each request with its old rule or its new one, whatever the rules match.
 */
function usualOrder(edits: RuleEdit[]): RuleEdit[] {
  const rising = edits.toSorted((a, b) => a.priority - b.priority);
  const leaves = (edit: RuleEdit): boolean => isRewrite(edit) || !bites(edit.after);
  return [
    ...rising.filter((edit) => !leaves(edit) && !bites(edit.before)),
    ...rising.filter((edit) => !leaves(edit) && bites(edit.before)),
    ...rising.filter(leaves).toReversed(),
  ];
}

function callsOf(edit: RuleEdit): RuleCall[] {
  const { priority, before, after: rule } = edit;
  const [add, remove]: RuleCall[] = [
    { method: 'addRule', priority, rule },
    { method: 'removeRule', priority },
  ];
  if (!before || !rule) return [before ? remove : add];
  return mustBeRemade(edit) ? [remove, add] : [{ method: 'patchRule', priority, rule }];
}

/** A free priority right beside each rewritten rule, if all have one. */
function placesForCopies(rewrites: RuleEdit[], priorities: number[]): Map<RuleEdit, number> | undefined {
  const taken = new Set(priorities);
  const places = new Map<RuleEdit, number>();
  for (const edit of rewrites.toSorted((a, b) => a.priority - b.priority)) {
    const place = [edit.priority - 1, edit.priority + 1].find(
      (one) => one >= 0 && one < DEFAULT_PRIORITY && !taken.has(one),
    );
    if (place === undefined) return undefined;
    taken.add(place);
    places.set(edit, place);
  }
  return places;
}

/** With a copy of the new rule beside it, a rewrite only removes a rule, so the usual order is safe again. */
function withCopies(usual: RuleEdit[], places: Map<RuleEdit, number>): RuleCall[] {
  const copies = [...places].map(([{ priority: standsInFor, after }, priority]) => ({
    priority,
    standsInFor,
    rule: { ...after, priority },
  }));
  const arriving = usual.filter(({ before, after }) => !bites(before) && bites(after));
  return [
    ...[...arriving.map(callsOf), ...copies.map((copy): RuleCall[] => [{ method: 'addRule', ...copy }])]
      .sort(([a], [b]) => a.priority - b.priority)
      .flat(),
    ...usual.filter((edit) => !arriving.includes(edit)).flatMap(callsOf),
    ...copies.map(({ priority, standsInFor }): RuleCall => ({ method: 'removeRule', priority, standsInFor })),
  ];
}

export const afterCall = (rules: PolicyRule[], { priority, rule }: RuleCall): PolicyRule[] =>
  inOrder([...rules.filter((other) => priorityOf(other) !== priority), ...(rule ? [rule] : [])]);

type Judged = { tests: Test[]; lets: number };

/** Addresses are compared exactly. Any other match may hold for any request, so what passes here is safe. */
class Judge {
  private readonly judged = new Map<PolicyRule, Judged>();
  private readonly ends: Judged[][];
  private readonly budget: Budget;
  private isExact = true;

  constructor(
    private readonly before: PolicyRule[],
    edits: RuleEdit[],
  ) {
    const rules = [...before, ...edits.flatMap(({ after }) => (after ? [after] : []))];
    const ranges = new Map(
      rules.map((rule) => [rule, rangesOf(rule).flatMap((one) => ipRangeOf(one) ?? [])]),
    );
    const all = [...ranges.values()].flat();
    const addresses = all.length > MOST_RANGES_JUDGED ? [] : edgesOf([...all, ipRangeOf('::/0') as IpRange]);
    for (const [rule, own] of ranges)
      this.judged.set(rule, { tests: this.testsOf(rule, own, addresses), lets: rateOf(rule) });
    this.budget = { left: MOST_WORK / rules.length / 10 };
    this.ends = [before, edits.flatMap(callsOf).reduce(afterCall, before)].map((one) => this.listOf(one));
  }

  private testsOf(rule: PolicyRule, ranges: IpRange[], addresses: bigint[]): Test[] {
    if (rangesOf(rule).includes('*') || isDefaultRule(rule)) return [];
    if (ranges.length === 0 || addresses.length === 0) {
      this.isExact = false;
      return [{ variable: matchOf(rule), values: ['yes'], holds: (value) => value !== undefined }];
    }
    const inside = new Set(addresses.filter((address) => holdsIp(ranges, address)).map(String));
    return [
      { variable: 'address', values: addresses.map(String), holds: (value) => inside.has(value ?? '') },
    ];
  }

  private listOf(rules: PolicyRule[]): Judged[] {
    return inOrder(rules.filter(isEnforced)).map((rule) => this.judged.get(rule) as Judged);
  }

  private flawsIn(state: PolicyRule[]): Flaw[] {
    this.budget.left--;
    const cases = casesOf(
      [...this.ends, this.listOf(state)],
      this.budget,
      (variable) => variable !== 'address',
    );
    const flaws = cases.flatMap(({ winners }): Flaw[] => {
      const [was, will, is] = winners.map((rule) => rule?.lets ?? Infinity);
      return is > Math.max(was, will) ? ['opens'] : is < Math.min(was, will) ? ['denies'] : [];
    });
    return this.budget.left < 0 ? ['unjudged'] : flaws;
  }

  flawsOf(calls: RuleCall[]): Flaw[] {
    let state = this.before;
    const flaws = calls.flatMap((call) => this.flawsIn((state = afterCall(state, call))));
    return this.isExact && this.budget.left >= 0 ? [...new Set(flaws)] : ['unjudged'];
  }

  /** Tries every order, nearest to the given one first. The state depends only on which edits are done. */
  search(left: RuleEdit[], state = this.before, tried = new Set<string>()): RuleEdit[] | undefined {
    if (left.length === 0) return [];
    for (const edit of left) {
      const rest = left.filter((other) => other !== edit);
      const key = rest.map(({ priority }) => priority).join();
      if (this.budget.left < 0) return undefined;
      if (tried.has(key)) continue;
      let next = state;
      if (callsOf(edit).some((call) => this.flawsIn((next = afterCall(next, call))).length > 0)) continue;
      tried.add(key);
      const later = this.search(rest, next, tried);
      if (later) return [edit, ...later];
    }
    return undefined;
  }
}
