import type { ChangeStatus } from '@/lib/change/life';
import type { Resource } from '@/lib/model/resource';
import type { LeftOut } from '@/lib/records/on-call';
import { db } from './client';
import type { Drain, DrainedBackend, Prisma } from './generated/client';
import { json, type Typed } from './row';

export type HeldRow = DrainedBackend & { undrain: { status: ChangeStatus } | null };

/** `parts` has one of those whose change has started, if any has. */
type BatchHead = { title: string; status: ChangeStatus; onCallId: string | null; parts: unknown[] };

export type DrainRow = Typed<Drain, { leftOut: LeftOut[]; backends: HeldRow[]; batch: BatchHead }>;

const STARTED = { change: { startedAt: { not: null } } };

const findAll = (where: Prisma.DrainWhereInput, take?: number): Promise<DrainRow[]> =>
  db().drain.findMany({
    where,
    include: {
      backends: {
        include: { undrain: { select: { status: true } } },
        orderBy: [{ service: 'asc' }, { group: 'asc' }],
      },
      batch: {
        select: {
          title: true,
          status: true,
          onCallId: true,
          parts: { where: STARTED, select: { index: true }, take: 1 },
        },
      },
    },
    orderBy: { id: 'desc' },
    take,
  }) as Promise<unknown> as Promise<DrainRow[]>;

export const findDrain = async (id: string): Promise<DrainRow | undefined> => (await findAll({ id }))[0];

/** The drain that a batch is, or undoes. */
export const findDrainOfBatch = async (id: string): Promise<DrainRow | undefined> =>
  (await findAll({ OR: [{ id }, { backends: { some: { undrainId: id } } }] }))[0];

/** Those that still have a value to put back, newest first. One that was withdrawn before it ran has none. */
export const findActiveDrains = (only: { projectIds?: string[]; services?: string[] }): Promise<DrainRow[]> =>
  findAll({
    NOT: { batch: { status: 'withdrawn', parts: { none: STARTED } } },
    backends: {
      some: {
        projectId: only.projectIds && { in: only.projectIds },
        service: only.services && { in: only.services },
        releasedAt: null,
        OR: [{ undrainId: null }, { notKept: true }, { undrain: { status: { not: 'applied' } } }],
      },
    },
  });

export type NewHeld = Pick<HeldRow, 'projectId' | 'loadBalancerId' | 'service' | 'group' | 'before'>;

export async function insertDrain(
  { leftOut, ...drain }: Pick<DrainRow, 'id' | 'place' | 'onlyIn' | 'leftOut'>,
  backends: NewHeld[],
): Promise<void> {
  await db().drain.create({
    data: { ...drain, leftOut: json(leftOut), backends: { createMany: { data: backends } } },
    select: { id: true },
  });
}

export async function updateHeld(
  rows: Pick<HeldRow, 'drainId' | 'service' | 'group'>[],
  data: Partial<Pick<HeldRow, 'before' | 'undrainId' | 'releasedAt' | 'notKept'>>,
): Promise<void> {
  const OR = rows.map(({ drainId, service, group }) => ({ drainId, service, group }));
  if (OR.length > 0) await db().drainedBackend.updateMany({ where: { OR }, data });
}

/** All that hands traffic to VMs or endpoints, as it was last seen. */
export const findServing = (projectIds: string[]): Promise<{ projectId: string; resource: Resource }[]> =>
  db().$queryRaw`
    SELECT "projectId", resource FROM "Snapshot"
    WHERE "projectId" = ANY (${projectIds}::text[]) AND "goneAt" IS NULL
      AND collection IN ('backendServices', 'targetPools', 'forwardingRules')
      AND (collection <> 'forwardingRules' OR strpos(resource::text, '/targetInstances/') > 0)`;
