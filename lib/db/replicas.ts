import { db } from './client';
import type { Replica } from './generated/client';

/** A console that has not reported for this long counts as gone. */
export const REPLICA_SILENCE_MS = 30_000;

const longAgo = (): Date => new Date(Date.now() - REPLICA_SILENCE_MS);

export async function reportReplica(replica: Omit<Replica, 'seenAt'>): Promise<void> {
  const seen = { ...replica, seenAt: new Date() };
  await db().replica.upsert({ where: { id: replica.id }, create: seen, update: seen });
}

export const findReplicas = (): Promise<Replica[]> =>
  db().replica.findMany({ where: { seenAt: { gt: longAgo() } }, orderBy: [{ host: 'asc' }, { id: 'asc' }] });

/** Also those that are gone without a word. */
export async function deleteReplica(id: string): Promise<void> {
  await db().replica.deleteMany({ where: { OR: [{ id }, { seenAt: { lt: longAgo() } }] } });
}
