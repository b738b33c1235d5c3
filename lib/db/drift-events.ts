import { db } from './client';
import {
  OF_LOAD_BALANCER,
  whereDrift,
  type DriftEventRow,
  type DriftHead,
  type DriftPlace,
  type DriftQuery,
} from './drifts';
import { json } from './row';

export type HistoryRow = DriftEventRow & { drift: DriftHead };

/** Returns the event's id. */
export async function insertDriftEvent(
  { id: driftId, projectId, loadBalancerId }: DriftPlace,
  { kind, details, at }: Pick<DriftEventRow, 'kind' | 'details' | 'at'>,
): Promise<string> {
  const data = { driftId, projectId, loadBalancerId, kind, details: json(details), at };
  return (await db().driftEvent.create({ data, select: { id: true } })).id;
}

interface EventPage {
  order: 'asc' | 'desc';
  take: number;
  /** The last of the previous page. */
  past?: { at: Date; id: string };
  from?: Date;
  /** Not included. */
  to?: Date;
}

export function findDriftEvents(
  query: DriftQuery,
  { order, take, past, from, to }: EventPage,
): Promise<HistoryRow[]> {
  const [beyond, orEqual] = order === 'asc' ? ['gt', 'gte'] : ['lt', 'lte'];
  return db().driftEvent.findMany({
    where: {
      projectId: { in: query.projectIds },
      loadBalancerId: query.loadBalancerId,
      at: { gte: from, lt: to },
      drift: query.severity || query.field || query.search ? whereDrift(query) : undefined,
      AND: past && [
        { at: { [orEqual]: past.at } },
        { OR: [{ at: { [beyond]: past.at } }, { id: { [beyond]: past.id } }] },
      ],
    },
    include: { drift: { include: { loadBalancer: OF_LOAD_BALANCER } } },
    orderBy: [{ at: order }, { id: order }],
    take,
  }) as Promise<HistoryRow[]>;
}
