import { updateMethodOf } from '@/lib/catalog/catalog';
import { nounOfPath } from '@/lib/catalog/nouns';
import { isBlank } from '@/lib/catalog/values';
import type { Comparison } from '@/lib/diff/compare';
import { withValue } from '@/lib/model/path';
import { collectionOf, describeLink, linkOf, type Resource } from '@/lib/model/resource';
import type { ActionChain } from './action';
import { changedKeys } from './immutability';
import { addPoolCalls, isPoolMembership } from './members';
import { addRuleCalls, isRuleCall } from './policy-rules';
import { inWords } from './problems';
import type { Target } from './targets';

const INVISIBLE_TO_TRAFFIC = new Set(['description', 'labels', 'logConfig', 'tests', 'metadatas']);

export const isPolicyCall = (method: string): boolean => /^set(Edge)?SecurityPolicy$/.test(method);

const withKeysOf = (target: Resource, source: Resource | undefined, keys: string[]): Resource =>
  keys.reduce((result, key) => withValue(result, [key], source?.[key]), target);

/** Google accepts labels and Cloud Armor policies in a body, and ignores them there. */
export function withoutOwnCallFields(resource: Resource): Resource {
  const keys = Object.keys(resource).filter((key) => {
    const method = updateMethodOf(resource, key);
    return method === 'setLabels' || isPolicyCall(method);
  });
  return withKeysOf(resource, undefined, keys);
}

export function addInsert(chain: ActionChain, { wanted, replaces }: Target): void {
  const old = replaces && linkOf(replaces.resource);
  const isRule = collectionOf(wanted) === 'forwardingRules';
  const reason = old
    ? `${old === chain.link ? `Recreates ${describeLink(old)}` : `Creates ${describeLink(chain.link)} to replace ${describeLink(old)}`}, because ${replaces.because}.`
    : `Creates ${describeLink(chain.link)}.`;
  chain.add(
    {
      method: 'insert',
      traffic: old === chain.link ? 'interrupted' : isRule ? 'changes' : 'unaffected',
      reason,
      ...(old && { replaces: old }),
    },
    withoutOwnCallFields(wanted),
  );
}

/** Brings the chain's resource to `wanted`, with one call for each method that its changed fields need. */
export function addUpdates(chain: ActionChain, wanted: Resource, comparison: Comparison): void {
  const start = chain.state as Resource;
  const isNew = chain.actions.some(({ method }) => method === 'insert');
  const keysByMethod = new Map<string, string[]>();
  for (const key of changedKeys(start, wanted, comparison)) {
    const method = isPoolMembership(start, key) ? key : updateMethodOf(start, key, wanted);
    keysByMethod.set(method, [...(keysByMethod.get(method) ?? []), key]);
  }
  const calls = [...keysByMethod].sort((a, b) => rankOf(a, wanted) - rankOf(b, wanted));
  calls.forEach(([method, keys], index) => {
    const state = chain.state as Resource;
    if (isPoolMembership(state, method)) return addPoolCalls(chain, wanted, method);
    if (isRuleCall(method)) return addRuleCalls(chain, wanted);
    const pending = calls.slice(index + 1).flatMap(([, later]) => later);
    const isQuiet = isNew || keys.every((key) => INVISIBLE_TO_TRAFFIC.has(key));
    chain.add(
      {
        method,
        traffic: isQuiet ? 'unaffected' : 'changes',
        reason: reasonFor(method, keys, wanted),
        incidental: method === 'setLabels',
      },
      method === 'update' ? withKeysOf(wanted, state, pending) : withKeysOf(state, wanted, keys),
    );
  });
}

/** Protection comes first and labels last. What is added comes before what is taken away. */
function rankOf([method, keys]: [string, string[]], wanted: Resource): number {
  if (method === 'setLabels') return 3;
  const clears = method.startsWith('set') && keys.every((key) => isBlank(wanted[key]));
  // A policy's rules may use what its patch defines.
  if (clears || isRuleCall(method)) return 2;
  return isPolicyCall(method) ? 0 : 1;
}

function reasonFor(method: string, keys: string[], wanted: Resource): string {
  const subject = describeLink(linkOf(wanted));
  if (isPolicyCall(method))
    return isBlank(wanted[keys[0]])
      ? `Detaches the Cloud Armor policy from ${subject}.`
      : `Attaches the Cloud Armor policy to ${subject}. Google needs a separate call for this.`;
  if (method === 'setLabels') return `Sets the labels of ${subject}. Google needs a separate call for this.`;
  return `Updates ${inWords(keys.map((key) => nounOfPath(collectionOf(wanted), key)))} of ${subject}, in place.`;
}
