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
const INPUTS = Prisma.sql`CASE WHEN c.uses = '{}' THEN c.inputs ELSE (
  SELECT sum(used.inputs) FROM "Project" other JOIN "FindingCheck" used ON used."projectId" = other.id
  WHERE other.connection = p.connection AND other.name = ANY(c.uses || p.name) AND other."removedAt" IS NULL
) END`;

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

const stateAt = (now: Date): Prisma.Sql => Prisma.sql`
  CASE WHEN severity = 'unchecked' THEN 'unchecked' WHEN "waivedUntil" > ${now} THEN 'waived' ELSE 'open' END`;

/** What could not be checked at all may hide a finding of any check, and of any writer. */
const isOfCheck = (check?: CheckName): Prisma.Sql =>
  check
    ? Prisma.sql`("check" = ${check} OR (severity = 'unchecked' AND "check" IN (${GAPS_LISTED_UNDER[check] ?? check}, '')))`
    : Prisma.sql`true`;

/** The rows of any state and check that a query lets through. */
function matching(
  { projectIds, reachableIds, state, ids, writer, severity, loadBalancerId }: FindingQuery,
  now: Date,
): Prisma.Sql {
  const { sql } = Prisma;
  const conditions = [
    sql`"projectId" = ANY (${projectIds}::text[]) AND since <= ${now} AND (until IS NULL OR until > ${now})`,
    sql`("foreignProjectId" IS NULL OR "foreignProjectId" = ANY (${reachableIds}::text[]))`,
    // A list of chosen findings must not say that everything was checked.
    ids && sql`(id = ANY (${ids}::text[]) ${state ? sql`OR severity = 'unchecked'` : Prisma.empty})`,
    writer && sql`(writer = ${writer} OR severity = 'unchecked')`,
    severity && sql`severity IN (${severity}, 'unchecked')`,
    // A row with no resource is about a whole project.
    loadBalancerId && sql`(${loadBalancerId} = ANY ("loadBalancerIds") OR resource = '')`,
  ];
  return sql`"Finding" WHERE ${Prisma.join(conditions.filter(Boolean), ' AND ')}`;
}

/** The worst first. With no state, those that are open or waived. */
export function findFindings(
  query: FindingQuery,
  { skip = 0, take }: { skip?: number; take?: number } = {},
): Promise<FindingRow[]> {
  const now = new Date();
  const inState = {
    any: Prisma.sql`severity <> 'unchecked'`,
    open: Prisma.sql`severity <> 'unchecked' AND ("waivedUntil" IS NULL OR "waivedUntil" <= ${now})`,
    waived: Prisma.sql`severity <> 'unchecked' AND "waivedUntil" > ${now}`,
    unchecked: Prisma.sql`severity = 'unchecked'`,
  }[query.state ?? 'any'];
  return db().$queryRaw`
    SELECT * FROM ${matching(query, now)} AND ${isOfCheck(query.check)} AND ${inState}
    ORDER BY rank, "check", resource, id OFFSET ${skip} LIMIT ${take ?? null}`;
}

/** In one pass: how many are in each state, whatever `state` says, and of each check, whatever `check` says. */
export async function countFindings(
  query: FindingQuery,
): Promise<{ states: Record<FindingState, number>; checks: Partial<Record<CheckName, number>> }> {
  const now = new Date();
  const rows = await db().$queryRaw<
    { check: CheckName; state: FindingState; isAsked: boolean; count: number }[]
  >`
    SELECT "check", ${stateAt(now)} AS state, ${isOfCheck(query.check)} AS "isAsked", count(*)::int AS count
    FROM ${matching(query, now)} GROUP BY 1, 2, 3`;
  const states = { open: 0, waived: 0, unchecked: 0 };
  for (const { state, isAsked, count } of rows) if (isAsked) states[state] += count;
  const inState = rows.filter(({ state }) => state === query.state);
  return { states, checks: Object.fromEntries(inState.map(({ check, count }) => [check, count])) };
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
