import type { Json } from '@/lib/model/json';
import type { TypeCode } from '@/lib/model/load-balancer-types';
import type { BackendKind } from './backend-kinds';
import type { Level } from './levels';

/** `key` is a sibling, `../key` a sibling of the parent and `/key` a top-level field. */
export type FieldAddress = string;

/** What leads to a resource. Only a passthrough service is directly behind a forwarding rule. */
export type Behind = {
  grpcProxy: boolean;
  proxylessGrpc: boolean;
  /** A forwarding rule that leads to a gRPC proxy. */
  grpcFrontend: boolean;
  forwardingRule: boolean;
};

export type Test =
  | { types: readonly TypeCode[] }
  | { level: readonly Level[] }
  | { backends: readonly BackendKind[] }
  | { notBehind: keyof Behind }
  /** An unset field counts as its default. */
  | { value: FieldAddress; in: readonly Json[] }
  | { value: FieldAddress; notIn: readonly Json[] }
  /** Whether a field is written out with something other than `false`, `0` or nothing. */
  | { value: FieldAddress; isSet: boolean }
  | { anyOf: readonly Test[] }
  | { allOf: readonly Test[] };

/**
 * What failing a condition means. With none of these, the form hides the field and sets its value aside,
 * and a value left in place is an error.
 * - `refuse`: an error that is never set aside, because doing without the value would be a decision.
 * - `unused`: hidden and set aside, but a value left in place is only a warning.
 * - `warn`: the sources leave it open, so it is offered with a warning.
 */
export type Consequence = 'refuse' | 'unused' | 'warn';

export interface Outcome {
  otherwise?: Consequence;
  fix?: string;
  /** Where the API refuses even the default: the only values that may stay, besides empty ones. */
  harmless?: readonly Json[];
  /** A rule that compares values reports this mistake, on the field that is better changed. */
  reportedByRule?: boolean;
  /** Where Google accepts the value although its documentation forbids it. There it is only a warning. */
  acceptedWhere?: Test;
}

/** A test of the type needs no reason: one that names the type at hand is made for it. */
export type Condition = Outcome &
  ((Test & { reason: string }) | { types: readonly TypeCode[]; reason?: undefined });

/** What a test is judged against. */
export interface Facts {
  /** For each way in which the resource is used, the types that this use could be. */
  uses: readonly (readonly TypeCode[])[];
  level?: Level;
  /** `undefined` stands for a group of unknown kind. */
  kinds: readonly (BackendKind | undefined)[];
  behind?: Behind;
  read?: (address: FieldAddress) => { written: Json | undefined; effective: Json | undefined } | undefined;
}

/** `undefined` where the facts don't settle it, as in a half-finished edit. */
export type Truth = boolean | undefined;

const all = (truths: Truth[]): Truth =>
  truths.includes(false) ? false : truths.includes(undefined) ? undefined : true;

const any = (truths: Truth[]): Truth =>
  truths.includes(true) ? true : truths.includes(undefined) ? undefined : false;

function allWithin<Item>(possible: readonly Item[], allowed: readonly Item[]): Truth {
  const fitting = possible.filter((item) => allowed.includes(item)).length;
  return fitting === possible.length ? true : fitting === 0 ? false : undefined;
}

export function judge(test: Test, facts: Facts): Truth {
  if ('types' in test)
    return facts.uses.length ? all(facts.uses.map((use) => allWithin(use, test.types))) : undefined;
  if ('backends' in test)
    return facts.kinds.length
      ? all(facts.kinds.map((kind) => kind && test.backends.includes(kind)))
      : undefined;
  if ('level' in test) return facts.level && test.level.includes(facts.level);
  if ('notBehind' in test) return facts.behind && !facts.behind[test.notBehind];
  if ('anyOf' in test) return any(test.anyOf.map((part) => judge(part, facts)));
  if ('allOf' in test) return all(test.allOf.map((part) => judge(part, facts)));
  const found = facts.read?.(test.value);
  if (!found) return undefined;
  if ('isSet' in test) return Boolean(found.written) === test.isSet;
  if (found.effective === undefined) return undefined;
  return 'in' in test ? test.in.includes(found.effective) : !test.notIn.includes(found.effective);
}
