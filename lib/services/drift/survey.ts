import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { referencesOf } from '@/lib/catalog/graph/references';
import {
  deleteBaselines,
  findAppliedEndpoints,
  findBaselines,
  storeAppliedEndpoints,
  storeBaselines,
} from '@/lib/db/baselines';
import type { ProjectTransaction } from '@/lib/db/client';
import { findOpenAmong, findOpenDrift, type DriftRow } from '@/lib/db/drifts';
import { findEndpoints } from '@/lib/db/endpoint-lists';
import { findOwners, type Holder, type LoadBalancerRow } from '@/lib/db/load-balancers';
import { findDesired } from '@/lib/db/revisions';
import { findLive } from '@/lib/db/snapshots';
import { holdsOwnEndpoints, sameEndpoints, type Endpoints } from '@/lib/diff/endpoints';
import type { DriftSides } from '@/lib/journey/drift';
import { partsOf, type Link } from '@/lib/model/link';
import { identityOf, linkOf, type Resource } from '@/lib/model/resource';
import { footprintOf, foreignLinksIn } from '../load-balancers/footprint';
import { findReferredTo, referredTo } from '../projects/surroundings';
import { canDrift, isTracked, differencesBetween, endpointDifferences, type Difference } from './differences';
import { shownAs } from './ledger';

/** A load balancer's footprint, as last seen, against the baselines. */
export interface Survey {
  /** All in it that can drift, and the forwarding rules among those that have no owner. */
  footprint: Link[];
  attached: Link[];
  /** All of it that is live, whether it can drift or not. */
  resources: Resource[];
  /** What it refers to in other projects that can drift. */
  foreign: Link[];
  /** Those that have a baseline. */
  compared: Set<Link>;
  differences: Difference[];
  sides: DriftSides;
  /** Whether a group's endpoints, or what a stand-in holds, have not been read yet. */
  isPartlyUnread: boolean;
  /** The open drift of this footprint and of the one before. */
  open: DriftRow[];
}

/** How far a load balancer reaches now. */
export interface Reach extends Pick<Survey, 'footprint'> {
  all: Resource[];
  reached: Resource[];
  live: Map<Link, Resource>;
  beside: Link[];
  guests: Link[];
  entrances: Link[];
}

/** The first half of a survey, which writes nothing. */
export async function reachOf(loadBalancer: LoadBalancerRow): Promise<Reach> {
  const { projectId, links, applied, standsForId } = loadBalancer;
  const guests = links.length > 0 ? loadBalancer.attached.filter((link) => !links.includes(link)) : [];
  const entrances = standsForId ? loadBalancer.foreign : [];
  const all = await footprintOf({ ...loadBalancer, attached: [...guests, ...entrances] });
  const { reached, named } = extentOf(applied, all);
  const live = new Map(reached.map((resource) => [linkOf(resource), resource]));
  const beside = named.filter((link) => !live.has(link) && !links.includes(link));
  for (const resource of beside.length > 0 ? await findLive([projectId], { links: beside }) : [])
    live.set(linkOf(resource), resource);

  const footprint = [...new Set([...links, ...guests, ...entrances, ...live.keys(), ...named])];
  return { footprint, all, reached, live, beside, guests, entrances };
}

export async function survey(
  tx: ProjectTransaction,
  loadBalancer: LoadBalancerRow,
  known?: Reach,
): Promise<Survey> {
  const { projectId, links, applied, standsForId } = loadBalancer;
  const { footprint, all, reached, live, beside, guests, entrances } = known ?? (await reachOf(loadBalancer));
  const owned = new Set(links);
  const others = footprint.filter((link) => !owned.has(link));
  const owners = others.length > 0 ? await findOwners(projectId, others) : new Map();
  const attached = guests.filter((link) => !owners.has(link));
  const used = others.filter((link) => !attached.includes(link));
  const expected = [...applied, ...(await baselinesOf(tx, used, live, (link) => owners.has(link)))];

  const open = await findOpenDrift(
    projectId,
    [...footprint, ...loadBalancer.footprint],
    shownAs(loadBalancer),
  );
  const ownerOf = (link: Link): Holder | undefined =>
    links.includes(link) ? loadBalancer : owners.get(link);
  const groups = [...live.values()].filter(holdsOwnEndpoints);
  const endpoints = await findEndpoints(projectId, groups.map(linkOf));
  const differences = [
    ...differencesBetween(expected, [...live.values()]),
    ...(await driftedEndpoints(tx, groups, endpoints, ownerOf)),
  ];
  const foreign = standsForId ? entrances : foreignLinksIn(reached);
  const compared = new Set(expected.map(linkOf));
  const isPartlyUnread =
    endpoints.size < groups.length || entrances.some((link) => !all.some((one) => linkOf(one) === link));
  // An entry of a map that was pointed elsewhere no longer leads to the certificate that it had.
  const drifted = new Set(differences.map(({ resource }) => resource));
  const repointed = expected.filter((one) => identityOf(one).api && drifted.has(linkOf(one)));
  const former = repointed.length > 0 ? await findReferredTo(projectId, repointed) : [];
  const sides = {
    expected,
    live: [...former, ...all, ...[...live.values()].filter((one) => beside.includes(linkOf(one)))],
  };
  return { footprint, resources: all, attached, foreign, compared, differences, sides, isPartlyUnread, open };
}

