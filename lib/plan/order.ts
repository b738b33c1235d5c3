import { partsOf, type Link } from '@/lib/model/link';
import { schemeOf } from '@/lib/model/load-balancer-types';
import type { Problem } from '@/lib/model/problem';
import { describeLink, linkOf, type Resource } from '@/lib/model/resource';
import type { Action } from './action';
import { orderBalancingModes } from './balancing-modes';
import type { EndState } from './immutability';
import type { PlanInputs } from './inputs';
import { orderFrontends } from './order-frontends';
import { isProxyOnly } from './prerequisites';
import { planError } from './problems';
import { protectionsLost, servedIn } from './protections';
import { putAfter } from './sequence';
import { isPolicyCall } from './writes';

const MEMBERS = ['instanceGroups', 'networkEndpointGroups', 'instances'];

export const actsOn = (action: Action, collection: string): boolean =>
  partsOf(action.resource).collection === collection;

function referenceCounts(resource: Resource | undefined, inputs: PlanInputs): Map<Link, number> {
  const counts = new Map<Link, number>();
  for (const { link } of resource ? inputs.live.referencesOf(resource) : [])
    counts.set(link, (counts.get(link) ?? 0) + 1);
  return counts;
}

/** What a step starts to use, or uses in more places than before. */
export function linksTakenUp(
  { expected, result }: Pick<Action, 'expected' | 'result'>,
  inputs: PlanInputs,
): Link[] {
  const before = referenceCounts(expected, inputs);
  return [...referenceCounts(result, inputs)]
    .filter(([link, count]) => count > (before.get(link) ?? 0))
    .map(([link]) => link);
}

function linksLetGo({ expected, result }: Action, inputs: PlanInputs): Link[] {
  const after = referenceCounts(result, inputs);
  return [...referenceCounts(expected, inputs).keys()].filter((link) => !after.has(link));
}

/** Adds the order between resources. Google's requirements come first, so that they win over our preferences. */
export function orderActions(actions: Action[], endState: EndState): Problem[] {
  const { inputs } = endState;
  const problems: Problem[] = [];
  const demand = (action: Action, needed: Action | undefined): void => {
    if (needed && !putAfter(action, needed)) problems.push(circular(action, needed));
  };
  const writes = actions.filter(({ result }) => result);
  const lastOf = (list: Action[]): Map<Link, Action> =>
    new Map(list.map((action) => [action.resource, action]));
  const inserts = lastOf(writes.filter(({ method }) => method === 'insert'));
  const deletes = lastOf(actions.filter(({ method }) => method === 'delete'));

  for (const action of actions) {
    for (const link of linksTakenUp(action, inputs)) demand(action, inserts.get(link));
    for (const link of linksLetGo(action, inputs)) {
      const deletion = deletes.get(link);
      if (deletion) demand(deletion, action);
    }
  }
  for (const wait of actions.filter(({ method }) => method === 'wait'))
    demand(wait, inserts.get(wait.resource));
  problems.push(...orderBalancingModes(actions, inputs));
  orderReadiness(writes, lastOf(writes.filter(({ incidental }) => !incidental)), endState);
  orderMigrations(writes, endState);
  orderPrerequisites(actions, endState);
  problems.push(...orderFrontends(actions, endState));

  orderWeakening(actions, endState);
  for (const { replaces, resource } of inserts.values()) {
    const [deletion, successor] = [replaces && deletes.get(replaces), inserts.get(resource)];
    if (deletion && successor) putAfter(deletion, successor);
  }
  orderFirewalls(actions);
  return problems;
}

