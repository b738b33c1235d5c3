import { HEALTH_OLD_MS, HEALTH_STATES, healthRank, type HealthState } from '@/lib/model/health';
import type { SubjectKind } from '@/lib/model/subjects';
import type { DriftStatus } from '@/lib/records/drift';
import type { Mode } from '@/lib/records/load-balancers';
import { db } from './client';
import { Prisma } from './generated/client';
import type { LoadBalancerHead } from './load-balancers';
import { patternOf } from './row';

const UNLISTED = ['links', 'attached', 'footprint', 'searchText'] as const;

export type ListedRow = Omit<LoadBalancerHead, (typeof UNLISTED)[number]>;

const LISTED = Prisma.raw(
  Object.keys(Prisma.LoadBalancerScalarFieldEnum)
    .filter((column) => !UNLISTED.some((one) => one === column))
    .map((column) => `l."${column}"`)
    .join(),
);

/** `unseen` was missed by a scan, is still to be compared, or has had no scan since `scanCutoff`, drifted or not. */
type StateFilter = { state?: 'drifted' } | { state?: DriftStatus['state'] | 'unseen'; scanCutoff: Date };

export type ListFilter = StateFilter & {
  projectIds: string[];
  ids?: string[];
  /** Left out, only load balancers. */
  kind?: SubjectKind;
  mode?: Mode;
  search?: string;
  /** List only deleted and forgotten load balancers. */
  gone?: boolean;
};

const { sql, empty } = Prisma;

const WITH_DRIFT = sql`EXISTS (
  SELECT FROM "DriftShowing" s JOIN "Drift" d ON d.id = s."driftId"
  WHERE s."loadBalancerId" = l.id AND NOT s.ended AND d."closedAt" IS NULL
)`;

function whereState(filter: StateFilter): Prisma.Sql | undefined {
  if (filter.state === 'drifted') return WITH_DRIFT;
  if (!filter.state || !('scanCutoff' in filter)) return undefined;
  // These two are about the nearest table: the load balancer, or its stand-in.
  const compared = sql`COALESCE("unknownSince", "uncomparedSince", "outsideSince") IS NULL`;
  const scanned = sql`"projectId" IN (SELECT "projectId" FROM "Scan" WHERE "startedAt" >= ${filter.scanCutoff})`;
  const seen = sql`(${compared} AND ${scanned} AND l.id NOT IN (
    SELECT "standsForId" FROM "LoadBalancer"
    WHERE "standsForId" IS NOT NULL AND (${compared} AND (cardinality("foreign") = 0 OR ${scanned})) IS NOT TRUE
  ))`;
  if (filter.state === 'unseen') return sql`NOT ${seen}`;
  return sql`NOT ${WITH_DRIFT} AND ${filter.state === 'in-sync' ? seen : sql`NOT ${seen}`}`;
}

/** The rows that a filter lets through, as `l`. */
function matching({
  projectIds,
  ids,
  kind = 'load-balancer',
  mode,
  search,
  gone,
  ...state
}: ListFilter): Prisma.Sql {
  const pattern = search && patternOf(search);
  const conditions = [
    sql`"projectId" = ANY (${projectIds}::text[]) AND "standsForId" IS NULL`,
    gone ? sql`"deletedAt" IS NOT NULL` : sql`"deletedAt" IS NULL`,
    ids && sql`id = ANY (${ids}::text[])`,
    sql`kind = ${kind}`,
    mode && sql`mode = ${mode}`,
    whereState(state),
    pattern &&
      sql`(lower(name) LIKE ${pattern} OR "searchText" LIKE ${pattern}
        OR "projectId" IN (SELECT id FROM "Project" WHERE name LIKE ${pattern}))`,
  ];
  return sql`"LoadBalancer" l WHERE ${Prisma.join(conditions.filter(Boolean), ' AND ')}`;
}

type Page = { skip?: number; take?: number };

/** By name, and without any document. */
export const findListed = (filter: ListFilter, { skip = 0, take }: Page = {}): Promise<ListedRow[]> =>
  db()
    .$queryRaw`SELECT ${LISTED} FROM ${matching(filter)} ORDER BY name, id OFFSET ${skip} LIMIT ${take ?? null}`;

export async function countListed(filter: ListFilter): Promise<number> {
  const [{ count }] = await db().$queryRaw<
    { count: number }[]
  >`SELECT count(*)::int AS count FROM ${matching(filter)}`;
  return count;
}

