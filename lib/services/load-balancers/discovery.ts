import { discover } from '@/lib/catalog/graph/discover';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { outlineOf, titleOf, writerOf } from '@/lib/catalog/graph/outline';
import { findOwners } from '@/lib/db/load-balancers';
import { findPushed } from '@/lib/db/revisions';
import { findLive } from '@/lib/db/snapshots';
import { partsOf, type Link, type LinkParts } from '@/lib/model/link';
import { ownerSignsOf } from '@/lib/model/owner-signs';
import { covers } from '@/lib/model/unread';
import { mayLeadTo } from '@/lib/plan/unread';
import type { User } from '@/lib/records/accounts';
import { projectRef, reachProject } from '../access';
import { lastScanOf } from '../projects/projects';
import type { Discovery } from '../views/load-balancers';

type Chain = { resources: Link[]; anchor?: Link };

export const rulesAmong = (links: Link[]): Link[] =>
  links.filter((link) => partsOf(link).collection === 'forwardingRules');

/** What a discovered load balancer is known by: its rules, and what they lead to. */
export const keysOf = ({ resources, anchor }: Chain): Link[] => [
  ...rulesAmong(resources),
  ...(anchor ? [anchor] : []),
];

/** Who has it already. */
export const ownerOf = <Owner>(found: Chain, owners: Map<Link, Owner>): Owner | undefined =>
  keysOf(found)
    .map((link) => owners.get(link))
    .find(Boolean);

/** What the last scan found in a project. */
export async function discoverProject(user: User, projectId: string): Promise<Discovery> {
  const project = await reachProject(user, projectId);
  const graph = new ResourceGraph(await findLive([projectId]));
  const owners = await findOwners(projectId);
  const pushed = await findPushed(projectId);
  const { loadBalancers, orphans } = discover(graph.resources);
  const lastScan = await lastScanOf(projectId);
  const failures = lastScan?.failures ?? [];
  // A scan says nothing of another project, nor of what it could not read.
  const isGone = (parts: LinkParts): boolean =>
    parts.project === project.name && !failures.some((failure) => covers(failure, parts));
  const found = loadBalancers.map((one) => {
    const { name, type, resources, shared, missing } = one;
    const owner = ownerOf(one, owners);
    const live = resources.flatMap((link) => graph.get(link) ?? []);
    const facts = outlineOf(live);
    return {
      key: rulesAmong(resources)[0],
      name: owner?.name ?? name,
      title: titleOf({ name: owner?.name ?? name, facts }),
      writer: writerOf({ mode: owner?.mode ?? 'watched', facts }),
      type,
      resources,
      addresses: facts.addresses,
      shared,
      missing: missing.filter((link) => isGone(partsOf(link))),
      signs: ownerSignsOf(live),
      isPushed: owner !== undefined && pushed.has(owner.id),
      loadBalancerId: owner?.id,
      mode: owner?.mode,
      isDecided: owner?.automatic === false,
      isLeftOut: !owner && keysOf(one).some((link) => project.leftOut.includes(link)),
    };
  });
  // Whatever is between a forwarding rule and a resource may be in a list that failed.
  const mayBeInUse = (link: Link): boolean =>
    failures.some((failure) => mayLeadTo({ project: project.name, ...failure }, link));
  return {
    project: projectRef(project),
    loadBalancers: found.sort((a, b) => a.name.localeCompare(b.name)),
    orphans: orphans.filter((link) => !owners.has(link) && !mayBeInUse(link)),
    lastScan,
  };
}
