import { findDriftActivity, findDrifts, type DriftRow } from '@/lib/db/drifts';
import { findLoadBalancerHeads, type LoadBalancerHead } from '@/lib/db/load-balancers';
import type { ProjectRow } from '@/lib/db/projects';
import { partsOf } from '@/lib/model/link';
import { idsOf, projectRef, reachableProjects, withProjects } from '../access';
import { groupBy } from '../group-by';
import { lastScanOf } from '../projects/projects';
import type { User } from '../views/accounts';
import type { DriftDashboard, DriftStatus, DriftView } from '../views/drift';
import { withoutKeys, worstFirst } from './assess';

const DAYS_SHOWN = 30;
const DAY_MS = 86_400_000;
const MOST_CHANGED = 8;
const HISTORY_LIMIT = 1_000;

export async function getDriftDashboard(user: User): Promise<DriftDashboard> {
  const projects = await reachableProjects(user);
  const open = (await driftsIn(projects, { open: true })).toSorted(worstFirst);
  const openByLoadBalancer = groupBy(open, ({ loadBalancer }) => loadBalancer.id);
  const loadBalancers = await findLoadBalancerHeads(idsOf(projects));
  const counts = { 'in-sync': 0, drifted: 0, unknown: 0 };
  for (const head of loadBalancers) counts[driftStatus(head, openByLoadBalancer.get(head.id) ?? []).state]++;
  return {
    open,
    counts,
    unknown: withProjects(loadBalancers, projects).flatMap(([{ id, name, unknownSince }, project]) =>
      unknownSince ? { id, name, project: projectRef(project), since: unknownSince.toISOString() } : [],
    ),
    ...(await recentActivity(idsOf(projects))),
    scans: await Promise.all(
      projects.map(async (project) => ({
        project: projectRef(project),
        lastScan: await lastScanOf(project.id),
      })),
    ),
  };
}

/** Open and closed, newest first. */
export async function listDriftHistory(
  user: User,
  {
    projectId,
    loadBalancerId,
    limit = 200,
  }: { projectId?: string; loadBalancerId?: string; limit?: number } = {},
): Promise<DriftView[]> {
  const projects = await reachableProjects(user, projectId);
  return driftsIn(projects, { loadBalancerId, limit: Math.min(limit, HISTORY_LIMIT) });
}

export async function driftsIn(
  projects: ProjectRow[],
  filter: { loadBalancerId?: string; open?: boolean; limit?: number },
): Promise<DriftView[]> {
  const rows = await findDrifts({ ...filter, projectIds: idsOf(projects) });
  const located = rows.map((row) => ({ ...row, projectId: row.loadBalancer.projectId }));
  return withProjects(located, projects).map(([row, project]) => driftView(row, project));
}

export function driftStatus({ unknownSince }: LoadBalancerHead, open: DriftView[]): DriftStatus {
  return {
    state: open.length > 0 ? 'drifted' : unknownSince ? 'unknown' : 'in-sync',
    count: open.length,
    worst: open.toSorted(worstFirst)[0]?.severity,
    unknownSince: unknownSince?.toISOString(),
  };
}

function driftView(row: DriftRow, project: ProjectRow): DriftView {
  const events = row.events.map(({ kind, at, details }) => ({ kind, at: at.toISOString(), ...details }));
  return {
    id: row.id,
    resource: row.link,
    path: row.path,
    ...row.values,
    loadBalancer: { id: row.loadBalancer.id, name: row.loadBalancer.name },
    project: projectRef(project),
    severity: row.severity,
    consequence: row.consequence ?? undefined,
    suspects: events.findLast(({ kind }) => kind !== 'closed')?.suspects ?? [],
    openedAt: row.openedAt.toISOString(),
    closedAt: row.closedAt?.toISOString(),
    closeReason: events.at(-1)?.reason,
    events,
  };
}

async function recentActivity(projectIds: string[]): Promise<Pick<DriftDashboard, 'days' | 'mostChanged'>> {
  const dayOf = (time: Date | null): string => time?.toISOString().slice(0, 10) ?? '';
  const days = Array.from({ length: DAYS_SHOWN }, (_, index) =>
    dayOf(new Date(Date.now() - (DAYS_SHOWN - 1 - index) * DAY_MS)),
  );
  const activity = await findDriftActivity(projectIds, new Date(days[0]));
  const opened = groupBy(activity, ({ openedAt }) => dayOf(openedAt));
  const closed = groupBy(activity, ({ closedAt }) => dayOf(closedAt));
  const fields = activity.map(({ link, path }) => ({
    collection: partsOf(link).collection,
    path: withoutKeys(path),
  }));
  return {
    days: days.map((day) => ({
      day,
      opened: opened.get(day)?.length ?? 0,
      closed: closed.get(day)?.length ?? 0,
    })),
    mostChanged: [...groupBy(fields, ({ collection, path }) => `${collection} ${path}`).values()]
      .map((same) => ({ ...same[0], count: same.length }))
      .sort((a, b) => b.count - a.count)
      .slice(0, MOST_CHANGED),
  };
}
