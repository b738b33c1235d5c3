import { z } from 'zod';
import { findDriftEvents } from '@/lib/db/drift-events';
import { findMostChanged, sumByDay } from '@/lib/db/drift-tallies';
import {
  countDrifts,
  findDrift,
  findDrifts,
  findDriftStandings,
  findOpenReverts,
  type DriftQuery,
  type DriftRow,
} from '@/lib/db/drifts';
import { countListed, findListed } from '@/lib/db/load-balancer-lists';
import type { ProjectRow } from '@/lib/db/projects';
import { DAY_MS } from '@/lib/model/time';
import type { User } from '@/lib/records/accounts';
import { SEVERITIES, type DriftFilter } from '@/lib/records/drift';
import { idsOf, listedProjects, projectRef, reach, withProjects } from '../access';
import { readInput, text } from '../input';
import { lastScansOf } from '../projects/projects';
import { withReviews } from '../published/links';
import type { DriftDashboard, DriftView, HistoryEntry } from '../views/drift';
import { cursorOf, pageSchema, readCursor } from './cursor';
import { driftStatus, driftView, historyEntry } from './drift-view';
import { latestFinding } from './ledger';
import { scanCutoff } from './overdue';

export const DRIFT_PAGE = 25;

const DAYS_SHOWN = 30;
const MOST_CHANGED = 8;
const UNKNOWN_SHOWN = 10;
const LONGEST_PAGE = 1_000;

const filterSchema = z.object({
  loadBalancerId: text('The load balancer’s id', 100).optional(),
  severity: z.enum(SEVERITIES, `The severity must be one of ${SEVERITIES.join(', ')}.`).optional(),
  field: text('The field', 500).optional(),
  search: text('The search', 200).optional(),
});

async function scopeOf(user: User, filter: DriftFilter): Promise<[ProjectRow[], DriftQuery]> {
  const projects = await listedProjects(user, filter);
  return [projects, { ...readInput(filterSchema, filter), projectIds: idsOf(projects) }];
}

/** The number on the dashboard's Open tab. One query, for the sidebar. */
export async function countAlerting(user: User): Promise<number> {
  const { all, snoozed } = await countDrifts({ projectIds: idsOf(await listedProjects(user)), open: true });
  return all - snoozed;
}

export async function getDrift(user: User, id: string): Promise<DriftView> {
  const [row, project] = await reach(user, 'drift', findDrift, id);
  return (await viewsOf([row], [project]))[0];
}

/** One drift, open or closed, with all else that the same write changed. */
export async function getDriftOfWrite(user: User, id: string): Promise<DriftView[]> {
  const [row, project] = await reach(user, 'drift', findDrift, id);
  const query = { projectIds: [project.id], links: [row.link] };
  const others = await findDrifts(
    row.closedAt ? { ...query, openedAt: row.openedAt } : { ...query, open: true },
  );
  return viewsOf(withSameWrite([row], others), [project]);
}

function withSameWrite(rows: DriftRow[], others: DriftRow[]): DriftRow[] {
  const writeOf = (row: DriftRow): string =>
    `${row.projectId} ${row.link} ${latestFinding(row).at.getTime()}`;
  const [writes, ids] = [new Set(rows.map(writeOf)), new Set(idsOf(rows))];
  return [...rows, ...others.filter((row) => !ids.has(row.id) && writes.has(writeOf(row)))];
}

