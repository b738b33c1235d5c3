import { bulkInsert } from './bulk';
import { db } from './client';
import {
  SHOWINGS,
  whereDrift,
  type DriftEventRow,
  type DriftHead,
  type DriftPlace,
  type DriftQuery,
} from './drifts';
import { gathered } from './gather';
import { newId } from './ids';

export type HistoryRow = DriftEventRow & { drift: DriftHead };

/** Returns the event's id. */
export async function insertDriftEvent(
  { id: driftId, projectId }: DriftPlace,
  { kind, details, at }: Pick<DriftEventRow, 'kind' | 'details' | 'at'>,
): Promise<string> {
  const id = newId();
  await insertEvent({ id, driftId, projectId, kind, details, at });
  return id;
}

const insertEvent = gathered(
  bulkInsert('DriftEvent', {
    id: 'text',
    driftId: 'text',
    projectId: 'text',
    kind: 'text',
    details: 'json',
    at: 'timestamp',
  }),
);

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
      at: { gte: from, lt: to },
      drift:
        query.loadBalancerId !== undefined || query.severity || query.field || query.search
          ? whereDrift(query)
          : undefined,
      AND: past && [
        { at: { [orEqual]: past.at } },
        { OR: [{ at: { [beyond]: past.at } }, { id: { [beyond]: past.id } }] },
      ],
    },
    include: { drift: { include: { showings: SHOWINGS } } },
    orderBy: [{ at: order }, { id: order }],
    take,
  }) as Promise<HistoryRow[]>;
}
