import { isIP } from 'node:net';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { referencesOf } from '@/lib/catalog/graph/references';
import { findProjects, type ProjectRow } from '@/lib/db/projects';
import { findLastScans } from '@/lib/db/scans';
import { findSharedVpc } from '@/lib/db/shared-vpcs';
import { findLive, findLiveAddresses } from '@/lib/db/snapshots';
import { asString } from '@/lib/model/json';
import { partsOf, type Link } from '@/lib/model/link';
import { isControllersGroup } from '@/lib/model/owner-signs';
import { collectionOf, identityOf, linkOf, type Resource } from '@/lib/model/resource';
import { canOwn, type SubjectKind } from '@/lib/model/subjects';
import type { User } from '@/lib/records/accounts';
import { idsOf, projectRef, reachableProjects } from '../access';
import type { ProjectContext } from '../views/projects';
import { closedTo } from '../visibility';
import { NETWORKING } from './shared-vpc';

/** What a load balancer can use from another project. */
const SHAREABLE = ['backendServices', 'backendBuckets', ...NETWORKING];

/** What those of `projects` on this connection have to share, as last scanned. */
async function neighbouringResources(
  project: ProjectRow,
  projects: ProjectRow[],
  links?: Link[],
): Promise<Resource[]> {
  const neighbours = projects.filter(
    ({ id, connection }) => connection === project.connection && id !== project.id,
  );
  return findLive(idsOf(neighbours), { collections: SHAREABLE, links });
}

/** The project and what it can use of others, as last scanned. Of those that were added, only what the user may see. */
export async function contextOf(user: User, project: ProjectRow): Promise<ProjectContext> {
  const reachable = (await reachableProjects(user)).filter(
    ({ connection }) => connection === project.connection,
  );
  const isClosed = await closedTo(user, project);
  const vpc = await findSharedVpc(project.id);
  const shared = vpc.resources.filter((resource) => !isClosed(linkOf(resource)));
  // A project whose host is known can use no other project's network.
  const hosts = new Set(shared.map((resource) => identityOf(resource).project));
  const neighbouring = (await neighbouringResources(project, reachable)).filter(
    (resource) => hosts.size === 0 || !NETWORKING.includes(collectionOf(resource)),
  );
  const scanned = reachable.filter(({ name }) => !hosts.has(name));
  const scans = await findLastScans(idsOf(scanned));
  return {
    project: projectRef(project),
    regions: project.regions,
    surroundings: [...(await findLive([project.id])), ...shared, ...neighbouring],
    unread: [
      ...vpc.unread.filter((part) => hosts.has(part.project)),
      ...scanned.flatMap(({ id, name }) =>
        (scans.get(id)?.failures ?? []).map((failure) => ({ project: name, ...failure })),
      ),
    ],
  };
}

/** Those of `surroundings` that these resources lead to, themselves aside. */
export function referredTo(resources: Resource[], surroundings: Resource[] | ResourceGraph): Resource[] {
  const own = new Set(resources.map(linkOf));
  const graph = Array.isArray(surroundings)
    ? new ResourceGraph([...resources, ...surroundings])
    : new ResourceGraph(resources, surroundings);
  const reached = new Set(resources);
  for (const resource of reached)
    for (const next of graph.nextFrom(resource)) if (!own.has(linkOf(next))) reached.add(next);
  return [...reached].filter((resource) => !own.has(linkOf(resource)));
}

/** All in a project that these resources lead to, now or `at` a moment. It reads little else. */
export async function findReferredTo(
  projectId: string,
  resources: Resource[],
  at?: Date,
): Promise<Resource[]> {
  const found = await findAddressesOf(projectId, resources, at);
  const asked = new Set([...resources, ...found].map(linkOf));
  for (let newest = resources; newest.length > 0; found.push(...newest)) {
    const links = [...new Set(linksIn(newest))].filter((link) => !asked.has(link));
    for (const link of links) asked.add(link);
    const inside = mapsUsedBy(newest);
    const entries =
      inside.length > 0
        ? await findLive([projectId], { collections: ['certificateMapEntries'], inside, at })
        : [];
    newest = [...(links.length > 0 ? await findLive([projectId], { links, at }) : []), ...entries];
  }
  return referredTo(resources, found);
}

const mapsUsedBy = (resources: Resource[]): Link[] => [
  ...new Set(
    resources.flatMap(referencesOf).flatMap(({ path, link }) => (path[0] === 'certificateMap' ? link : [])),
  ),
];

/** A rule names its reserved address by number or by name, so no link leads there. */
async function findAddressesOf(projectId: string, resources: Resource[], at?: Date): Promise<Resource[]> {
  const written = resources.flatMap(({ IPAddress }) => asString(IPAddress)?.replace(/\/\d+$/, '') ?? []);
  const unlinked = written.filter((address) => !address.includes('/'));
  if (unlinked.length === 0) return [];
  const areNumbers = unlinked.every((address) => isIP(address));
  if (areNumbers && !at) return findLiveAddresses({ projectId, ips: unlinked });
  return findLive([projectId], areNumbers ? { addresses: unlinked, at } : { collections: ['addresses'], at });
}

/** The same as it was last seen, with what they use of other projects and the user may see. */
export async function findSurroundings(
  user: User,
  project: ProjectRow,
  resources: Resource[],
): Promise<Resource[]> {
  const own = await findReferredTo(project.id, resources);
  const foreign = linksIn([...resources, ...own]).filter((link) => partsOf(link).project !== project.name);
  if (foreign.length === 0) return own;
  const isClosed = await closedTo(user, project);
  const open = foreign.filter((link) => !isClosed(link));
  return [...own, ...(await neighbouringResources(project, await findProjects(), open))];
}

const linksIn = (resources: Resource[]): Link[] => resources.flatMap(referencesOf).map(({ link }) => link);

export const canBeOwned = (resource: Resource, kind: SubjectKind = 'load-balancer'): boolean =>
  canOwn(kind, collectionOf(resource)) && !isControllersGroup(resource);
