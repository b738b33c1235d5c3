import { groupBy } from '@/lib/model/group-by';
import { bulkInsert } from './bulk';
import { db } from './client';
import { gathered } from './gather';
import type { Operation } from './generated/client';

export type OperationRow = Omit<Operation, 'spent'>;

/** An operation as a list gave it. */
export type ListedOperation = Omit<OperationRow, 'passedOver'> & { failed: boolean };

const insertOperations = bulkInsert(
  'Operation',
  {
    projectId: 'text',
    name: 'text',
    link: 'text',
    method: 'text',
    user: 'text',
    at: 'timestamp',
    seenAt: 'timestamp',
    done: 'boolean',
  },
  { skipDuplicates: true },
);

/** One that was stored while it ran is stored again when it ends, or removed if it failed. */
export async function storeOperations(projectId: string, listed: ListedOperation[]): Promise<void> {
  if (listed.length === 0) return;
  const ended = listed.filter(({ done }) => done).map(({ name }) => name);
  await db().$executeRaw`
    DELETE FROM "Operation" WHERE "projectId" = ${projectId} AND NOT spent AND NOT done AND name = ANY(${ended}::text[])`;
  await insertOperations(listed.filter(({ failed }) => !failed));
}

/** Those that may yet explain a change. Oldest first. */
export const findUnspentOperations = (
  projectId: string,
  only: { done?: boolean } = {},
): Promise<OperationRow[]> => findUnspent({ projectId, ...only });

const findUnspent = gathered(async (asks: { projectId: string; done?: boolean }[]) => {
  const OR = [...groupBy(asks, ({ done }) => String(done)).values()].map((alike) => ({
    projectId: { in: alike.map(({ projectId }) => projectId) },
    done: alike[0].done,
  }));
  const rows = await db().operation.findMany({ where: { spent: false, OR }, orderBy: { at: 'asc' } });
  const byProject = groupBy(rows, ({ projectId }) => projectId);
  return asks.map(({ projectId, done }): OperationRow[] =>
    (byProject.get(projectId) ?? []).filter((row) => done === undefined || row.done === done),
  );
});

export async function findWrittenLinks(projectId: string, since: Date): Promise<string[]> {
  const rows = await db().$queryRaw<{ link: string }[]>`
    SELECT DISTINCT link FROM "Operation" WHERE "projectId" = ${projectId} AND at >= ${since}::timestamp`;
  return rows.map(({ link }) => link);
}

export async function spendOperations(projectId: string, names: string[]): Promise<void> {
  if (names.length > 0)
    await db().$executeRaw`
      UPDATE "Operation" SET spent = true WHERE "projectId" = ${projectId} AND name = ANY(${names}::text[])`;
}

export async function passOverOperations(projectId: string, names: string[]): Promise<void> {
  if (names.length > 0)
    await db().operation.updateMany({
      where: { projectId, name: { in: names } },
      data: { passedOver: true },
    });
}
