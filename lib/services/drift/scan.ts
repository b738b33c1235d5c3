import { setImmediate as breathe } from 'node:timers/promises';
import pLimit from 'p-limit';
import { referencesOf } from '@/lib/catalog/graph/references';
import type { ProjectRow } from '@/lib/db/projects';
import { storeSharedVpc } from '@/lib/db/shared-vpcs';
import { digestOf } from '@/lib/db/snapshots';
import { batchesOf } from '@/lib/model/group-by';
import type { Resource } from '@/lib/model/resource';
import { isBlind } from '@/lib/model/unread';
import type { User } from '@/lib/records/accounts';
import { demand, may, reachableProjects, reachProject } from '../access';
import { watchNew } from '../load-balancers/watch-new';
import { readSharedVpc } from '../projects/shared-vpc';
import { runningScanner } from '../runtime';
import { completeReading, listProject, type Reading } from './read-project';
import { recordScan } from './record-scan';

export { recordScan };

const PROJECTS_AT_ONCE = 4;
const HASHED_AT_ONCE = 100;

/** Scans one project, or all that the user may scan, and returns when the results are stored. */
export async function scanNow(user: User, projectId?: string): Promise<void> {
  const projects = projectId ? [await reachProject(user, projectId)] : await reachableProjects(user);
  const allowed = projects.filter((project) => may(user, project, 'editor').allowed);
  if (allowed.length === 0 && projects.length > 0) demand(may(user, projects[0], 'editor'));
  // On the thread that serves pages, each page would have to wait between the scan's steps.
  const scan = runningScanner.peek() ?? scanProject;
  await pLimit(PROJECTS_AT_ONCE).map(allowed, async (project) => void (await scan(project)));
}

export async function scanProject(project: ProjectRow): Promise<Reading> {
  const reading = await readAndRecord(project);
  await watchNew(project);
  return reading;
}

/** A scan that leaves new load balancers to the job that watches them. */
export async function readAndRecord(project: ProjectRow): Promise<Reading> {
  const listing = await listProject(project);
  const [reading, vpc] = await Promise.all([
    completeReading(project, listing),
    isBlind(listing.failures) ? undefined : readSharedVpc(project, listing.resources),
    hashMeanwhile(listing.resources),
  ]);
  await recordScan(project, reading);
  if (vpc && !isBlind(reading.failures)) await storeSharedVpc(project.id, vpc);
  return reading;
}

/** Digests and references are remembered, so working them out while Google answers saves that time later. */
async function hashMeanwhile(resources: Resource[]): Promise<void> {
  for (const batch of batchesOf(resources, HASHED_AT_ONCE)) {
    await breathe();
    batch.forEach(digestOf);
    batch.forEach(referencesOf);
  }
}
