import {
  findOwners,
  storeApplied,
  storePolicies,
  updateLoadBalancer,
  type LoadBalancerRow,
} from '@/lib/db/load-balancers';
import { appendRevision, findDesired } from '@/lib/db/revisions';
import { findLive } from '@/lib/db/snapshots';
import { takeFields } from '@/lib/diff/take';
import { toDesired } from '@/lib/diff/writable';
import { isOwnable } from '@/lib/model/collections';
import { withoutResource, type LoadBalancerDocument } from '@/lib/model/document';
import { ResourceGraph } from '@/lib/model/graph';
import { asObjects, sameJson } from '@/lib/model/json';
import { partsOf } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import { newlyUsed } from '../projects/surroundings';
import type { RevisionCause } from '../views/load-balancers';
import { ENDPOINTS, type Difference } from './differences';

/**
 * Makes live values the applied and the desired ones, and takes in what they newly lead to.
 * Call it in the project's transaction.
 */
export async function absorb(
  loadBalancer: LoadBalancerRow,
  differences: Difference[],
  revision: { cause: RevisionCause; authorName: string },
): Promise<LoadBalancerRow> {
  const { id, projectId } = loadBalancer;
  const live = await findLive([projectId], { links: differences.map(({ resource }) => resource) });
  const own = differences.filter(({ resource }) => isOwnable(partsOf(resource).collection));
  if (own.length < differences.length) {
    const ofPolicies = differences.filter((difference) => !own.includes(difference));
    await storePolicies(id, withLiveValues(loadBalancer.policies, live, ofPolicies));
  }

  const moved = withLiveValues(loadBalancer.applied, live, own);
  const owners = await findOwners(projectId);
  const joining = await newlyUsed(projectId, loadBalancer.applied, moved, (link) => owners.has(link));
  const desired = await findDesired(loadBalancer);
  const document = desired && revised(desired, live, own, joining);
  if (document && !sameJson(document, desired))
    await appendRevision({ loadBalancerId: id, document, ...revision });
  if (moved.length === 0) await updateLoadBalancer(id, { deletedAt: new Date() });
  return storeApplied(id, [...moved, ...joining]);
}

const inBodies = (differences: Difference[]): Difference[] =>
  differences.filter(({ kind, path }) => kind !== 'recreated' && path !== ENDPOINTS);

function withLiveValues(resources: Resource[], live: Resource[], differences: Difference[]): Resource[] {
  const newIds = new Map(
    differences.filter(({ kind }) => kind === 'recreated').map(({ resource, after }) => [resource, after]),
  );
  return takeFields(resources, live, inBodies(differences)).map((resource) =>
    newIds.has(linkOf(resource)) ? { ...resource, id: newIds.get(linkOf(resource)) } : resource,
  );
}

function revised(
  desired: LoadBalancerDocument,
  live: Resource[],
  differences: Difference[],
  joining: Resource[],
): LoadBalancerDocument {
  const taken = takeFields(desired.resources, live.map(toDesired), inBodies(differences));
  const { resources } = new ResourceGraph([...taken, ...joining.map(toDesired)]);
  return differences.reduce<LoadBalancerDocument>(
    (document, { kind, resource, path, after }) => {
      if (kind === 'deleted') return withoutResource(document, resource);
      if (path !== ENDPOINTS) return document;
      return { ...document, endpoints: { ...document.endpoints, [resource]: asObjects(after) } };
    },
    { ...desired, resources },
  );
}
