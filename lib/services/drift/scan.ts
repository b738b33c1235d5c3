import { exclusively } from '@/lib/db/client';
import { findLoadBalancerHeads, loadLoadBalancer, markUnknown } from '@/lib/db/load-balancers';
import { insertOperations } from '@/lib/db/operations';
import { updateProject, type ProjectRow } from '@/lib/db/projects';
import { findLastScan, insertScan } from '@/lib/db/scans';
import { findLiveDigests, storeSightings } from '@/lib/db/snapshots';
import { findLinksInFlight } from '@/lib/db/step-runs';
import { sameJson } from '@/lib/model/json';
import { partsOf, type Link } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import { idsOf, reachableProjects, reachProject } from '../access';
import { Refusal } from '../refusal';
import type { User } from '../views/accounts';
import type { ScanFailure } from '../views/projects';
import { readProject, type Reading } from './read-project';
import { trackDrift } from './track';

/** Scans one project, or all that the user can reach, and returns when the results are stored. */
export async function scanNow(user: User, projectId?: string): Promise<void> {
  const projects = projectId ? [await reachProject(user, projectId)] : await reachableProjects(user);
  for (const project of projects) await scanProject(project);
}

export async function scanProject(project: ProjectRow): Promise<Reading> {
  const reading = await readProject(project);
  await recordScan(project, reading);
  return reading;
}

/** For decisions that must not rest on an old or partial view. */
export async function scanCompletely(project: ProjectRow): Promise<Resource[]> {
  const { resources, failures } = await scanProject(project);
  if (failures.length === 0) return resources;
  throw new Refusal('unavailable', `${project.name} could not be read in full. ${failures[0].message}`);
}

export function recordScan(project: ProjectRow, reading: Reading): Promise<void> {
  const { startedAt, resources, failures, operations, regions } = reading;
  const projectId = project.id;
  return exclusively(projectId, async () => {
    const previous = await findLastScan(projectId);
    // A later scan has overtaken this one, unless the clock has been put back.
    if (previous && previous.startedAt > startedAt && previous.startedAt <= new Date()) return;

    await insertOperations(operations);
    if (regions && !sameJson(regions, project.regions)) await updateProject(projectId, { regions });
    const changed = await storeSnapshots(projectId, reading);
    const loadBalancers = await findLoadBalancerHeads([projectId]);
    for (const { id, links } of loadBalancers)
      if (links.some((link) => changed.has(link))) await trackDrift(await loadLoadBalancer(id));

    const unseen = loadBalancers.filter(({ links }) => links.some((link) => isHidden(link, failures)));
    await markUnknown(projectId, idsOf(unseen), previous?.startedAt ?? startedAt);
    const status = failures.length === 0 ? 'complete' : resources.length > 0 ? 'partial' : 'failed';
    await insertScan({ projectId, status, failures, startedAt });
  });
}

async function storeSnapshots(
  projectId: string,
  { resources, failures, startedAt }: Reading,
): Promise<Set<Link>> {
  const known = await findLiveDigests(projectId);
  const sightings = new Map<Link, Resource | undefined>(
    resources.map((resource) => [linkOf(resource), resource]),
  );
  for (const link of known.keys())
    if (!sightings.has(link) && !isHidden(link, failures)) sightings.set(link, undefined);
  // An apply reads back what it writes. The scan may have seen those resources before or halfway.
  for (const link of await findLinksInFlight(projectId, startedAt)) sightings.delete(link);
  return storeSightings(projectId, sightings, known);
}

function isHidden(link: Link, failures: ScanFailure[]): boolean {
  return failures.some((failure) => {
    const { collection, scope } = partsOf(link);
    return (failure.collection ?? collection) === collection && (failure.scope ?? scope) === scope;
  });
}
