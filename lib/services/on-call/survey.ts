import pLimit from 'p-limit';
import { findServing } from '@/lib/db/drains';
import { findOwners, type Holder } from '@/lib/db/load-balancers';
import type { ProjectRow } from '@/lib/db/projects';
import { findLastScans } from '@/lib/db/scans';
import { named, some } from '@/lib/journey/finding';
import { groupBy } from '@/lib/model/group-by';
import { lastSegment, parseLink, regionOf, type Link } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import { covers } from '@/lib/model/unread';
import {
  groupsIn,
  isBackendService,
  isZone,
  mayServeFromGroup,
  scalersIn,
  scalersOf,
  withOnly,
} from '@/lib/plan/drain';
import type { User } from '@/lib/records/accounts';
import { idsOf, isReal, projectRef, reachableProjects, withProjects } from '../access';
import { readHealth } from '../backend-health/read';
import { describeFailure } from '../failure';
import { gatewayFor } from '../gateways';
import { Refusal } from '../refusal';
import type { DrainBackend, DrainService } from '../views/on-call';

/** Each is read while somebody waits. */
const MOST_SERVICES = 500;
const READS_AT_ONCE = 12;

export type Seen = { project: ProjectRow; resource: Resource; owner?: Holder; unread?: string };

/** Backend services, target pools and rules with a target instance, as the last scans and applies saw them. */
export async function servicesOf(projects: ProjectRow[]): Promise<Seen[]> {
  const rows = await findServing(idsOf(projects));
  return withProjects(rows, projects)
    .map(([{ resource }, project]) => ({ project, resource }))
    .sort((a, b) => linkOf(a.resource).localeCompare(linkOf(b.resource)));
}

export const inPlace = (services: Seen[], place: string): Seen[] =>
  services.filter(({ resource }) => groupsIn(resource, place).length > 0);

/**
 * Asks Google for each backend service now, and never for a group: the place may be down. What is gone is left out.
 * What has no scaler must not delay a drain, so it stays as it was last seen.
 */
export async function readAgain(services: Seen[]): Promise<Seen[]> {
  if (services.filter(({ resource }) => isBackendService(resource)).length > MOST_SERVICES)
    throw new Refusal('invalid', `This covers more than ${MOST_SERVICES} services. Choose one project.`);
  const owners = new Map<ProjectRow, Map<Link, Holder>>();
  for (const [project, own] of groupBy(services, (one) => one.project))
    owners.set(
      project,
      await findOwners(
        project.id,
        own.map(({ resource }) => linkOf(resource)),
      ),
    );
  const read = await pLimit(READS_AT_ONCE).map(services, async (seen): Promise<Seen[]> => {
    const link = linkOf(seen.resource);
    const owner = owners.get(seen.project)!.get(link);
    if (!isBackendService(seen.resource)) return [{ ...seen, owner }];
    try {
      const resource = await gatewayFor(seen.project).brief().get(link);
      return resource ? [{ ...seen, owner, resource }] : [];
    } catch (error) {
      return [{ ...seen, owner, unread: describeFailure(error).message }];
    }
  });
  return read.flat();
}

/** Why Plumbline may not write to a service, if it may not. */
export function whyNotOurs({ owner, unread }: Seen): string | undefined {
  if (!owner)
    return 'No load balancer in Plumbline owns this service. Adopt its load balancer to change it here.';
  if (owner.mode === 'managed') return unread && `The service could not be read. ${unread}`;
  const writer = owner.facts?.writer;
  return writer
    ? `${writer} writes ${owner.name}, and Plumbline only watches it. Change it there.`
    : `Plumbline only watches ${owner.name}. Adopt it to change it here.`;
}

/** Asks Google about some of a service's backends. With `asIfServing`, drained ones count too. */
export async function healthOf(
  { project, resource }: Seen,
  groups: Link[],
  asIfServing = false,
): Promise<DrainService['health']> {
  const part = withOnly(
    resource,
    (group) => groups.includes(group),
    asIfServing ? { capacityScaler: 1 } : {},
  );
  const [{ state, detail, checkedAt, healthy }] = await readHealth(project, [part]);
  // "Degraded" can also mean that some have failed and the rest could not be read.
  return { state: state === 'degraded' && healthy === 0 ? 'unknown' : state, detail, checkedAt, groups };
}

/** The groups that serve, but for these. */
export const servingBesides = ({ resource }: Seen, groups: Link[]): Link[] =>
  [...scalersOf(resource)].flatMap(([group, scaler]) => (scaler > 0 && !groups.includes(group) ? group : []));

export const eachService = <Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> => pLimit(READS_AT_ONCE).map(items, work);

export const serviceView = (
  { project, resource, owner, unread }: Seen,
  backends: DrainBackend[],
): DrainService => ({
  project: projectRef(project),
  service: linkOf(resource),
  loadBalancer: owner && { id: owner.id, name: owner.name },
  backends,
  unread,
});

/** The user's other projects. The sandbox has none beside it. */
export async function projectsBeside(user: User, covered: ProjectRow[]): Promise<ProjectRow[]> {
  if (!covered.some(isReal)) return [];
  return (await reachableProjects(user)).filter((one) => isReal(one) && !idsOf(covered).includes(one.id));
}

/** The projects whose last scan may have missed something that serves from a place. */
async function unseenAmong(projects: ProjectRow[], place: string): Promise<ProjectRow[]> {
  const scans = await findLastScans(idsOf(projects));
  const region = regionOf(parseLink(place)?.scope ?? `${isZone(place) ? 'zones' : 'regions'}/${place}`);
  // A global service can have backends anywhere. Everything else has them in its own region.
  const lists = [
    { collection: 'backendServices', scope: 'global' },
    ...['backendServices', 'targetPools', 'forwardingRules'].map((collection) => ({
      collection,
      scope: `regions/${region}`,
    })),
  ];
  return projects.filter(
    ({ id }) => scans.get(id)?.failures.some((failed) => lists.some((list) => covers(failed, list))) ?? true,
  );
}

/** Why something may still serve from a place, although every backend that was counted there is at 0. */
export async function doubtsAbout(projects: ProjectRow[], place: string): Promise<string[]> {
  const unseen = (await unseenAmong(projects, place)).map(({ name }) => name);
  const home = projects.filter(({ name }) => name === parseLink(place)?.project);
  const pools = (home.length > 0 ? await servicesOf(home) : [])
    .filter(({ resource }) => mayServeFromGroup(resource, place))
    .map(({ resource }) => named(linkOf(resource)));
  return [
    pools.length > 0 &&
      `This does not drain ${some(pools)}, which may still send traffic to VMs of ${lastSegment(place)}. Plumbline does not know which VMs are in the group. Check that in Google Cloud.`,
    unseen.length > 0 &&
      `The last scan could not list all load balancers of ${some(unseen, 10)}. Something there may serve and not be counted.`,
  ].filter((doubt) => doubt !== false);
}

/** What may serve from a place without being counted, in the projects that a drain covers or in `others`. */
export async function limitsOf(
  covered: ProjectRow[],
  others: ProjectRow[],
  place: string,
): Promise<string[]> {
  const serving = (await servicesOf(others))
    .filter(({ resource }) => scalersIn(resource, place).some((scaler) => scaler > 0))
    .map(({ project }) => project.name);
  const uncovered = `This does not cover ${some(serving, 10)}, where backends in ${lastSegment(place)} still serve.`;
  return [...(serving.length > 0 ? [uncovered] : []), ...(await doubtsAbout([...covered, ...others], place))];
}
