import { db } from './client';
import type { AuditEntry } from './generated/client';

export async function insertAuditEntry(
  data: Pick<AuditEntry, 'userName' | 'action' | 'summary'> &
    Partial<Pick<AuditEntry, 'userId' | 'tokenName' | 'projectId' | 'subjectId'>>,
): Promise<void> {
  await db().auditEntry.createMany({ data });
}

/** Newest first. With no `projectIds`, also what belongs to no project, such as sign-ins. */
export const findAuditEntries = (projectIds: string[] | undefined, limit: number): Promise<AuditEntry[]> =>
  db().auditEntry.findMany({
    where: { projectId: projectIds && { in: projectIds } },
    orderBy: [{ at: 'desc' }, { id: 'desc' }],
    take: limit,
  });
