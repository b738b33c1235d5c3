import { AsyncLocalStorage } from 'node:async_hooks';
import { processWide } from '@/lib/process-wide';
import type { Settings } from '@/lib/settings';
import { openEmbedded, openServer, type Engine } from './engines';
import { PrismaClient, type Prisma } from './generated/client';

interface Database {
  engine: Engine;
  client: PrismaClient;
  transactions: AsyncLocalStorage<Prisma.TransactionClient>;
}

const database = processWide<Database>('database');

const TRANSACTION_LIMITS = { maxWait: 60_000, timeout: 120_000 };

export async function openDatabase(settings: Settings): Promise<void> {
  const engine = await (settings.databaseUrl ? openServer(settings) : openEmbedded(settings));
  const client = new PrismaClient({ adapter: engine.adapter, transactionOptions: TRANSACTION_LIMITS });
  database.set({ engine, client, transactions: new AsyncLocalStorage() });
}

export async function closeDatabase(): Promise<void> {
  const { client, engine } = database.get();
  database.set(undefined);
  await client.$disconnect();
  await engine.close();
}

/** The transaction that the caller is in, or else the client. */
export function db(): Prisma.TransactionClient {
  const { transactions, client } = database.get();
  return transactions.getStore() ?? client;
}

/** Keep network calls and job queues out of `work`: on PGlite, everything else waits for it. */
export function transaction<Result>(work: () => Promise<Result>): Promise<Result> {
  const { transactions, client } = database.get();
  return transactions.getStore() ? work() : client.$transaction((inner) => transactions.run(inner, work));
}

/** A transaction that takes turns with all others of the same name, on every console that shares the database. */
export function exclusively<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
  return transaction(async () => {
    await db().$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${name}, 0))`;
    return work();
  });
}

export const executeSql: Engine['executeSql'] = (sql, values) =>
  database.get().engine.executeSql(sql, values);

/** PGlite has no autovacuum. */
export async function vacuum(): Promise<void> {
  await db().$executeRaw`VACUUM ANALYZE`;
}

export async function pingDatabase(): Promise<void> {
  await db().$executeRaw`SELECT 1`;
}
