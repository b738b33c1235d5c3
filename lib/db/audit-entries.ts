import { bulkInsert } from './bulk';
import { db } from './client';
import type { AuditEntry, Prisma } from './generated/client';
import { newId } from './ids';
import { containing } from './row';

export interface AuditQuery {
  /** Of what belongs to no project: one account's entries, or everybody's. */
  visible: { projectIds: string[]; userId?: string; allAccounts?: boolean };
  projectId?: string;
  /** Each must be somewhere in the entry, in any letter case. */
  words?: string[];
  from?: Date;
  until?: Date;
  /** The id of the entry that the page before ended with. */
  after?: string;
}

type NewEntry = Pick<AuditEntry, 'userName' | 'action' | 'summary'> &
  Partial<Pick<AuditEntry, 'userId' | 'tokenName' | 'projectId' | 'subjectId'>>;

const insertEntries = bulkInsert('AuditEntry', {
  id: 'text',
  at: 'timestamp',
  userId: 'text',
  userName: 'text',
  tokenName: 'text',
  action: 'text',
  projectId: 'text',
  subjectId: 'text',
  summary: 'text',
});

export const insertAuditEntry = (entries: NewEntry | NewEntry[]): Promise<void> =>
  insertEntries([entries].flat().map((entry) => ({ ...entry, id: newId(), at: new Date() })));

/** Newest first. */
export async function findAuditEntries(query: AuditQuery, limit: number): Promise<AuditEntry[]> {
  const { visible, projectId, words = [], from, until, after } = query;
  const last = after && (await db().auditEntry.findUnique({ where: { id: after } }));
  const conditions: Prisma.AuditEntryWhereInput[] = words.map(mentioning);
  conditions.push({
    OR: [
      { projectId: { in: visible.projectIds } },
      ...(visible.userId || visible.allAccounts ? [{ projectId: null, userId: visible.userId }] : []),
    ],
  });
  if (last) conditions.push({ at: { lte: last.at }, OR: [{ at: { lt: last.at } }, { id: { lt: last.id } }] });
  return db().auditEntry.findMany({
    where: { projectId, at: { gte: from, lt: until }, AND: conditions },
    orderBy: [{ at: 'desc' }, { id: 'desc' }],
    take: limit,
  });
}

function mentioning(word: string): Prisma.AuditEntryWhereInput {
  const match = { ...containing(word), mode: 'insensitive' } as const;
  const texts = ['summary', 'userName', 'action', 'tokenName'];
  return { OR: [...texts.map((column) => ({ [column]: match })), { subjectId: word }] };
}