/** Traffic is sent to a resource only when everything behind it is ready and protected. */
function orderReadiness(writes: Action[], ready: Map<Link, Action>, { inputs, future }: EndState): void {
  const policies = new Map<Link, Action>();
  for (const action of writes)
    if (isPolicyCall(action.method) && linksTakenUp(action, inputs).length > 0)
      policies.set(action.resource, action);
  const behind = (links: Link[]): Link[] =>
    links
      .flatMap((link) => future.get(link) ?? [])
      .flatMap((resource) => future.downstreamOf(resource))
      .map(linkOf);

  for (const action of writes) {
    const needed = behind(linksTakenUp(action, inputs)).map((link) => ready.get(link));
    // Any edit to a URL map may send new requests to a service that it already names.
    if (actsOn(action, 'urlMaps'))
      needed.push(...behind([action.resource]).map((link) => policies.get(link)));
    for (const other of new Set(needed))
      if (other && other.resource !== action.resource) putAfter(action, other);
  }
}

/** A service loses a protection or a backend only after the change has moved routes away from it. */
function orderWeakening(actions: Action[], { inputs, future }: EndState): void {
  const served = servedIn(future);
  const leaving = new Map<Link, Action[]>();
  for (const action of actions) {
    const letGo = linksLetGo(action, inputs);
    // Resources that stay in use don't wait for a frontend: that would lengthen the outage while a rule is replaced.
    const abandoned = letGo
      .flatMap((link) => inputs.live.get(link) ?? [])
      .flatMap((resource) => inputs.live.downstreamOf(resource).map(linkOf))
      .filter((link) => !served.has(link));
    for (const link of new Set([...letGo, ...abandoned]))
      leaving.set(link, [...(leaving.get(link) ?? []), action]);
  }
  const weakens = (action: Action): boolean =>
    protectionsLost(action.expected, action.result).length > 0 ||
    linksLetGo(action, inputs).some((link) => MEMBERS.includes(partsOf(link).collection));
  for (const action of actions.filter((one) => one.result && weakens(one)))
    for (const other of leaving.get(action.resource) ?? []) putAfter(action, other);
}

/** A classic rule may lead to managed services, but a managed rule never to classic ones. */
function orderMigrations(writes: Action[], { future }: EndState): void {
  const migrating = writes.filter(({ changes }) =>
    changes.some(({ path }) => path === 'loadBalancingScheme'),
  );
  for (const rule of migrating.filter((action) => actsOn(action, 'forwardingRules'))) {
    const behind = new Set(future.downstreamOf(rule.result as Resource).map(linkOf));
    const toClassic = schemeOf(rule.result as Resource) === 'EXTERNAL';
    for (const service of migrating.filter((action) => action !== rule && behind.has(action.resource)))
      if (toClassic) putAfter(service, rule);
      else putAfter(rule, service);
  }
}

function orderPrerequisites(actions: Action[], { future }: EndState): void {
  const newRules = actions.filter(
    (action) => action.method === 'insert' && actsOn(action, 'forwardingRules'),
  );
  for (const action of actions) {
    if (action.result && actsOn(action, 'subnetworks') && isProxyOnly(action.result))
      for (const rule of newRules) putAfter(rule, action);
    if (action.method !== 'setNamedPorts') continue;
    const users = new Set(future.usersOf(action.resource).map(linkOf));
    for (const other of actions) if (other.result && users.has(other.resource)) putAfter(other, action);
  }
}

/** Nothing refers to a firewall rule: it opens before traffic moves, and closes after. */
function orderFirewalls(actions: Action[]): void {
  const firewalls = actions.filter((action) => actsOn(action, 'firewalls'));
  const movingTraffic = actions.filter(
    (action) =>
      action.expected &&
      action.traffic !== 'unaffected' &&
      !action.incidental &&
      !actsOn(action, 'firewalls'),
  );
  const opening = firewalls.filter(({ result }) => result);
  for (const firewall of firewalls) {
    if (firewall.method === 'insert')
      for (const action of movingTraffic.filter(({ result }) => result)) putAfter(action, firewall);
    if (firewall.method === 'delete')
      for (const action of [...opening, ...movingTraffic]) putAfter(firewall, action);
  }
}

const circular = (action: Action, needed: Action): Problem =>
  planError(
    'circular-order',
    action.resource,
    `The changes to ${describeLink(action.resource)} and ${describeLink(needed.resource)} each need the other to come first.`,
    'Make them in two changes.',
  );
