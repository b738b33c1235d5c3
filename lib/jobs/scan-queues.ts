import { findProject, findProjects } from '@/lib/db/projects';
import { findLastScan } from '@/lib/db/scans';
import { scanProject } from '@/lib/services/drift/scan';
import { runtime } from '@/lib/services/runtime';
import type { Queue, Send } from './queue';

export const SCAN_QUEUES: Queue[] = [{ name: 'scan', workers: 2, work: scanIfDue, schedule: queueDueScans }];

async function queueDueScans(send: Send): Promise<void> {
  for (const { id } of await findProjects())
    if (await scanIsDue(id)) await send(id, runtime().settings.scanIntervalSeconds);
}

/** Proposals, applies and people scan too, and any scan puts the next one off. */
async function scanIsDue(projectId: string): Promise<boolean> {
  const last = await findLastScan(projectId);
  return (
    !last || Math.abs(Date.now() - last.startedAt.getTime()) >= runtime().settings.scanIntervalSeconds * 1000
  );
}

async function scanIfDue(projectId: string): Promise<void> {
  const project = await findProject(projectId);
  if (project && (await scanIsDue(projectId))) await scanProject(project);
}
