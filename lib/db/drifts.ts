import type { FieldChange } from '@/lib/diff/diff';
import {
  SEVERITIES,
  type DriftEventView,
  type DriftFilter,
  type DriftKind,
  type Severity,
} from '@/lib/services/views/drift';
import { db } from './client';
import type { Drift, DriftEvent, Prisma } from './generated/client';
import { containing } from './like';
import { json, type Typed } from './row';

export type EventDetails = Omit<DriftEventView, 'id' | 'kind' | 'at'>;
export type DriftEventRow = Typed<DriftEvent, { kind: DriftEventView['kind']; details: EventDetails }>;

export type DriftHead = Typed<
  Drift,
  {
    kind: DriftKind;
    values: Pick<FieldChange, 'before' | 'after'>;
    severity: Severity;
    loadBalancer: { id: string; name: string; mode: string };
  }
>;
export type DriftRow = DriftHead & { events: DriftEventRow[] };

export type DriftQuery = Omit<DriftFilter, 'projectId'> & {
  projectIds: string[];
  loadBalancerIds?: string[];
  open?: boolean;
  snoozed?: boolean;
  kind?: DriftKind;
  path?: string;
};

export const OF_LOAD_BALANCER = { select: { id: true, name: true, mode: true } };

const include = {
  loadBalancer: OF_LOAD_BALANCER,
  events: { orderBy: [{ at: 'asc' }, { id: 'asc' }] },
} satisfies Prisma.DriftInclude;

export const whereDrift = ({
  projectIds,
  open,
  snoozed,
  search,
  ...query
}: DriftQuery): Prisma.DriftWhereInput => ({
  projectId: { in: projectIds },
  loadBalancerId: query.loadBalancerIds ? { in: query.loadBalancerIds } : query.loadBalancerId,
  severity: query.severity,
  field: query.field,
  kind: query.kind,
  path: query.path,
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

export const countDrifts = (query: DriftQuery): Promise<number> =>
  db().drift.count({ where: whereDrift(query) });

export type OpenDriftCount = { count: number; snoozed: number; worst: Severity };

export async function countOpenDrift(loadBalancerIds: string[]): Promise<Map<string, OpenDriftCount>> {
  const groups = await db().drift.groupBy({
    by: 'loadBalancerId',
    where: { loadBalancerId: { in: loadBalancerIds }, closedAt: null },
    _count: { id: true, snoozedUntil: true },
    _min: { rank: true },
  });
  return new Map(
    groups.map(({ loadBalancerId, _count, _min }) => [
      loadBalancerId,
      { count: _count.id, snoozed: _count.snoozedUntil, worst: SEVERITIES[_min.rank ?? 0] },
    ]),
  );
}

/** The forwarding rules that were attached to a load balancer, without being its own, at a moment. */
export async function findAttachedAt(loadBalancerId: string, at: Date): Promise<string[]> {
  const rows = await db().drift.findMany({
    where: {
      loadBalancerId,
      kind: 'attached',
      openedAt: { lte: at },
      OR: [{ closedAt: null }, { closedAt: { gt: at } }],
    },
    select: { link: true },
  });
  return rows.map(({ link }) => link);
}

export const findEndedSnoozes = (projectId?: string): Promise<DriftRow[]> =>
  db().drift.findMany({
    where: { projectId, closedAt: null, snoozedUntil: { lte: new Date() } },
    include,
  }) as Promise<DriftRow[]>;

export type DriftState = Pick<DriftRow, 'kind' | 'values' | 'severity' | 'consequence' | 'searchText'>;
export type DriftPlace = Pick<DriftRow, 'id' | 'projectId' | 'loadBalancerId' | 'link' | 'path' | 'field'>;

export const insertDrift = (
  drift: Omit<DriftPlace, 'id'> & DriftState & Pick<DriftRow, 'openedAt' | 'closedAt'>,
): Promise<DriftPlace> =>
  db().drift.create({
    data: { ...drift, values: json(drift.values), rank: SEVERITIES.indexOf(drift.severity) },
  });

export async function updateDrift(
  id: string,
  data: Partial<DriftState & Pick<DriftRow, 'snoozedUntil' | 'closedAt'>>,
): Promise<void> {
  const rank = data.severity && SEVERITIES.indexOf(data.severity);
  await db().drift.updateMany({
    where: { id },
    data: { ...data, values: data.values && json(data.values), rank },
  });
}
