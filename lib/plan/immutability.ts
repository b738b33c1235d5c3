import { updateMethodOf } from '@/lib/catalog/catalog';
import { labelOfPath } from '@/lib/catalog/describe-value';
import type { ResourceGraph } from '@/lib/catalog/graph/graph';
import { differences, type Comparison } from '@/lib/diff/compare';
import { endpointsLacking } from '@/lib/diff/endpoints';
import { asString } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import { schemeOf, targetCollectionOf } from '@/lib/model/load-balancer-types';
import { collectionOf, identityOf, linkOf, type Resource } from '@/lib/model/resource';
import type { PlanInputs } from './inputs';
import { endpointsPlanned } from './members';
import { inWords } from './problems';
import type { Target } from './targets';

export const topLevelKeyOf = (path: string): string => path.split(/[.[]/, 1)[0];

export function changedKeys(before: Resource, after: Resource, comparison: Comparison): string[] {
  return [...new Set(differences(before, after, comparison).map(({ path }) => topLevelKeyOf(path)))];
}

export type EndState = {
  inputs: PlanInputs;
  /** The links of the resources that the load balancer ends up with. */
  planned: Set<Link>;
  /** The project as the plan leaves it, before anything is deleted. */
  future: ResourceGraph;
  comparison: Comparison;
};

/** The fields that differ and that no call can change. */
export function immutableKeys(live: Resource, wanted: Resource, endState: EndState): string[] {
  return changedKeys(live, wanted, endState.comparison).filter((key) => {
    if (updateMethodOf(live, key, wanted) === 'immutable') return true;
    if (collectionOf(live) !== 'forwardingRules') return false;
    if (key === 'target') return targetCollectionOf(live) !== targetCollectionOf(wanted);
    return key === 'loadBalancingScheme' && !migrates(live, wanted, endState);
  });
}

/** A rule changes its scheme in place only as part of a migration. One that only redirects goes with the others. */
function migrates(rule: Resource, wanted: Resource, endState: EndState): boolean {
  const { live, liveOwned } = endState.inputs;
  const behind = (one: Resource, collection: RegExp): Resource[] =>
    live.downstreamOf(one).filter((found) => collection.test(collectionOf(found)));
  const isRedirect = (one: Resource): boolean => {
    const [map] = behind(one, /^urlMaps$/);
    return map !== undefined && live.referencesOf(map).length === 0;
  };
  const moves = (old: Resource, next: Resource): boolean => {
    const services = behind(old, /^backendServices$/);
    const whileClassic = schemeOf(old) === 'EXTERNAL' ? old : next;
    return services.length === 0
      ? Boolean(whileClassic.externalManagedBackendBucketMigrationState)
      : services.every((service) => mayStandBehind(service, schemeOf(next), endState));
  };
  if (!isRedirect(rule)) return moves(rule, wanted);
  return [...liveOwned.values()]
    .filter((other) => collectionOf(other) === 'forwardingRules' && !isRedirect(other))
    .every((other) => {
      const next = endState.future.get(other.selfLink) ?? other;
      return schemeOf(next) === schemeOf(other) || moves(other, next);
    });
}

/** Going forward, services move before their rule. Going back, the rule goes first and they may stay. */
function mayStandBehind(
  service: Resource,
  ruleScheme: string,
  { inputs, planned, future }: EndState,
): boolean {
  const next = future.get(service.selfLink) ?? service;
  const isInPlace =
    schemeOf(service) === schemeOf(next) ||
    updateMethodOf(service, 'loadBalancingScheme', next) !== 'immutable';
  const isKept = planned.has(linkOf(service)) || !inputs.liveOwned.has(linkOf(service));
  return isInPlace && (schemeOf(next) === ruleScheme || (isKept && schemeOf(next) === 'EXTERNAL_MANAGED'));
}

/** Why a live resource can't become what is wanted in place, if it can't. */
export function whyReplaced(target: Target, endState: EndState): string | undefined {
  const { live, wanted } = target;
  if (!live) return undefined;
  const collection = collectionOf(live);
  const keys = immutableKeys(live, wanted, endState);
  if (keys.length > 0)
    return `Google cannot change ${inWords(keys.map((key) => `“${labelOfPath(collection, key)}”`))} in place`;
  if ((collection === 'urlMaps' || collection.endsWith('Proxies')) && changesScheme(live, wanted, endState))
    return 'the old one has to keep serving the old scheme until the frontend moves';
  if (collection === 'backendServices' && changesProtocolUnderUsers(live, wanted, endState))
    return 'its present frontend cannot use the new protocol';
  if (collection === 'networkEndpointGroups' && swapsOnlyEndpoint(live, endState.inputs))
    return 'it holds one endpoint at most, and would be empty in between';
  return undefined;
}

/** A proxy and its backends can't serve two schemes, so the new scheme gets copies, and only the rules are swapped. */
function changesScheme(live: Resource, wanted: Resource, endState: EndState): boolean {
  const { inputs, future } = endState;
  const rulesOf = (graph: ResourceGraph, resource: Resource): Resource[] =>
    graph.upstreamOf(resource).filter((user) => collectionOf(user) === 'forwardingRules');
  const before = rulesOf(inputs.live, live);
  const schemes = new Set(before.map(schemeOf));
  return (
    before.length > 0 &&
    rulesOf(future, wanted).some((rule) => {
      if (schemes.has(schemeOf(rule))) return false;
      const old = inputs.liveOwned.get(linkOf(rule));
      const migratesInPlace = old && immutableKeys(old, rule, endState).length === 0;
      return !migratesInPlace;
    })
  );
}

export function protocolFamilyOf(service: Resource): string {
  const protocol = asString(service.protocol) || (schemeOf(service) === 'INTERNAL' ? 'TCP' : 'HTTP');
  if (protocol === 'SSL') return 'TCP';
  return /^(HTTP|H2C)/.test(protocol) ? 'HTTP' : protocol;
}

function changesProtocolUnderUsers(live: Resource, wanted: Resource, endState: EndState): boolean {
  const { inputs, future } = endState;
  if (protocolFamilyOf(live) === protocolFamilyOf(wanted) || wanted.protocol === 'UNSPECIFIED') return false;
  return inputs.live.upstreamOf(live).some((user) => {
    if (user === live || !inputs.baseOwned.has(linkOf(user))) return false;
    const next = inputs.draftOwned.has(linkOf(user)) ? future.get(user.selfLink) : undefined;
    return !next || immutableKeys(user, next, endState).length > 0;
  });
}

function swapsOnlyEndpoint(group: Resource, inputs: PlanInputs): boolean {
  const { live, wanted } = endpointsPlanned(group, inputs);
  return (
    identityOf(group).scope === 'global' &&
    live.length > 0 &&
    endpointsLacking(group, wanted, live).length > 0
  );
}
