import { ResourceGraph } from '@/lib/catalog/graph/graph';
import {
  findAppliedEndpoints,
  findBaselines,
  storeAppliedEndpoints,
  storeBaselines,
} from '@/lib/db/baselines';
import type { ProjectTransaction } from '@/lib/db/client';
import { findEndpoints } from '@/lib/db/endpoint-lists';
import {
  findHolders,
  findOwners,
  loadLoadBalancer,
  storeApplied,
  storeAttached,
  updateLoadBalancer,
  type LoadBalancerRow,
} from '@/lib/db/load-balancers';
import { appendRevision, findDesired } from '@/lib/db/revisions';
import { findLive } from '@/lib/db/snapshots';
import { ENDPOINTS, holdsOwnEndpoints } from '@/lib/diff/endpoints';
import { keyNameAt, namesWith, signedUrlKeyNamesOf, withKeyNames } from '@/lib/diff/signed-url-keys';
import { takeFields } from '@/lib/diff/take';
import { toDesired } from '@/lib/diff/writable';
import { withoutResource, type LoadBalancerDocument } from '@/lib/model/document';
import { asObjects, sameJson } from '@/lib/model/json';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import type { RevisionCause } from '@/lib/records/load-balancers';
import { canBeOwned, findReferredTo, referredTo } from '../projects/surroundings';
import { attachedAmong, FRONTEND } from './attached';
import { type Difference } from './differences';
import { owns } from './ledger';

/**
 * Makes live values the baselines. A resource's owner gets a revision with them, and takes in what they newly lead to.
 * Returns those owners.
 */
export async function absorb(
  { projectId }: ProjectTransaction,
  differences: Difference[],
  revision: { cause: RevisionCause; authorName: string },
  check?: (
    owner: LoadBalancerRow,
    before: LoadBalancerDocument,
    after: LoadBalancerDocument,
  ) => Promise<void>,
): Promise<LoadBalancerRow[]> {
  const links = differences.map(({ resource }) => resource);
  const live = await findLive([projectId], { links });
  const owners = (await findHolders(projectId, links)).filter((holder) =>
    links.some((link) => owns(holder, link)),
  );
  const unowned = differences.filter(({ resource }) => !owners.some((owner) => owns(owner, resource)));
  const baselines = await findBaselines(
    projectId,
    unowned.map(({ resource }) => resource),
  );
  await storeBaselines(projectId, withLiveValues(baselines, live, unowned));
  const endpoints = differences.filter(({ path }) => path === ENDPOINTS);
  await storeAppliedEndpoints(
    projectId,
    new Map(endpoints.map(({ resource, after }) => [resource, asObjects(after)])),
  );

  const moved: LoadBalancerRow[] = [];
  for (const { id } of owners) {
    const owner = await loadLoadBalancer(id);
    const own = differences.filter(({ resource }) => owns(owner, resource));
    const applied = withLiveValues(owner.applied, live, own);
    const joining = await newlyUsed(projectId, owner.applied, applied);
    const desired = await findDesired(owner);
    const document =
      desired && (await withEndpointsOf(projectId, joining, revised(desired, live, own, joining)));
    if (document && !sameJson(document, desired)) {
      await check?.(owner, desired, document);
      await appendRevision({ loadBalancerId: id, document, ...revision });
    }
    if (applied.length === 0) await updateLoadBalancer(id, { deletedAt: new Date() });
    const stored = await storeApplied(id, [...applied, ...joining]);
    moved.push(joining.length > 0 ? await withAttached(stored) : stored);
  }
  return moved;
}

/** What it has just taken in may have other ways in, and no scan looks for those until a frontend changes. */
async function withAttached(owner: LoadBalancerRow): Promise<LoadBalancerRow> {
  const live = await findLive([owner.projectId], { collections: FRONTEND });
  const attached = attachedAmong(live, await findOwners(owner.projectId)).get(owner.id) ?? [];
  if (attached.every((link) => owner.attached.includes(link))) return owner;
  await storeAttached(owner.id, attached);
  return loadLoadBalancer(owner.id);
}

/** What `after` leads to and `before` did not, where it has no owner. Each comes as its baseline, so its drift stays. */
async function newlyUsed(projectId: string, before: Resource[], after: Resource[]): Promise<Resource[]> {
  const used = new Set((await findReferredTo(projectId, before)).map(linkOf));
  const found = await findReferredTo(projectId, after);
  // A load balancer that uses a shared map does not own the entries that others added.
  const entries = found.filter((resource) => collectionOf(resource) === 'certificateMapEntries');
  const behindMaps = new Set([...entries, ...referredTo(entries, found)].map(linkOf));
  const reached = found.filter(
    (resource) => canBeOwned(resource) && !used.has(linkOf(resource)) && !behindMaps.has(linkOf(resource)),
  );
  const links = reached.map(linkOf);
  const owners = await findOwners(projectId, links);
  const { resources } = new ResourceGraph([...(await findBaselines(projectId, links)), ...reached]);
  return resources.filter((resource) => !owners.has(linkOf(resource)));
}

async function withEndpointsOf(
  projectId: string,
  joining: Resource[],
  document: LoadBalancerDocument,
): Promise<LoadBalancerDocument> {
  const groups = joining.filter(holdsOwnEndpoints).map(linkOf);
  const known = [
    ...(await findEndpoints(projectId, groups)),
    ...(await findAppliedEndpoints(projectId, groups)),
  ];
  if (known.length === 0) return document;
  return { ...document, endpoints: { ...document.endpoints, ...Object.fromEntries(known) } };
}

const inBodies = (differences: Difference[]): Difference[] =>
  differences.filter(({ kind, path }) => kind !== 'recreated' && path !== ENDPOINTS && !keyNameAt(path));

function withLiveKeys(resource: Resource, was: Resource | undefined, differences: Difference[]): Resource {
  const names = differences.reduce(
    (held, { resource: link, path, after }) => {
      const keyName = link === linkOf(resource) && keyNameAt(path);
      return keyName ? namesWith(held, keyName, after !== undefined) : held;
    },
    signedUrlKeyNamesOf(was ?? resource),
  );
  return withKeyNames(resource, names);
}

function withLiveValues(resources: Resource[], live: Resource[], differences: Difference[]): Resource[] {
  const newIds = new Map(
    differences.filter(({ kind }) => kind === 'recreated').map(({ resource, after }) => [resource, after]),
  );
  const before = new ResourceGraph(resources);
  return takeFields(resources, live, inBodies(differences))
    .map((resource) => withLiveKeys(resource, before.at(linkOf(resource)), differences))
    .map((resource) =>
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
      const keyName = keyNameAt(path);
      if (keyName) {
        const others = (document.signedUrlKeys?.[resource] ?? []).filter((key) => key.keyName !== keyName);
        const keys = after === undefined ? others : [...others, { keyName }];
        return { ...document, signedUrlKeys: { ...document.signedUrlKeys, [resource]: keys } };
      }
      if (path !== ENDPOINTS) return document;
      return { ...document, endpoints: { ...document.endpoints, [resource]: asObjects(after) } };
    },
    { ...desired, resources },
  );
}
