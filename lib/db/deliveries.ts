import type { Attempt, DeliveryStatus } from '@/lib/records/notifications';
import { db } from './client';
import type { Delivery } from './generated/client';
import { json, type Typed } from './row';

export type DeliveryRow = Typed<Delivery, { status: DeliveryStatus; attempts: Attempt[] }>;

export const findDelivery = (id: string): Promise<DeliveryRow | null> =>
  db().delivery.findUnique({ where: { id } }) as Promise<DeliveryRow | null>;

/** Newest first, starting after the id `before`. `withTests` adds the tests that belong to no project. */
export const findDeliveries = (
  query: { projectIds: string[]; channelId?: string; withTests: boolean; before?: string },
  limit: number,
): Promise<DeliveryRow[]> =>
  db().delivery.findMany({
    where: {
      channelId: query.channelId,
      id: { lt: query.before },
      OR: [{ projectId: { in: query.projectIds } }, ...(query.withTests ? [{ projectId: null }] : [])],
    },
    orderBy: { id: 'desc' },
    take: limit,
  }) as Promise<DeliveryRow[]>;

export type LastDelivery = Pick<DeliveryRow, 'channelId' | 'status' | 'createdAt'>;

export async function findLastDeliveries(channelIds: string[]): Promise<Map<string, LastDelivery>> {
  const rows = await db().$queryRaw<LastDelivery[]>`
    SELECT last.* FROM unnest(${channelIds}::text[]) AS channel (id), LATERAL (
      SELECT "channelId", status, "createdAt" FROM "Delivery" d WHERE "channelId" = channel.id ORDER BY d.id DESC LIMIT 1
    ) AS last`;
  return new Map(rows.map((row) => [row.channelId, row]));
}

/** Whether a later event about the same alert has arrived, so that this one would undo it. */
export const isOvertaken = async ({ id, channelId, alertKey }: DeliveryRow): Promise<boolean> =>
  alertKey !== null &&
  (await db().delivery.count({ where: { channelId, alertKey, id: { gt: id }, status: 'delivered' } })) > 0;

/** Whether an earlier event about the same alert is in flight, or is to be tried by a time. */
export const hasForerunner = async ({ id, channelId, alertKey }: DeliveryRow, by: Date): Promise<boolean> =>
  alertKey !== null &&
  (await db().delivery.count({ where: { channelId, alertKey, id: { lt: id }, dueAt: { lte: by } } })) > 0;

export const insertDelivery = (
  data: Pick<DeliveryRow, 'projectId' | 'channelId' | 'summary' | 'body' | 'dueAt'> &
    Partial<Pick<DeliveryRow, 'alertKey' | 'driftLink' | 'driftId'>>,
): Promise<DeliveryRow> =>
  db()
    .delivery.create({ data })
    .then((row) => row as DeliveryRow);

export type EndedAlert = Record<'projectId' | 'channelId' | 'alertKey' | 'summary', string>;

/**
 * The drift alerts with no open drift behind them. A drift that another has superseded goes on under a new path, with
 * no new alert, so its alert lasts while its resource has any drift. So does one whose drift retention has deleted.
 */
export const findEndedDriftAlerts = (projectId: string | null = null): Promise<EndedAlert[]> =>
  db().$queryRaw`
    SELECT d."projectId", d."channelId", d."alertKey", max(d.summary) AS summary FROM "Delivery" d
    WHERE d."driftLink" IS NOT NULL AND d."projectId" = COALESCE(${projectId}::text, d."projectId")
    GROUP BY 1, 2, 3
    HAVING NOT bool_or(EXISTS (
      SELECT FROM "Drift" o WHERE o.link = d."driftLink" AND o."closedAt" IS NULL
        AND (o.id = d."driftId" OR NOT EXISTS (SELECT FROM "Drift" own WHERE own.id = d."driftId") OR EXISTS (
          -- As text, because PostgreSQL cannot unpack JSON that holds a null character.
          SELECT FROM "DriftEvent" e WHERE e."driftId" = d."driftId" AND e.details::text ~ '"reason": ?"superseded"'
        ))
    ))`;

export async function markAlertResolved({ channelId, alertKey }: EndedAlert): Promise<void> {
  await db().delivery.updateMany({ where: { channelId, alertKey }, data: { driftLink: null } });
}

const due = () => ({ dueAt: { lte: new Date() }, channel: { pausedBecause: null } });

export async function findChannelsWithDueDeliveries(): Promise<string[]> {
  const rows = await db().delivery.groupBy({ by: ['channelId'], where: due() });
  return rows.map(({ channelId }) => channelId);
}

export const findDueDelivery = (channelId: string): Promise<DeliveryRow | null> =>
  db().delivery.findFirst({
    where: { channelId, ...due() },
    orderBy: { id: 'asc' },
  }) as Promise<DeliveryRow | null>;

/** Makes it due at `dueAt`. False if another console has moved it since it was read. */
export async function reschedule(delivery: DeliveryRow, dueAt: Date): Promise<boolean> {
  const { id, status } = delivery;
  const { count } = await db().delivery.updateMany({
    where: { id, status, dueAt: delivery.dueAt },
    data: { status: 'pending', dueAt },
  });
  return count === 1;
}

export async function storeAttempts({ id, status, attempts, dueAt }: DeliveryRow): Promise<void> {
  await db().delivery.updateMany({ where: { id }, data: { status, dueAt, attempts: json(attempts) } });
}

/** One that opened a drift alert stays until that alert is resolved. */
export async function deleteDeliveriesBefore(time: Date): Promise<void> {
  await db().delivery.deleteMany({ where: { dueAt: null, driftLink: null, createdAt: { lt: time } } });
}