/** `snoozed` lists the snoozed drift in place of the rest. Pages count from 1. */
export async function getDriftDashboard(
  user: User,
  { page = 1, snoozed = false, ...filter }: DriftFilter & { page?: number; snoozed?: boolean } = {},
): Promise<DriftDashboard> {
  const [projects, query] = await scopeOf(user, filter);
  const { projectIds } = query;
  const scanned = { projectIds, scanCutoff: scanCutoff() };
  const skip = (readInput(pageSchema, page) - 1) * DRIFT_PAGE;
  const [listed, totals, all, drifted, unseen, activity, scans] = await Promise.all([
    findDrifts({ ...query, open: true, snoozed }, { worstFirst: true, skip, take: DRIFT_PAGE }),
    countDrifts({ ...query, open: true }),
    countListed({ projectIds }),
    countListed({ projectIds, state: 'drifted' }),
    findListed({ ...scanned, state: 'unseen' }, { take: UNKNOWN_SHOWN }),
    recentActivity(query),
    lastScansOf(projects.filter(({ removedAt }) => !removedAt)),
  ]);
  const unknown = unseen.length > 0 ? await countListed({ ...scanned, state: 'unknown' }) : 0;
  const standings = unseen.length > 0 ? await findDriftStandings(idsOf(unseen)) : new Map();
  const [alerting, asleep] = [totals.all - totals.snoozed, totals.snoozed];
  // A page or a filter may have left out part of a write.
  const isPart =
    listed.length > 0 && (listed.length < totals.all || query.severity || query.field || query.search);
  const others = isPart
    ? await findDrifts({ projectIds, links: listed.map(({ link }) => link), open: true })
    : [];
  return {
    open: await viewsOf(withSameWrite(listed, others), projects, query.loadBalancerId),
    hasMore: skip + DRIFT_PAGE < (snoozed ? asleep : alerting),
    totals: { alerting, snoozed: asleep },
    counts: { 'in-sync': all - drifted - unknown, drifted, unknown },
    unknown: withProjects(unseen, projects).flatMap(([row, project]) => {
      const since = driftStatus(row, standings.get(row.id)).unknownSince;
      return since ? { id: row.id, name: row.name, project: projectRef(project), since } : [];
    }),
    ...activity,
    scans,
  };
}

/** Open and closed, or only `open`, newest first. `before` is the id of the last one on the previous page. */
export async function listDriftHistory(
  user: User,
  {
    open,
    limit = 200,
    before,
    ...filter
  }: DriftFilter & { open?: boolean; limit?: number; before?: string } = {},
): Promise<DriftView[]> {
  const [projects, query] = await scopeOf(user, filter);
  const [last] = before ? await reach(user, 'drift', findDrift, before) : [];
  return driftsIn(projects, { ...query, open }, { take: Math.min(limit, LONGEST_PAGE), before: last });
}

/** Single events, oldest first, from `from` up to but not including `to`. Pass `next` back for the page after. */
export async function historyPage(
  user: User,
  { from, to, ...filter }: DriftFilter & { from?: Date; to?: Date },
  cursor?: string,
): Promise<{ items: HistoryEntry[]; next?: string }> {
  const [projects, query] = await scopeOf(user, filter);
  const rows = await findDriftEvents(query, {
    order: 'asc',
    take: LONGEST_PAGE,
    past: readCursor(cursor),
    from,
    to,
  });
  const items = withProjects(rows, projects).map(([row, project]) =>
    historyEntry(row, project, query.loadBalancerId),
  );
  return { items, next: rows.length === LONGEST_PAGE ? cursorOf(rows[LONGEST_PAGE - 1]) : undefined };
}

export async function driftsIn(
  projects: ProjectRow[],
  query: Omit<DriftQuery, 'projectIds'>,
  page?: Parameters<typeof findDrifts>[1],
): Promise<DriftView[]> {
  return viewsOf(
    await findDrifts({ ...query, projectIds: idsOf(projects) }, page),
    projects,
    query.loadBalancerId,
  );
}

async function viewsOf(rows: DriftRow[], projects: ProjectRow[], seenFrom?: string): Promise<DriftView[]> {
  const reverts = rows.some(({ closedAt }) => !closedAt) ? await findOpenReverts(idsOf(projects)) : [];
  const views = withProjects(rows, projects).map(([row, project]) =>
    driftView(row, project, reverts, seenFrom),
  );
  return withReviews(views, ({ changedAt }) => changedAt);
}

async function recentActivity({
  projectIds,
  field,
}: DriftQuery): Promise<Pick<DriftDashboard, 'days' | 'mostChanged'>> {
  const days = Array.from({ length: DAYS_SHOWN }, (_, index) =>
    new Date(Date.now() - (DAYS_SHOWN - 1 - index) * DAY_MS).toISOString().slice(0, 10),
  );
  const since = new Date(days[0]);
  const [sums, fields] = await Promise.all([
    sumByDay({ projectIds, since, field }),
    findMostChanged({ projectIds, since }, MOST_CHANGED),
  ]);
  return {
    days: days.map((day) => ({ day, opened: 0, closed: 0, ...sums.get(day) })),
    mostChanged: fields.map((one) => {
      const [collection, ...path] = one.field.split(' ');
      return { ...one, collection, path: path.join(' ') };
    }),
  };
}
