import { createHash } from 'node:crypto';
import { sameJson } from '@/lib/model/json';
import type { ScanFailure, ScanView } from '@/lib/records/projects';
import { db } from './client';
import type { Scan } from './generated/client';
import { json, type Typed } from './row';

export type ScanRow = Typed<Scan, { status: ScanView['status']; failures: ScanFailure[] }>;

export const findLastScan = (projectId: string): Promise<ScanRow | null> =>
  db().scan.findFirst({
    where: { projectId },
    orderBy: { startedAt: 'desc' },
  }) as Promise<ScanRow | null>;

/** The last scan that began before a moment, and the next. Each stands for the run of like scans that ended with it. */
export const findScansAround = (projectId: string, at: Date): Promise<(ScanRow | null)[]> =>
  Promise.all([
    db().scan.findFirst({ where: { projectId, startedAt: { lte: at } }, orderBy: { startedAt: 'desc' } }),
    db().scan.findFirst({ where: { projectId, startedAt: { gt: at } }, orderBy: { startedAt: 'asc' } }),
  ]) as Promise<(ScanRow | null)[]>;

/** By project, in one query. */
export async function findLastScans(projectIds: string[]): Promise<Map<string, ScanRow>> {
  const rows = await db().$queryRaw<ScanRow[]>`
    SELECT last.* FROM unnest(${projectIds}::text[]) AS project (id),
      LATERAL (SELECT * FROM "Scan" WHERE "projectId" = project.id ORDER BY "startedAt" DESC LIMIT 1) AS last`;
  return new Map(rows.map((row) => [row.projectId, row]));
}

/** Those whose last scan began outside a period, or that have none. One that waits to be watched is left to that job. */
export async function findProjectsNotScannedBetween(from: Date, to: Date): Promise<string[]> {
  const rows = await db().$queryRaw<{ id: string }[]>`
    SELECT id FROM "Project" p WHERE "removedAt" IS NULL AND "watchAskedAt" IS NULL AND (
      SELECT max("startedAt") > ${from} AND max("startedAt") < ${to} FROM "Scan" WHERE "projectId" = p.id
    ) IS NOT TRUE`;
  return rows.map(({ id }) => id);
}

/** A scan with the outcome of the one before only moves that one's times, so that idle scans store nothing. */
export async function storeScan(
  scan: Pick<ScanRow, 'projectId' | 'status' | 'failures' | 'startedAt'>,
  previous: ScanRow | null,
): Promise<void> {
  if (previous?.status === scan.status && sameJson(previous.failures, scan.failures))
    await db().scan.updateMany({
      where: { id: previous.id },
      data: { startedAt: scan.startedAt, finishedAt: new Date() },
    });
  else await db().scan.createMany({ data: { ...scan, failures: json(scan.failures) } });
}

/**
 * Stores a complete scan, if `digests` are exactly those of the live snapshots and nothing else waits for a scan: no
 * operation, paused poll or unknown load balancer. The last scan must be an earlier, complete one.
 */
export async function storeScanIfQuiet(scan: {
  projectId: string;
  startedAt: Date;
  regions: string[];
  digests: string[];
}): Promise<boolean> {
  const { projectId, startedAt, regions, digests } = scan;
  const sum = createHash('sha256').update(digests.toSorted().join('')).digest('hex');
  // Each recording moves `recorderUntil`, so one that begins during this statement makes it store nothing.
  const stored = await db().$executeRaw`
    WITH quiet AS (
      SELECT last.id, p."recorderUntil" FROM "Project" p,
        LATERAL (SELECT * FROM "Scan" WHERE "projectId" = p.id ORDER BY "startedAt" DESC LIMIT 1) AS last
      WHERE p.id = ${projectId} AND p.recorder IS NULL
        AND last.status = 'complete' AND last.failures::text = '[]' AND last."startedAt" <= ${startedAt}
        AND NOT EXISTS (SELECT FROM "Operation" WHERE "projectId" = ${projectId} AND NOT spent)
        AND NOT EXISTS (SELECT FROM "Poll" WHERE "projectId" = ${projectId} AND "notBefore" IS NOT NULL)
        AND NOT EXISTS (
          SELECT FROM "LoadBalancer"
          WHERE "projectId" = ${projectId} AND COALESCE("unknownSince", "uncomparedSince") IS NOT NULL
        )
        AND ${sum} = (
          SELECT encode(sha256(COALESCE(string_agg(digest, '' ORDER BY digest COLLATE "C"), '')::bytea), 'hex')
          FROM "Snapshot" WHERE "projectId" = ${projectId} AND "goneAt" IS NULL
        )
    ), listed AS (
      UPDATE "Project" p SET regions = ${regions}::text[], "operationsReadAt" = ${startedAt}, "operationsMissed" = '{}'
      FROM quiet WHERE p.id = ${projectId} AND p."recorderUntil" IS NOT DISTINCT FROM quiet."recorderUntil"
      RETURNING quiet.id
    )
    UPDATE "Scan" s SET "startedAt" = ${startedAt}, "finishedAt" = ${new Date()}
    FROM listed WHERE s.id = listed.id AND s."startedAt" <= ${startedAt}`;
  return stored > 0;
}
