import type { Outline } from '@/lib/catalog/graph/outline';
import { OPEN } from '@/lib/change/life';
import type { Asked } from '@/lib/change/stored';
import type { FieldChange } from '@/lib/diff/diff';
import {
  SEVERITIES,
  type DriftEventView,
  type DriftFilter,
  type DriftKind,
  type Severity,
} from '@/lib/records/drift';
import { bulkInsert, bulkUpdate } from './bulk';
import { db } from './client';
import { gathered, rowsForEach, scopeOf } from './gather';
import type { Drift, DriftEvent, DriftShowing, Prisma } from './generated/client';
import { newId } from './ids';
import { containing, type Typed } from './row';

export type EventDetails = Omit<DriftEventView, 'id' | 'kind' | 'at'>;
export type DriftEventRow = Typed<DriftEvent, { kind: DriftEventView['kind']; details: EventDetails }>;

export type DriftHead = Typed<
  Drift,
  {
    kind: DriftKind;
    values: Pick<FieldChange, 'before' | 'after'>;
    severity: Severity;
    /** Its owner first, and last those that no longer use its resource. */
    showings: (DriftShowing & {
      loadBalancer: { id: string; name: string; mode: string; facts: Outline | null };
    })[];
  }
>;
export type DriftRow = DriftHead & { events: DriftEventRow[] };

export type DriftQuery = Omit<DriftFilter, 'projectId'> & {
  projectIds: string[];
  /** With `loadBalancerId`: leaves out drift in what it only uses. */
  owned?: boolean;
  links?: string[];
  open?: boolean;
  snoozed?: boolean;
  openedAt?: Date;
};

export const SHOWINGS = {
  include: { loadBalancer: { select: { id: true, name: true, mode: true, facts: true } } },
  orderBy: [{ ended: 'asc' }, { owns: 'desc' }, { loadBalancerId: 'asc' }],
} satisfies Prisma.Drift$showingsArgs;

const include = {
  showings: SHOWINGS,
  events: { orderBy: [{ at: 'asc' }, { id: 'asc' }] },
} satisfies Prisma.DriftInclude;

export const whereDrift = ({
  projectIds,
  open,
  snoozed,
  search,
  loadBalancerId,
  ...query
}: DriftQuery): Prisma.DriftWhereInput => ({
  projectId: { in: projectIds },
  showings:
    loadBalancerId === undefined
      ? undefined
      : { some: { loadBalancerId, owns: query.owned, ended: open ? false : undefined } },
  severity: query.severity,
  field: query.field,
  link: query.links && { in: query.links },
  openedAt: query.openedAt,
  closedAt: open ? null : undefined,
  snoozedUntil: snoozed === undefined ? undefined : snoozed ? { not: null } : null,
  AND: search?.split(/\s+/).map((word) => ({ searchText: containing(word) })),
});

export const findDrift = (id: string): Promise<DriftRow | null> =>
  db().drift.findUnique({ where: { id }, include }) as Promise<DriftRow | null>;

/** Newest first, unless `worstFirst`. `before` is the last of the previous page. */
export const findDrifts = (
  query: DriftQuery,
  {
    worstFirst,
    before,
    ...page
  }: { worstFirst?: boolean; skip?: number; take?: number; before?: Pick<Drift, 'id' | 'openedAt'> } = {},
): Promise<DriftRow[]> =>
  db().drift.findMany({
    where: {
      ...whereDrift(query),
      ...(before && {
        openedAt: { lte: before.openedAt },
        OR: [{ openedAt: { lt: before.openedAt } }, { id: { lt: before.id } }],
      }),
    },
    include,
    orderBy: [...(worstFirst ? [{ rank: 'asc' as const }] : []), { openedAt: 'desc' }, { id: 'desc' }],
    ...page,
  }) as Promise<DriftRow[]>;

/** The open drift of some resources, with only one load balancer's showings, however many share them. */
export const findOpenDrift = (
  projectId: string,
  links: string[],
  loadBalancerId: string,
): Promise<DriftRow[]> => findOpenAt({ projectId, links, loadBalancerId });

