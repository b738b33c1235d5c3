import { db } from './client';
import type { DriftPlace } from './drifts';

interface TallyQuery {
  projectIds: string[];
  since: Date;
  field?: string;
}

export async function addToTally(
  { projectId, field }: DriftPlace,
  column: 'opened' | 'closed',
  at: Date,
): Promise<void> {
  const key = { day: new Date(at.toISOString().slice(0, 10)), projectId, field };
  await db().driftTally.upsert({
    where: { day_projectId_field: key },
    create: { ...key, [column]: 1 },
    update: { [column]: { increment: 1 } },
  });
}

const whereOf = ({ projectIds, since, field }: TallyQuery) => ({
  projectId: { in: projectIds },
  day: { gte: since },
  field,
});

/** By the day in UTC, as `2026-01-31`. */
export async function sumByDay(query: TallyQuery): Promise<Map<string, { opened: number; closed: number }>> {
  const days = await db().driftTally.groupBy({
    by: 'day',
    where: whereOf(query),
    _sum: { opened: true, closed: true },
  });
  return new Map(
    days.map(({ day, _sum }) => [
      day.toISOString().slice(0, 10),
      { opened: _sum.opened ?? 0, closed: _sum.closed ?? 0 },
    ]),
  );
}

export async function findMostChanged(
  query: TallyQuery,
  take: number,
): Promise<{ field: string; count: number }[]> {
  const fields = await db().driftTally.groupBy({
    by: 'field',
    where: { ...whereOf(query), opened: { gt: 0 } },
    _sum: { opened: true },
    orderBy: [{ _sum: { opened: 'desc' } }, { field: 'asc' }],
    take,
  });
  return fields.map(({ field, _sum }) => ({ field, count: _sum.opened ?? 0 }));
}
