import type { DriftRow } from '@/lib/db/drifts';
import { storePolicies, type LoadBalancerRow } from '@/lib/db/load-balancers';
import { findDesired } from '@/lib/db/revisions';
import { findLive } from '@/lib/db/snapshots';
import { ResourceGraph } from '@/lib/model/graph';
import { asObjects, sameJson, type JsonObject } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import {
  differencesBetween,
  endpointDifference,
  ENDPOINTS,
  policyLinksOf,
  type Difference,
} from './differences';

/** What is not in a load balancer's own snapshots. Where it is left out, open drift says how it last was. */
export interface Extras {
  attached?: Resource[];
  endpoints?: Map<Link, JsonObject[]>;
}

/** All the ways in which a load balancer, as last seen, differs from what it should be. */
export async function survey(
  loadBalancer: LoadBalancerRow,
  open: DriftRow[],
  extras: Extras,
): Promise<Difference[]> {
  const { projectId, links, applied } = loadBalancer;
  const wasAttached = open.filter(({ kind }) => kind === 'attached').map(({ link }) => link);
  const policyLinks = policyLinksOf(applied);
  const graph = new ResourceGraph(
    await findLive([projectId], { links: [...links, ...policyLinks, ...wasAttached] }),
  );
  const liveOf = (wanted: Link[]): Resource[] => wanted.flatMap((link) => graph.get(link) ?? []);

  const owned = liveOf(links);
  const attached = extras.attached ?? liveOf(wasAttached);
  const policies = await expectedPolicies(loadBalancer, policyLinks, graph);
  const inForce = policyLinksOf(owned).filter((link) => policyLinks.includes(link) && graph.get(link));
  return [
    ...differencesBetween(applied, [...owned, ...attached]),
    ...differencesBetween(
      policies.filter((policy) => inForce.includes(linkOf(policy))),
      liveOf(inForce),
    ),
    ...(await endpointDifferences(loadBalancer, owned, open, extras)),
  ];
}

/** A policy is expected to stay as it was when the load balancer began to use it. */
async function expectedPolicies(
  loadBalancer: LoadBalancerRow,
  links: Link[],
  live: ResourceGraph,
): Promise<Resource[]> {
  const known = new ResourceGraph(loadBalancer.policies);
  const policies = links.flatMap((link) => known.get(link) ?? live.get(link) ?? []);
  if (!sameJson([links, policies.map(linkOf)], [loadBalancer.policyLinks, loadBalancer.policies.map(linkOf)]))
    await storePolicies(loadBalancer.id, policies, links);
  return policies;
}

async function endpointDifferences(
  loadBalancer: LoadBalancerRow,
  owned: Resource[],
  open: DriftRow[],
  { endpoints }: Extras,
): Promise<Difference[]> {
  const lastRead = open
    .filter(({ path }) => path === ENDPOINTS)
    .map(({ link, values }) => [link, asObjects(values.after)] as const);
  const live = new Map([...lastRead, ...(endpoints ?? [])]);
  const groups = owned.filter((resource) => live.has(linkOf(resource)));
  const desired = groups.length > 0 ? await findDesired(loadBalancer) : undefined;
  return groups.flatMap((group) =>
    endpointDifference(group, desired?.endpoints?.[linkOf(group)] ?? [], live.get(linkOf(group)) ?? []),
  );
}
