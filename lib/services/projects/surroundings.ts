import { findProjects, type ProjectRow } from '@/lib/db/projects';
import { findLive } from '@/lib/db/snapshots';
import { ResourceGraph } from '@/lib/model/graph';
import { linkOf, type Resource } from '@/lib/model/resource';
import { idsOf, projectRef } from '../access';
import type { ProjectContext } from '../views/projects';

/** What a load balancer can use from another project. */
const SHAREABLE = ['backendServices', 'backendBuckets', 'networks', 'subnetworks'];

/** What the other projects on this connection have to share, as last scanned. */
export async function neighbouringResources(project: ProjectRow): Promise<Resource[]> {
  const neighbours = (await findProjects()).filter(
    ({ id, connection }) => connection === project.connection && id !== project.id,
  );
  return findLive(idsOf(neighbours), { collections: SHAREABLE });
}

export async function lastSeenAround(project: ProjectRow): Promise<Resource[]> {
  return [...(await findLive([project.id])), ...(await neighbouringResources(project))];
}

export async function contextOf(project: ProjectRow): Promise<ProjectContext> {
  return {
    project: projectRef(project),
    regions: project.regions,
    surroundings: await lastSeenAround(project),
  };
}

/** Those of `surroundings` that these resources lead to, themselves aside. */
export function referredTo(resources: Resource[], surroundings: Resource[]): Resource[] {
  const own = new Set(resources.map(linkOf));
  const graph = new ResourceGraph([...resources, ...surroundings]);
  const reached = new Set(resources);
  for (const resource of reached)
    for (const { link } of graph.referencesOf(resource)) {
      const target = own.has(link) ? undefined : graph.get(link);
      if (target) reached.add(target);
    }
  return [...reached].filter((resource) => !own.has(linkOf(resource)));
}
