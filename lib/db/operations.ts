import type { Link } from '@/lib/model/link';
import { db } from './client';
import type { Operation } from './generated/client';

export type OperationRow = Omit<Operation, 'done' | 'spent'>;

/** One that is stored already keeps the time when it was first seen. */
export async function insertOperations(data: OperationRow[]): Promise<void> {
  if (data.length > 0) await db().operation.createMany({ data, skipDuplicates: true });
}

/** The operations on a resource that ended, or were first seen, after a moment. Oldest first. */
export const findOperationsSince = (projectId: string, link: Link, since: Date): Promise<OperationRow[]> =>
  db().operation.findMany({
    where: { projectId, link, OR: [{ at: { gte: since } }, { seenAt: { gt: since } }] },
    orderBy: { at: 'asc' },
  });
