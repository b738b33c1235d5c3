import type { Link } from '@/lib/model/link';
import type { ConnectionKind, WatchReport } from '@/lib/records/projects';
import { bulkSelect } from './bulk';
import { db } from './client';
import { gathered } from './gather';
import { Prisma, type Project } from './generated/client';
import { json, type Typed } from './row';

export type ProjectRow = Typed<Project, { connection: ConnectionKind; watchReport: WatchReport | null }>;

type Time = { [Column in keyof Project]: Date extends Project[Column] ? Column : never }[keyof Project];

const TIMES = Object.keys({
  watchingSince: true,
  watchAskedAt: true,
  operationsReadAt: true,
  recorderUntil: true,
  createdAt: true,
  removedAt: true,
} satisfies Record<Time, true>) as Time[];

/** A page asks several times, and Prisma's work on each value of 200 rows would be a third of all its work. */
export async function findProjects({ removedToo = false } = {}): Promise<ProjectRow[]> {
  const rows = await bulkSelect<ProjectRow>(Prisma.sql`
    SELECT * FROM "Project" WHERE ${removedToo} OR "removedAt" IS NULL ORDER BY connection, name`);
  for (const row of rows) {
    for (const time of TIMES) if (row[time]) row[time] = new Date(`${row[time]}Z`);
    row.regions ??= [];
  }
  return rows;
}

export const findScannedProjects = (): Promise<ProjectRow[]> =>
  db().project.findMany({ where: { removedAt: null, scans: { some: {} } } }) as Promise<ProjectRow[]>;

export const findProject = gathered<string, ProjectRow | null>(async (ids) => {
  const rows = (await db().project.findMany({ where: { id: { in: ids } } })) as ProjectRow[];
  const byId = new Map(rows.map((row) => [row.id, row]));
  return ids.map((id) => byId.get(id) ?? null);
});

export const isAdded = async ({
  connection,
  name,
}: Pick<ProjectRow, 'connection' | 'name'>): Promise<boolean> =>
  (await db().project.count({ where: { connection, name, removedAt: null } })) > 0;

export const findProjectOfChange = (id: string): Promise<ProjectRow | null> =>
  db().project.findFirst({ where: { changes: { some: { id } } } }) as Promise<ProjectRow | null>;

/** One that was removed comes back, with its history. */
export const insertProject = (
  data: Pick<ProjectRow, 'connection' | 'name'> &
    Partial<Pick<ProjectRow, 'impersonate' | 'approvalsNeeded' | 'watchingSince' | 'watchAskedAt'>>,
): Promise<ProjectRow> =>
  db().project.upsert({
    where: { connection_name: { connection: data.connection, name: data.name } },
    create: data,
    update: { ...data, removedAt: null },
  }) as Promise<ProjectRow>;

export async function updateProject(
  id: string,
  data: Partial<
    Pick<
      ProjectRow,
      | 'approvalsNeeded'
      | 'regions'
      | 'expectedWriters'
      | 'operationsReadAt'
      | 'operationsMissed'
      | 'operationsByScope'
      | 'watchingSince'
      | 'watchAskedAt'
    >
  >,
): Promise<void> {
  await db().project.update({ where: { id }, data });
}

export async function findProjectsToWatch(): Promise<string[]> {
  const where = { removedAt: null, watchAskedAt: { not: null } };
  return (await db().project.findMany({ where, select: { id: true } })).map(({ id }) => id);
}

/** A request that was made meanwhile stays. */
export async function markWatched(id: string, askedAt: Date): Promise<void> {
  await db().project.updateMany({ where: { id, watchAskedAt: askedAt }, data: { watchAskedAt: null } });
}

export async function storeWatchReport(id: string, report: WatchReport | null): Promise<void> {
  await db().project.updateMany({
    where: { id },
    data: { watchReport: report ? json(report) : Prisma.DbNull },
  });
}

export async function leaveOut(id: string, links: Link[]): Promise<void> {
  await db().project.updateMany({ where: { id }, data: { leftOut: { push: links } } });
}

export async function stopLeavingOut(id: string, links: Link[]): Promise<void> {
  await db().$executeRaw`
    UPDATE "Project" SET "leftOut" = ARRAY(SELECT unnest("leftOut") EXCEPT SELECT unnest(${links}::text[]))
    WHERE id = ${id} AND "leftOut" && ${links}::text[]`;
}

const TURN_MS = 10_000;

/** Takes, or with `renew` keeps, the turn to store a reading of the project. False where another has it. */
export async function claimRecording(id: string, recorder: string, renew = false): Promise<boolean> {
  const isFree = { OR: [{ recorder: null }, { recorderUntil: { lt: new Date() } }] };
  const { count } = await db().project.updateMany({
    where: { id, ...(renew ? { recorder } : isFree) },
    data: { recorder, recorderUntil: new Date(Date.now() + TURN_MS) },
  });
  return count > 0;
}

export async function releaseRecording(id: string, recorder?: string): Promise<void> {
  await db().project.updateMany({ where: { id, recorder }, data: { recorder: null } });
}

/** A scan may be stored at any moment, so the scopes are added to those that are there. */
export const markOperationsRead = (id: string, at: Date, missed: string[]): Promise<void> =>
  markRead({ id, at, missed });

// Rows are locked in one order, so that two consoles cannot deadlock.
const markRead = gathered(async (asks: { id: string; at: Date; missed: string[] }[]) => {
  await db().$executeRaw`
    WITH listed AS (
      SELECT ask.* FROM "Project" p
      JOIN json_to_recordset(${JSON.stringify(asks)}::text::json) AS ask (id text, at timestamp, missed text[]) USING (id)
      ORDER BY p.id FOR NO KEY UPDATE OF p
    )
    UPDATE "Project" p SET "operationsReadAt" = listed.at,
      "operationsMissed" = ARRAY(SELECT DISTINCT unnest("operationsMissed" || listed.missed))
    FROM listed WHERE p.id = listed.id`;
});
