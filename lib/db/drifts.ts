import type { FieldChange } from '@/lib/diff/diff';
import type { DriftEventView, Severity } from '@/lib/services/views/drift';
import { db } from './client';
import type { Drift, DriftEvent, Prisma } from './generated/client';
import { json, type Typed } from './row';

type EventDetails = Omit<DriftEventView, 'kind' | 'at'>;
type Values = Pick<FieldChange, 'before' | 'after'>;
type Assessed = { values: Values; severity: Severity; consequence: string | null };

export type DriftRow = Typed<
  Drift,
  Assessed & {
    loadBalancer: { id: string; name: string; projectId: string };
    events: Typed<DriftEvent, { kind: DriftEventView['kind']; details: EventDetails }>[];
  }
>;

const include = {
  loadBalancer: { select: { id: true, name: true, projectId: true } },
  events: { orderBy: [{ at: 'asc' }, { id: 'asc' }] },
} satisfies Prisma.DriftInclude;

/** Newest first. */
export const findDrifts = (filter: {
  projectIds: string[];
  loadBalancerId?: string;
  open?: boolean;
  limit?: number;
}): Promise<DriftRow[]> =>
  db().drift.findMany({
    where: {
      loadBalancer: { projectId: { in: filter.projectIds } },
      loadBalancerId: filter.loadBalancerId,
      closedAt: filter.open ? null : undefined,
    },
    include,
    orderBy: [{ openedAt: 'desc' }, { id: 'asc' }],
    take: filter.limit,
  }) as Promise<DriftRow[]>;

export const findDriftActivity = (
  projectIds: string[],
  since: Date,
): Promise<Pick<DriftRow, 'link' | 'path' | 'openedAt' | 'closedAt'>[]> =>
  db().drift.findMany({
    where: {
      loadBalancer: { projectId: { in: projectIds } },
      OR: [{ openedAt: { gte: since } }, { closedAt: { gte: since } }],
    },
    select: { link: true, path: true, openedAt: true, closedAt: true },
  });

type Place = Pick<DriftRow, 'projectId' | 'loadBalancerId'>;

const event = (
  { projectId, loadBalancerId }: Place,
  kind: DriftEventView['kind'],
  details: EventDetails,
  at: Date,
) => ({
  create: { projectId, loadBalancerId, kind, details: json(details), at },
});

export async function openDrift(
  drift: Place & Pick<DriftRow, 'link' | 'path'> & Assessed,
  details: EventDetails,
): Promise<void> {
  const openedAt = new Date();
  await db().drift.create({
    data: {
      ...drift,
      values: json(drift.values),
      openedAt,
      events: event(drift, 'opened', details, openedAt),
    },
  });
}

export async function changeDrift(row: DriftRow, drift: Assessed, details: EventDetails): Promise<void> {
  await db().drift.update({
    where: { id: row.id },
    data: { ...drift, values: json(drift.values), events: event(row, 'changed', details, new Date()) },
  });
}

export async function closeDrift(row: DriftRow, details: EventDetails): Promise<void> {
  const closedAt = new Date();
  await db().drift.update({
    where: { id: row.id },
    data: { closedAt, events: event(row, 'closed', details, closedAt) },
  });
}
