import type { EmergencyVerdict } from '@/lib/records/on-call';
import { db } from './client';
import type { Emergency } from './generated/client';
import type { Typed } from './row';

export type EmergencyRow = Typed<Emergency, { verdict: EmergencyVerdict | null }>;

export async function insertEmergency(
  projectIds: string[],
  data: Pick<EmergencyRow, 'id' | 'subjectId' | 'page' | 'title' | 'reason' | 'userId' | 'userName'>,
): Promise<void> {
  const createdAt = new Date();
  await db().emergency.createMany({
    data: projectIds.map((projectId) => ({ ...data, projectId, createdAt })),
  });
}

/** Adds a reason to the same person's emergency for the same thing. False if none awaits its review. */
export async function addToOpenEmergency({
  reason,
  subjectId,
  title,
  userId,
}: Pick<EmergencyRow, 'subjectId' | 'title' | 'reason' | 'userId'>): Promise<boolean> {
  const count = await db().$executeRaw`
    UPDATE "Emergency" SET reason = CASE WHEN reason = ${reason} THEN reason ELSE reason || chr(10) || ${reason}::text END
    WHERE "subjectId" = ${subjectId} AND title = ${title} AND "userId" = ${userId} AND "reviewedAt" IS NULL`;
  return count > 0;
}

export type EmergencyFilter = {
  id?: string;
  projectIds?: string[];
  subjectIds?: string[];
  /** Only those that await their review, and those that began since `orSince`. */
  open?: boolean;
  orSince?: Date;
};

/** Newest first, with a row for each project. */
export const findEmergencies = (filter: EmergencyFilter): Promise<EmergencyRow[]> =>
  db().emergency.findMany({
    where: {
      id: filter.id,
      projectId: filter.projectIds && { in: filter.projectIds },
      subjectId: filter.subjectIds && { in: filter.subjectIds },
      OR: filter.open
        ? [{ reviewedAt: null }, ...(filter.orSince ? [{ createdAt: { gte: filter.orSince } }] : [])]
        : undefined,
    },
    orderBy: [{ createdAt: 'desc' }, { projectId: 'asc' }],
  }) as Promise<EmergencyRow[]>;

export async function storeEmergencyReview(
  id: string,
  projectIds: string[],
  review: Pick<EmergencyRow, 'verdict' | 'comment' | 'reviewedById' | 'reviewedByName'>,
): Promise<void> {
  await db().emergency.updateMany({
    where: { id, projectId: { in: projectIds }, reviewedAt: null },
    data: { ...review, reviewedAt: new Date() },
  });
}

/** Those of these changes whose present version was started in an emergency. */
export async function findEmergencyChangeIds(changes: { id: string; version: number }[]): Promise<string[]> {
  const events = await db().changeEvent.findMany({
    where: { kind: 'emergency', changeId: { in: changes.map(({ id }) => id) } },
    select: { changeId: true, version: true },
  });
  return changes
    .filter(({ id, version }) => events.some((event) => event.changeId === id && event.version === version))
    .map(({ id }) => id);
}
