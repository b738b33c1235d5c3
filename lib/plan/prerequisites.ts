import type { ResourceGraph } from '@/lib/catalog/graph/graph';
import { GOOGLE_RANGES } from '@/lib/catalog/rules/backend/prerequisites';
import { rangeHolds } from '@/lib/catalog/rules/frontend/addressing';
import type { Comparison } from '@/lib/diff/compare';
import { asObjects, asStrings, type JsonObject } from '@/lib/model/json';
import { collectionOf, describeLink, identityOf, linkOf, type Resource } from '@/lib/model/resource';
import { ActionChain, type Action } from './action';
import { linkAt } from './frontends';
import { byLink, type PlanInputs } from './inputs';
import { lacking } from './members';
import { inWords } from './problems';

/** What a change makes in resources that it does not own. They are made once and never taken away. */
export function prerequisiteActions(inputs: PlanInputs, comparison: Comparison): Action[] {
  const base = byLink(inputs.base.resources);
  return inputs.draft.resources.flatMap((resource) => {
    const link = linkOf(resource);
    const live = inputs.live.get(link);
    const chain = new ActionChain(link, live, comparison);
    if (collectionOf(resource) === 'subnetworks' && !live && isKnownToBeMissing(resource, inputs)) {
      const reason = `Creates ${describeLink(link)}, which the load balancer needs. It is kept when the load balancer is deleted.`;
      chain.add({ method: 'insert', traffic: 'unaffected', reason }, resource);
    }
    if (collectionOf(resource) === 'instanceGroups' && live) addNamedPorts(chain, resource, base.get(link));
    return chain.actions;
  });
}

export const isProxyOnly = (subnet: Resource): boolean => String(subnet.purpose).endsWith('_MANAGED_PROXY');

/** A firewall rule that lets in Google's probes or a network's proxies. Every load balancer there may rely on it. */
export function admitsProbes(resource: Resource, live: ResourceGraph): boolean {
  if (collectionOf(resource) !== 'firewalls' || !resource.allowed || resource.direction === 'EGRESS')
    return false;
  const proxies = live
    .all('subnetworks')
    .filter((subnet) => isProxyOnly(subnet) && linkAt(subnet, 'network') === linkAt(resource, 'network'));
  const ranges = [...GOOGLE_RANGES, ...proxies.map(({ ipCidrRange }) => ipCidrRange)];
  return asStrings(resource.sourceRanges).some((source) => ranges.some((range) => rangeHolds(range, source)));
}

/** Offline, only a file that holds the network holds all its subnets. */
function isKnownToBeMissing(subnet: Resource, inputs: PlanInputs): boolean {
  if (inputs.live.get(linkAt(subnet, 'network'))) return inputs.knowsProject || isProxyOnly(subnet);
  const { project } = identityOf(subnet);
  return (
    inputs.knowsProject && [...inputs.draftOwned.values()].some((own) => identityOf(own).project === project)
  );
}

function addNamedPorts(chain: ActionChain, group: Resource, before: Resource | undefined): void {
  const live = chain.state as Resource;
  const held = asObjects(live.namedPorts);
  const spell = ({ name, port }: JsonObject): string => `${name}:${port}`;
  const added = lacking(asObjects(group.namedPorts), [...held, ...asObjects(before?.namedPorts)], spell);
  if (added.length === 0) return;
  const reason = `Adds the named port ${inWords(added.map(spell))} to ${describeLink(chain.link)} and keeps its other named ports.`;
  chain.add(
    { method: 'setNamedPorts', traffic: 'unaffected', reason },
    { ...live, namedPorts: [...held, ...added] },
  );
}
