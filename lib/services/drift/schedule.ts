import { setTimeout as pause } from 'node:timers/promises';
import { sideBySide } from '@/lib/db/gather';
import { findProject, findScannedProjects, markWatched } from '@/lib/db/projects';
import { findLastScan, findProjectsNotScannedBetween, type ScanRow } from '@/lib/db/scans';
import { log } from '@/lib/log';
import { watchNew } from '../load-balancers/watch-new';
import { runtime } from '../runtime';
import { pollProject } from './poll';
import { scanProject } from './scan';

/** How long a round of polls waits for a slow project. The poll goes on, and the next round starts on time. */
const POLL_PATIENCE_MS = 4_000;

/** Google answers each project at another moment, so a poll's query waits this long for those of the others. */
const QUERIES_WAIT_MS = 100;

/** Those of which `isDueAfter` holds. */
export function projectsDueForScan(): Promise<string[]> {
  const [now, intervalMs] = [Date.now(), runtime().settings.scanIntervalSeconds * 1000];
  return findProjectsNotScannedBetween(new Date(now - intervalMs), new Date(now + intervalMs));
}

/** Proposals, applies and people scan too, and any scan puts the next one off. */
function isDueAfter(last?: ScanRow | null): boolean {
  return (
    !last || Math.abs(Date.now() - last.startedAt.getTime()) >= runtime().settings.scanIntervalSeconds * 1000
  );
}

export async function scanIfDue(projectId: string): Promise<void> {
  const [project, last] = [await findProject(projectId), await findLastScan(projectId)];
  if (project && !project.removedAt && isDueAfter(last)) await scanProject(project);
}

/** For a project that was just added, or in which a poll saw a new forwarding rule. */
export async function watchIfAsked(projectId: string): Promise<void> {
  const [project, last] = [await findProject(projectId), await findLastScan(projectId)];
  if (!project?.watchAskedAt || project.removedAt) return;
  // The schedule leaves this project's scans to this job, so they must go on even if watching keeps failing.
  const isFresh = last && last.startedAt >= project.watchAskedAt && !isDueAfter(last);
  await (isFresh ? watchNew(project) : scanProject(project));
  await markWatched(projectId, project.watchAskedAt);
}

/** A project is polled from its first scan on. */
export async function pollProjects(): Promise<void> {
  const { stopping } = runtime();
  const polls = sideBySide(
    await findScannedProjects(),
    (project) =>
      pollProject(project).catch((error: Error) => {
        if (!stopping.aborted) log.warn(`${project.name} could not be polled: ${error.message}`);
      }),
    QUERIES_WAIT_MS,
  );
  await Promise.race([polls, pause(POLL_PATIENCE_MS, undefined, { ref: false })]);
}
