import { findOwners } from '@/lib/db/load-balancers';
import { findLive } from '@/lib/db/snapshots';
import { discover } from '@/lib/model/discover';
import { ResourceGraph } from '@/lib/model/graph';
import { asString } from '@/lib/model/json';
import { partsOf, type Link } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import { groupBy } from '../group-by';

/** All that decides which load balancer a forwarding rule belongs to. */
const FRONTEND = [
  'addresses',
  'forwardingRules',
  'targetHttpProxies',
  'targetHttpsProxies',
  'targetTcpProxies',
  'targetSslProxies',
  'targetGrpcProxies',
  'urlMaps',
];

export const isFrontend = (link: Link): boolean => FRONTEND.includes(partsOf(link).collection);

/** The forwarding rules that have no owner and lead into a load balancer, by that load balancer's id. */
export async function findAttached(projectId: string): Promise<Map<string, Resource[]>> {
  const graph = new ResourceGraph(await findLive([projectId], { collections: FRONTEND }));
  const owners = await findOwners(projectId);
  const attached = discover(graph.resources).loadBalancers.flatMap(({ anchor, resources }) => {
    const rules = resources.filter((link) => partsOf(link).collection === 'forwardingRules');
    const ruleOwners = rules.map((link) => owners.get(link));
    return rules.flatMap((link) => {
      const rule = graph.get(link);
      if (!rule || owners.has(link)) return [];
      // A proxy that was pointed at somebody else's map is still ours, and so is what arrives through it.
      const proxy = graph.get(asString(rule.target), rule);
      const proxyOwner = proxy && owners.get(linkOf(proxy));
      const owner = owners.get(anchor) ?? (ruleOwners.includes(proxyOwner) ? proxyOwner : undefined);
      return owner ? { id: owner.id, rule } : [];
    });
  });
  return new Map(
    [...groupBy(attached, ({ id }) => id)].map(([id, own]) => [id, own.map(({ rule }) => rule)]),
  );
}