/** The load balancers of each project, in one query. */
export async function countListedByProject(projectIds: string[]): Promise<Map<string, number>> {
  const rows = await db().$queryRaw<{ projectId: string; count: number }[]>`
    SELECT "projectId", count(*)::int AS count FROM ${matching({ projectIds })} GROUP BY 1`;
  return new Map(rows.map(({ projectId, count }) => [projectId, count]));
}

export interface Order {
  by: 'health' | 'name' | 'project' | 'type';
  isReversed: boolean;
  /** Each project's rows stay together. */
  byProject: boolean;
  /** Only those in this state. */
  health?: HealthState;
  /** The projects whose services' health the reader may see. Any other service is unknown. */
  reachableIds: string[];
  /** The codes of the types in order, with '' for one that is not known. */
  types: string[];
}

const rank = (state: HealthState): Prisma.Sql => Prisma.raw(String(healthRank(state)));

/**
 * One page of ids, and how many that match are in each state of health. Projects are in the order of `filter`.
 * A result lapses with time, so health cannot be a column. This ranks it as `aged` and `overallHealth` do.
 */
export async function findInOrder(
  filter: ListFilter,
  { by, isReversed, byProject, health, reachableIds, types }: Order,
  { skip = 0, take }: Page,
): Promise<{ ids: string[]; counts: Record<HealthState, number> }> {
  const [up, down] = isReversed ? [sql`DESC`, sql`ASC`] : [sql`ASC`, sql`DESC`];
  const first = {
    health: sql`health ${up}, share ${down}`,
    name: sql`title ${up}`,
    project: sql`project ${up}`,
    type: sql`array_position(${types}::text[], COALESCE(type, '')) ${up}`,
  }[by];
  const order = sql`${first}, title, project, id COLLATE "C"`;
  const wanted = sql`item ${health ? sql`WHERE health = ${rank(health)}` : empty}`;
  // By health, a project stands where its first load balancer does.
  const ordered =
    byProject && by === 'health'
      ? sql`${wanted} WINDOW own AS (PARTITION BY project ORDER BY ${order} ROWS UNBOUNDED PRECEDING)
          ORDER BY first_value(health) OVER own ${up}, first_value(share) OVER own ${down}, first_value(title) OVER own,
            project, ${order}`
      : sql`${wanted} ORDER BY ${byProject && by !== 'project' ? sql`project,` : empty} ${order}`;
  const [found] = await db().$queryRaw<{ ids: string[]; counts: Record<number, number> | null }[]>`
    WITH listed AS (
      SELECT l.id, l."sortKey", l.type, project.place, p.connection,
        unnest(CASE WHEN l.services = '{}' THEN '{NULL}' ELSE l.services END) AS link
      FROM (SELECT * FROM ${matching(filter)}) AS l JOIN "Project" p ON p.id = l."projectId"
        JOIN unnest(${filter.projectIds}::text[]) WITH ORDINALITY AS project (id, place) ON project.id = p.id
    ), result AS (
      SELECT p.connection, h.link, CASE
        WHEN h.state = 'healthy' AND h."checkedAt" < ${new Date(Date.now() - HEALTH_OLD_MS)} THEN ${rank('unknown')}
        ELSE array_position(${[...HEALTH_STATES]}::text[], h.state) - 1 END AS rank
      FROM "ServiceHealth" h JOIN "Project" p ON p.id = h."projectId" WHERE p.id = ANY (${reachableIds}::text[])
    ), item AS (
      SELECT id, "sortKey" COLLATE "C" AS title, type, place AS project,
        min(CASE WHEN link IS NULL THEN ${rank('unprobed')} ELSE COALESCE(rank, ${rank('unknown')}) END) AS health,
        COALESCE(
          NULLIF(count(*) FILTER (WHERE rank = ${rank('down')}), 0), count(*) FILTER (WHERE rank = ${rank('empty')})
        )::float8 / count(*) AS share
      FROM listed LEFT JOIN result USING (connection, link) GROUP BY id, "sortKey", type, place
    )
    SELECT ARRAY(SELECT id FROM ${ordered} OFFSET ${skip} LIMIT ${take ?? null}) AS ids, (
      SELECT json_object_agg(health, count) FROM (SELECT health, count(*) FROM item GROUP BY 1) AS counted
    ) AS counts`;
  const counts = HEALTH_STATES.map((state) => [state, found.counts?.[healthRank(state)] ?? 0]);
  return { ids: found.ids, counts: Object.fromEntries(counts) };
}
