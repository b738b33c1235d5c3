import type { LoadBalancerDocument } from '@/lib/model/document';
import type { RevisionCause } from '@/lib/records/load-balancers';
import { bulkInsert } from './bulk';
import { db } from './client';
import { now } from './clock';
import type { Revision } from './generated/client';
import type { Typed } from './row';

export type RevisionRow = Typed<Revision, { document: LoadBalancerDocument; cause: RevisionCause }>;
export type RevisionHead = Omit<RevisionRow, 'document'>;

export const findRevision = (loadBalancerId: string, number: number): Promise<RevisionRow | null> =>
  db().revision.findUnique({
    where: { loadBalancerId_number: { loadBalancerId, number } },
  }) as Promise<RevisionRow | null>;

/** Nothing while the first apply is still running. */
export async function findDesired(loadBalancer: {
  id: string;
  revision: number;
}): Promise<LoadBalancerDocument | undefined> {
  return (await findRevision(loadBalancer.id, loadBalancer.revision))?.document;
}

/** The one that was desired at a moment. */
export const findRevisionAt = (loadBalancerId: string, at: Date): Promise<RevisionRow | null> =>
  db().revision.findFirst({
    where: { loadBalancerId, createdAt: { lte: at } },
    orderBy: { number: 'desc' },
  }) as Promise<RevisionRow | null>;

/** Newest first. */
export const findRevisionHeads = (
  loadBalancerId: string,
  { limit, below, until }: { limit: number; below?: number; until?: Date },
): Promise<RevisionHead[]> =>
  db().revision.findMany({
    where: { loadBalancerId, number: { lt: below }, createdAt: { lte: until } },
    take: limit,
    omit: { document: true },
    orderBy: { number: 'desc' },
  }) as Promise<RevisionHead[]>;

const insertRevisions = bulkInsert('Revision', {
  loadBalancerId: 'text',
  number: 'int',
  document: 'json',
  cause: 'text',
  authorName: 'text',
  changeId: 'text',
  createdAt: 'timestamp',
});

/** Makes a document the desired state, and returns its number. */
export async function appendRevision(
  revision: Pick<RevisionRow, 'loadBalancerId' | 'document' | 'cause' | 'authorName'> & { changeId?: string },
): Promise<number> {
  const { revision: number } = await db().loadBalancer.update({
    where: { id: revision.loadBalancerId },
    data: { revision: { increment: 1 } },
    select: { revision: true },
  });
  await insertRevisions([{ ...revision, number, createdAt: now() }]);
  return number;
}

export async function insertFirstRevisions(
  revisions: Pick<RevisionRow, 'loadBalancerId' | 'document' | 'cause' | 'authorName'>[],
): Promise<void> {
  await insertRevisions(revisions.map((one) => ({ ...one, number: 1, createdAt: now() })));
}

/** The ids of a project's watched load balancers whose desired state has been pushed from code. */
export async function findPushed(projectId: string): Promise<Set<string>> {
  const rows = await db().revision.groupBy({
    by: ['loadBalancerId'],
    where: { cause: 'pushed', loadBalancer: { projectId, mode: 'watched' } },
  });
  return new Set(rows.map(({ loadBalancerId }) => loadBalancerId));
}

/** Of the changes that made some revisions, by id. */
export async function findChangeTitles(changeIds: string[]): Promise<Map<string, string>> {
  const changes = await db().change.findMany({
    where: { id: { in: changeIds } },
    select: { id: true, title: true },
  });
  return new Map(changes.map(({ id, title }) => [id, title]));
}

/** Oldest first. */
export const findRevisionsFrom = (
  loadBalancerId: string,
  first: number,
  limit: number,
): Promise<RevisionRow[]> =>
  db().revision.findMany({
    where: { loadBalancerId, number: { gte: first } },
    orderBy: { number: 'asc' },
    take: limit,
  }) as Promise<RevisionRow[]>;

/** Those that a change made, oldest first. */
export async function findRevisionNumbersOf(loadBalancerId: string, changeId: string): Promise<number[]> {
  const revisions = await db().revision.findMany({
    where: { loadBalancerId, changeId },
    select: { number: true },
    orderBy: { number: 'asc' },
  });
  return revisions.map(({ number }) => number);
}
