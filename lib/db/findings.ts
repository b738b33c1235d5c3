import { GAPS_LISTED_UNDER, type CheckName, type FindingSeverity } from '@/lib/findings/checks';
import type { Writer } from '@/lib/model/owner-signs';
import { DAY_MS } from '@/lib/model/time';
import type { FindingDetails, FindingState } from '@/lib/records/findings';
import { bulkInsert, bulkSelect } from './bulk';
import { db, type ProjectTransaction } from './client';
import { Prisma, type Finding, type Waiver } from './generated/client';
import type { Typed } from './row';

export type FindingRow = Typed<
  Finding,
  { check: CheckName | ''; severity: FindingSeverity | 'unchecked'; writer: Writer; details: FindingDetails }
>;

export type WaiverRow = Typed<Waiver, { check: CheckName }>;

/** For a project `p` and its check `c`. */
const INPUTS = Prisma.sql`(
  SELECT sum(used.inputs) FROM "Project" other JOIN "FindingCheck" used ON used."projectId" = other.id
  WHERE other.connection = p.connection AND other.name = ANY(c.uses || p.name) AND other."removedAt" IS NULL
)`;

const BEHIND = Prisma.sql`(c."checkedInputs" IS NULL OR c."checkedInputs" <> ${INPUTS})`;

/** Those whose inputs have changed, unless a scan is storing more. Each is checked daily too, for new checks. */
export async function findProjectsToCheck(): Promise<string[]> {
  const rows = await db().$queryRaw<{ id: string }[]>`
    SELECT p.id FROM "Project" p LEFT JOIN "FindingCheck" c ON c."projectId" = p.id
    WHERE p."removedAt" IS NULL AND (p.recorder IS NULL OR p."recorderUntil" < ${new Date()})
      AND (${BEHIND} OR c."checkedAt" < ${new Date(Date.now() - DAY_MS)})`;
  return rows.map(({ id }) => id);
}

/** How many of these have findings that are out of date, or none yet. */
export async function countProjectsBehind(projectIds: string[]): Promise<number> {
  const [{ count }] = await db().$queryRaw<{ count: number }[]>`
    SELECT count(*)::int AS count FROM "Project" p LEFT JOIN "FindingCheck" c ON c."projectId" = p.id
    WHERE p.id = ANY(${projectIds}::text[]) AND ${BEHIND}`;
  return count;
}

/** Call it before reading anything. What is stored later makes the project due again. */
export async function beginCheck({
  projectId,
}: ProjectTransaction): Promise<{ inputs: bigint; uses: string[] }> {
  await db().findingCheck.createMany({ data: { projectId }, skipDuplicates: true });
  const [row] = await db().$queryRaw<{ inputs: string; uses: string[] }[]>`
    SELECT ${INPUTS}::text AS inputs, c.uses FROM "Project" p JOIN "FindingCheck" c ON c."projectId" = p.id
    WHERE p.id = ${projectId}`;
  return { ...row, inputs: BigInt(row.inputs) };
}

export type NewFinding = Omit<FindingRow, 'projectId' | 'since' | 'waivedUntil' | 'batchId'> & {
  from?: Date;
};

const insertFindings = bulkInsert('Finding', {
  id: 'text',
  projectId: 'text',
  check: 'text',
  severity: 'text',
  rank: 'int',
  resource: 'text',
  foreignProjectId: 'text',
  writer: 'text',
  loadBalancerIds: 'text[]',
  details: 'json',
  digest: 'text',
  since: 'timestamp',
  until: 'timestamp',
  waivedUntil: 'timestamp',
  batchId: 'text',
});

/** Writes only what differs. A finding that stays keeps its age and its batch. */
export async function storeFindings(
  { projectId }: ProjectTransaction,
  found: NewFinding[],
  check: { checkedInputs: bigint | null; uses: string[] },
): Promise<void> {
  const now = new Date();
  const stored = await bulkSelect<Pick<Finding, 'id' | 'digest' | 'batchId'> & { since: string }>(Prisma.sql`
    SELECT id, digest, since AT TIME ZONE 'UTC' AS since, "batchId" FROM "Finding" WHERE "projectId" = ${projectId}`);
  const old = new Map(stored.map((row) => [row.id, row]));
  const same = new Set(found.filter(({ id, digest }) => old.get(id)?.digest === digest).map(({ id }) => id));
  const [gone, fresh] = [
    [...old.keys()].filter((id) => !same.has(id)),
    found.filter(({ id }) => !same.has(id)),
  ];
  if (gone.length > 0) await db().$executeRaw`DELETE FROM "Finding" WHERE id = ANY(${gone}::text[])`;
  if (fresh.length > 0) {
    const waivers = await findWaiversInForce([projectId]);
    const ends = new Map(
      waivers.map(({ check, resource, expiresAt }) => [`${check} ${resource}`, expiresAt]),
    );
    await insertFindings(
      fresh.map(({ from, ...row }) => ({
        ...row,
        projectId,
        since: from ?? new Date(old.get(row.id)?.since ?? now),
        batchId: old.get(row.id)?.batchId,
        waivedUntil: ends.get(`${row.check} ${row.resource}`),
      })),
    );
  }
  await db().findingCheck.updateMany({ where: { projectId }, data: { ...check, checkedAt: now } });
}