/** What can drift of a footprint, and what that names. A policy that was detached by hand, or can't be read, is named. */
function extentOf(applied: Resource[], footprint: Resource[]): { reached: Resource[]; named: Link[] } {
  const own = new Set(applied.map(linkOf));
  const reached = footprint.filter((resource) => own.has(linkOf(resource)) || isTracked(resource));
  return { reached, named: [...new Set([...applied, ...reached].flatMap(namedBy))] };
}

export type FreshSurvey = Pick<Survey, 'footprint' | 'resources'> & {
  /** Nothing in it differs, has open drift, has endpoints or lies in another project. If not, it needs `trackDrift`. */
  isSettled: boolean;
};

/** The same for many load balancers whose resources have just become their baselines, in a few queries for them all. */
export async function surveyFresh(tx: ProjectTransaction, owned: Resource[][]): Promise<FreshSurvey[]> {
  const { projectId } = tx;
  const pool = [...owned.flat(), ...(await findReferredTo(projectId, owned.flat()))];
  const graph = new ResourceGraph(pool);
  const surveys = owned.map((applied) => {
    const resources = [...applied, ...referredTo(applied, graph)];
    const { reached, named } = extentOf(applied, resources);
    const isSelfContained = !reached.some(holdsOwnEndpoints) && foreignLinksIn(reached).length === 0;
    return { resources, footprint: [...new Set([...reached.map(linkOf), ...named])], isSelfContained };
  });
  const links = [...new Set(surveys.flatMap(({ footprint }) => footprint))];
  const own = new Set(owned.flat().map(linkOf));
  const used = links.filter((link) => !own.has(link));
  const live = new Map(pool.map((resource) => [linkOf(resource), resource]));
  const owners = used.length > 0 ? await findOwners(projectId, used) : new Map();
  const expected = await baselinesOf(tx, used, live, (link) => owners.has(link));
  const seen = expected.flatMap((resource) => live.get(linkOf(resource)) ?? []);
  const unsettled = new Set([
    ...differencesBetween(expected, seen).map(({ resource }) => resource),
    ...(await findOpenAmong([projectId], links)).map(({ link }) => link),
  ]);
  return surveys.map(({ isSelfContained, ...found }) => ({
    ...found,
    isSettled: isSelfContained && !found.footprint.some((link) => unsettled.has(link)),
  }));
}

/** A group with no owner is expected to keep the endpoints that it was first seen with. */
async function driftedEndpoints(
  { projectId }: ProjectTransaction,
  groups: Resource[],
  live: Endpoints,
  ownerOf: (link: Link) => Holder | undefined,
): Promise<Difference[]> {
  const applied = await findAppliedEndpoints(projectId, [...live.keys()]);
  const settled: Endpoints = new Map();
  for (const group of groups) {
    const link = linkOf(group);
    const [owner, before, found] = [ownerOf(link), applied.get(link), live.get(link)];
    if (!found || (before && sameEndpoints(group, before, found))) continue;
    const desired = owner && ((await findDesired(owner))?.endpoints?.[link] ?? []);
    if (!before) settled.set(link, desired ?? found);
    // A change has asked for the endpoints that somebody had set by hand.
    else if (desired && sameEndpoints(group, desired, found)) settled.set(link, found);
  }
  await storeAppliedEndpoints(projectId, settled);
  return endpointDifferences(groups, new Map([...applied, ...settled]), live);
}

/**
 * What a resource refers to in its own project. Endpoint groups are left out, since most are a controller's.
 * So is Certificate Manager: what Plumbline may not read there does not make a load balancer's state unknown.
 */
const namedBy = (resource: Resource): Link[] =>
  referencesOf(resource)
    .map(({ link }) => link)
    .filter((link) => {
      const { api, project, collection } = partsOf(link);
      return (
        !api &&
        canDrift(link) &&
        collection !== 'networkEndpointGroups' &&
        project === identityOf(resource).project
      );
    });

/** What has no owner is expected to stay as it was first seen in a footprint, for as long as it exists. */
async function baselinesOf(
  { projectId }: ProjectTransaction,
  links: Link[],
  live: Map<Link, Resource>,
  isOwned: (link: Link) => boolean,
): Promise<Resource[]> {
  const stored = await findBaselines(projectId, links);
  const known = stored.map(linkOf);
  const fresh = links.filter((link) => !known.includes(link)).flatMap((link) => live.get(link) ?? []);
  const gone = known.filter((link) => !live.has(link) && !isOwned(link));
  await storeBaselines(projectId, fresh);
  await deleteBaselines(projectId, gone);
  return [...stored.filter((resource) => !gone.includes(linkOf(resource))), ...fresh];
}