/** Usually there is none, and this is far cheaper to ask than for whole rows. */
export const findOpenAmong = (
  projectIds: string[],
  links: string[],
): Promise<Pick<Drift, 'id' | 'link'>[]> => db().$queryRaw`
  SELECT d.id, link FROM unnest(${links}::text[]) AS wanted (link), LATERAL (
    SELECT id, "projectId" FROM "Drift" WHERE link = wanted.link AND "closedAt" IS NULL OFFSET 0
  ) AS d WHERE d."projectId" = ANY(${projectIds}::text[])`;

const findOpenAt = gathered(
  async (asks: { projectId: string; links: string[]; loadBalancerId: string }[]) => {
    const { projectId, link } = scopeOf(asks);
    const open = await findOpenAmong(projectId.in, link.in);
    if (open.length === 0) return asks.map((): DriftRow[] => []);
    const shownOn = { loadBalancerId: { in: asks.map(({ loadBalancerId }) => loadBalancerId) } };
    const rows = (await db().drift.findMany({
      where: { id: { in: open.map(({ id }) => id) } },
      include: { ...include, showings: { ...SHOWINGS, where: shownOn } },
      orderBy: { id: 'asc' },
    })) as DriftRow[];
    return rowsForEach(asks, rows).map((own, place) =>
      own.map((row) => ({
        ...row,
        showings: row.showings.filter(({ loadBalancerId }) => loadBalancerId === asks[place].loadBalancerId),
      })),
    );
  },
);

/** Whether any is open on a load balancer, or in one more resource. */
export async function hasOpenDrift(loadBalancerId: string, link: string): Promise<boolean> {
  const [{ found }] = await db().$queryRaw<{ found: boolean }[]>`
    SELECT EXISTS (SELECT FROM "Drift" WHERE link = ${link} AND "closedAt" IS NULL) OR EXISTS (
      SELECT FROM "DriftShowing" s JOIN "Drift" d ON d.id = s."driftId"
      WHERE s."loadBalancerId" = ${loadBalancerId} AND d."closedAt" IS NULL
    ) AS found`;
  return found;
}

export const findDriftPlaces = (query: DriftQuery): Promise<Pick<Drift, 'projectId' | 'link' | 'path'>[]> =>
  db().drift.findMany({ where: whereDrift(query), select: { projectId: true, link: true, path: true } });

export async function countDrifts(query: DriftQuery): Promise<{ all: number; snoozed: number }> {
  const counts = await db().drift.count({
    where: whereDrift(query),
    select: { _all: true, snoozedUntil: true },
  });
  return { all: counts._all, snoozed: counts.snoozedUntil };
}

/** A load balancer's open drift in every project, and since when its part in another project is unknown. */
export type DriftStanding = {
  count: number;
  snoozed: number;
  worst?: Severity;
  unknownAbroad: Date | null;
  /** The oldest of the last scans of the projects that it lies in. */
  scannedAt: Date | null;
};

export async function findDriftStandings(loadBalancerIds: string[]): Promise<Map<string, DriftStanding>> {
  const rows = await db().$queryRaw<(DriftStanding & { id: string; rank: number | null })[]>`
    SELECT l.id, open.*, (
      SELECT min(LEAST("unknownSince", "uncomparedSince", "outsideSince")) FROM "LoadBalancer" WHERE "standsForId" = l.id
    ) AS "unknownAbroad", (
      SELECT min((SELECT max("startedAt") FROM "Scan" WHERE "projectId" = part."projectId"))
      FROM "LoadBalancer" part WHERE part.id = l.id OR (part."standsForId" = l.id AND cardinality(part."foreign") > 0)
    ) AS "scannedAt"
    FROM unnest(${loadBalancerIds}::text[]) AS l (id), LATERAL (
      SELECT count(*)::int AS count, count(d."snoozedUntil")::int AS snoozed, min(d.rank) AS rank
      FROM "DriftShowing" s JOIN "Drift" d ON d.id = s."driftId"
      WHERE s."loadBalancerId" = l.id AND NOT s.ended AND d."closedAt" IS NULL
    ) AS open`;
  return new Map(
    rows.map(({ id, rank, ...rest }) => [id, { ...rest, ...(rank !== null && { worst: SEVERITIES[rank] }) }]),
  );
}

