import { ACTIVE_PHASES, type Look, type PauseCause, type Phase } from '@/lib/canary/rollout';
import type { Course } from '@/lib/change/course';
import { RUNNING } from '@/lib/change/life';
import { readStored, toStored } from '@/lib/change/stored';
import { db } from './client';
import type { Prisma, Rollout, RolloutEvent } from './generated/client';
import { json, type Typed } from './row';

export type RolloutRow = Typed<
  Rollout,
  { course: Course; phase: Phase; pausedFor: PauseCause | null; look: Look | null }
>;

const read = (row: Rollout): RolloutRow =>
  ({
    ...row,
    course: readStored('course', row.course),
    look: row.look && readStored('look', row.look),
  }) as RolloutRow;

export const findRollout = (id: string): Promise<RolloutRow | null> =>
  db()
    .rollout.findUnique({ where: { id } })
    .then((row) => row && read(row));

/** A batch can be withdrawn a moment before its rollout learns of it. */
const OPEN: Prisma.RolloutWhereInput = {
  OR: [{ phase: 'aborting' }, { phase: { in: [...ACTIVE_PHASES] }, batch: { status: { not: 'withdrawn' } } }],
};

export type RolloutFilter = {
  projectIds: string[];
  loadBalancerId?: string;
  open?: boolean;
  before?: string;
  limit?: number;
};

/** Newest first. */
export async function findRollouts(filter: RolloutFilter): Promise<RolloutRow[]> {
  const { projectIds, loadBalancerId, open, before, limit } = filter;
  const rows = await db().rollout.findMany({
    where: {
      projectId: { in: projectIds },
      loadBalancerId,
      id: before ? { lt: before } : undefined,
      ...(open && OPEN),
    },
    orderBy: { id: 'desc' },
    take: limit,
  });
  return rows.map(read);
}

/** The rollout of which a change is a stage, or a step of the way back. */
export async function findRolloutIdOf(changeId: string): Promise<string | undefined> {
  const row = await db().rollout.findFirst({
    where: { OR: [{ batch: { parts: { some: { changeId } } } }, { backChangeIds: { has: changeId } }] },
    select: { id: true },
  });
  return row?.id;
}

export async function insertRollout(
  rollout: Pick<RolloutRow, 'id' | 'projectId' | 'loadBalancerId' | 'course'>,
): Promise<void> {
  const data = { ...rollout, course: json(toStored('course', rollout.course)) };
  await db().rollout.create({ data, select: { id: true } });
}

export type RolloutUpdate = Partial<Omit<RolloutRow, 'id' | 'projectId' | 'loadBalancerId' | 'look'>> & {
  look?: Look;
};

export async function updateRollout(id: string, { course, look, ...data }: RolloutUpdate): Promise<void> {
  await db().rollout.updateMany({
    where: { id },
    data: {
      ...data,
      course: course && json(toStored('course', course)),
      look: look && json(toStored('look', look)),
    },
  });
}

export async function insertRolloutEvent(data: Omit<RolloutEvent, 'id' | 'createdAt'>): Promise<void> {
  await db().rolloutEvent.create({ data, select: { id: true } });
}

/** Oldest first. */
export const findRolloutEvents = (rolloutId: string): Promise<RolloutEvent[]> =>
  db().rolloutEvent.findMany({ where: { rolloutId }, orderBy: [{ createdAt: 'asc' }, { id: 'asc' }] });

/** The started rollouts whose next check is due, or whose batch has changed. */
export async function findDueRolloutIds(): Promise<string[]> {
  const rows = await db().rollout.findMany({
    where: {
      phase: { in: [...ACTIVE_PHASES] },
      OR: [
        {
          lookAt: { lte: new Date() },
          batch: { status: { in: [...RUNNING, 'applied', 'failed', 'withdrawn'] } },
        },
        { phase: 'running', batch: { status: { in: ['failed', 'withdrawn'] } } },
      ],
    },
    select: { id: true },
  });
  return rows.map(({ id }) => id);
}