export type FindingQuery = {
  projectIds: string[];
  /** All that the reader has a role in. */
  reachableIds: string[];
  state?: FindingState;
  check?: CheckName;
  writer?: Writer;
  severity?: FindingSeverity;
  loadBalancerId?: string;
  ids?: string[];
};

function whereOf({
  projectIds,
  reachableIds,
  state,
  check,
  ...query
}: FindingQuery): Prisma.FindingWhereInput {
  const now = new Date();
  const isGap = state === 'unchecked';
  return {
    id: query.ids && { in: query.ids },
    projectId: { in: projectIds },
    // What could not be checked at all may hide a finding of any check, and of any writer.
    check: check && { in: isGap ? [check, GAPS_LISTED_UNDER[check] ?? check, ''] : [check] },
    writer: isGap ? undefined : query.writer,
    severity: isGap ? 'unchecked' : (query.severity ?? { not: 'unchecked' }),
    since: { lte: now },
    AND: [
      { OR: [{ until: null }, { until: { gt: now } }] },
      { OR: [{ foreignProjectId: null }, { foreignProjectId: { in: reachableIds } }] },
      // A row with no resource is about a whole project.
      query.loadBalancerId
        ? { OR: [{ loadBalancerIds: { has: query.loadBalancerId } }, { resource: '' }] }
        : {},
      state === 'open' ? { OR: [{ waivedUntil: null }, { waivedUntil: { lte: now } }] } : {},
      state === 'waived' ? { waivedUntil: { gt: now } } : {},
    ],
  };
}

/** The worst first. */
export const findFindings = (
  query: FindingQuery,
  page: { skip?: number; take?: number } = {},
): Promise<FindingRow[]> =>
  db().finding.findMany({
    where: whereOf(query),
    orderBy: [{ rank: 'asc' }, { check: 'asc' }, { resource: 'asc' }, { id: 'asc' }],
    ...page,
  }) as Promise<FindingRow[]>;

export const countFindings = (query: FindingQuery): Promise<number> =>
  db().finding.count({ where: whereOf(query) });

export async function countByCheck(query: FindingQuery): Promise<Partial<Record<CheckName, number>>> {
  const rows = await db().finding.groupBy({ by: ['check'], where: whereOf(query), _count: true });
  return Object.fromEntries(rows.map(({ check, _count }) => [check, _count]));
}

export async function markBeingFixed(ids: string[], batchId: string): Promise<void> {
  await db().finding.updateMany({ where: { id: { in: ids } }, data: { batchId } });
}

export const findWaiver = (id: string): Promise<WaiverRow | null> =>
  db().waiver.findUnique({ where: { id } }) as Promise<WaiverRow | null>;

export const findWaiversInForce = (projectIds: string[], resources?: string[]): Promise<WaiverRow[]> =>
  db().waiver.findMany({
    where: {
      projectId: { in: projectIds },
      resource: resources && { in: resources },
      endedAt: null,
      expiresAt: { gt: new Date() },
    },
  }) as Promise<WaiverRow[]>;

/** Those in force at some time of a period. `to` is not included. */
export const findWaiversDuring = (projectIds: string[], from: Date, to: Date): Promise<WaiverRow[]> =>
  db().waiver.findMany({
    where: {
      projectId: { in: projectIds },
      createdAt: { lt: to },
      expiresAt: { gt: from },
      OR: [{ endedAt: null }, { endedAt: { gte: from } }],
    },
    orderBy: { id: 'asc' },
  }) as Promise<WaiverRow[]>;

type Waived = Pick<WaiverRow, 'check' | 'resource'>;

/** Returns whether one was in force. */
export async function endWaivers(
  { projectId }: ProjectTransaction,
  { check, resource }: Waived,
  by: string,
): Promise<boolean> {
  const [where, now] = [{ projectId, check, resource }, new Date()];
  await db().finding.updateMany({ where, data: { waivedUntil: null } });
  const { count } = await db().waiver.updateMany({
    where: { ...where, endedAt: null, expiresAt: { gt: now } },
    data: { endedAt: now, endedByName: by },
  });
  return count > 0;
}

/** It takes the place of an earlier one. */
export async function insertWaiver(
  tx: ProjectTransaction,
  waiver: Waived & Pick<WaiverRow, 'message' | 'reason' | 'userName' | 'userEmail' | 'expiresAt'>,
): Promise<{ id: string }> {
  const where = { projectId: tx.projectId, check: waiver.check, resource: waiver.resource };
  await endWaivers(tx, waiver, waiver.userName);
  await db().finding.updateMany({ where, data: { waivedUntil: waiver.expiresAt } });
  return db().waiver.create({ data: { ...waiver, ...where }, select: { id: true } });
}