/** The forwarding rules that were attached to a load balancer, without being its own, at a moment: as drift, or ignored. */
export async function findAttachedAt(loadBalancerId: string, at: Date): Promise<string[]> {
  const rows = await db().$queryRaw<{ link: string }[]>`
    SELECT DISTINCT d.link FROM "DriftShowing" s JOIN "Drift" d ON d.id = s."driftId"
    WHERE s."loadBalancerId" = ${loadBalancerId} AND d.kind = 'attached' AND d."openedAt" <= ${at}
      AND (COALESCE(d."closedAt" > ${at}, true) OR EXISTS (
        SELECT FROM "IgnoreRule" r WHERE r.link = d.link AND r.path = '' AND COALESCE(r."endedAt" > ${at}, true)
      ))`;
  return rows.map(({ link }) => link);
}

export type OpenRevert = Pick<Asked, 'revert' | 'remove'> & {
  id: string;
  title: string;
  loadBalancerId: string;
};

export const findOpenReverts = (projectIds: string[]): Promise<OpenRevert[]> => db().$queryRaw`
  SELECT id, title, "loadBalancerId", proposal #> '{asked,revert}' AS revert, proposal #> '{asked,remove}' AS remove
  FROM "Change" WHERE "projectId" = ANY(${projectIds}::text[]) AND kind = 'revert' AND status = ANY(${OPEN}::text[])`;

export const findEndedSnoozes = (projectId?: string, take?: number): Promise<DriftRow[]> =>
  db().drift.findMany({
    where: { projectId, closedAt: null, snoozedUntil: { lte: new Date() } },
    include,
    take,
  }) as Promise<DriftRow[]>;

export type DriftState = Pick<DriftRow, 'kind' | 'values' | 'severity' | 'consequence' | 'searchText'>;
export type DriftPlace = Pick<DriftRow, 'id' | 'projectId' | 'link' | 'path' | 'field'>;

type NewDrift = Omit<DriftPlace, 'id'> &
  DriftState &
  Pick<DriftRow, 'openedAt' | 'closedAt' | 'snoozedUntil'> & {
    showings: Pick<DriftShowing, 'loadBalancerId' | 'owns'>[];
  };

const CHANGING = {
  kind: 'text',
  values: 'json',
  severity: 'text',
  rank: 'int',
  consequence: 'text',
  searchText: 'text',
  snoozedUntil: 'timestamp',
  closedAt: 'timestamp',
} as const;

const insertDrifts = bulkInsert('Drift', {
  id: 'text',
  projectId: 'text',
  link: 'text',
  path: 'text',
  field: 'text',
  openedAt: 'timestamp',
  ...CHANGING,
});
const insertShowings = bulkInsert('DriftShowing', {
  driftId: 'text',
  loadBalancerId: 'text',
  owns: 'boolean',
});
const updateState = gathered(bulkUpdate('Drift', CHANGING));

export const insertDrift = gathered<NewDrift, DriftPlace>(async (drifts) => {
  const made = drifts.map((drift) => ({ ...drift, id: newId(), rank: SEVERITIES.indexOf(drift.severity) }));
  await insertDrifts(made);
  await insertShowings(made.flatMap(({ id, showings }) => showings.map((one) => ({ ...one, driftId: id }))));
  return made.map(({ id, projectId, link, path, field }) => ({ id, projectId, link, path, field }));
});

export async function storeShowing(showing: DriftShowing): Promise<void> {
  const { driftId, loadBalancerId } = showing;
  await db().driftShowing.upsert({
    where: { loadBalancerId_driftId: { loadBalancerId, driftId } },
    create: showing,
    update: showing,
  });
}

export async function updateDrift(
  id: string,
  data: Partial<DriftState & Pick<DriftRow, 'snoozedUntil' | 'closedAt'>>,
): Promise<void> {
  await updateState({ ...data, id, rank: data.severity && SEVERITIES.indexOf(data.severity) });
}
