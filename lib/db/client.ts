import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as pause } from 'node:timers/promises';
import type { MessagePort } from 'node:worker_threads';
import pLimit, { type LimitFunction } from 'p-limit';
import { processWide } from '@/lib/process-wide';
import type { Settings } from '@/lib/settings';
import { newBackupFile, pruneBackups } from './backup/folder';
import type { BackupSummary } from './backup/format';
import { writeBackup } from './backup/write';
import { openEngine, type Engine, type SqlSession } from './engine';
import { PrismaClient, type Prisma } from './generated/client';
import { appliedMigrations, applyMigrations, lockSchema, pendingMigrations, readMigrations } from './migrate';

interface Database {
  engine: Engine;
  isEmbedded: boolean;
  client: PrismaClient;
  transactions: AsyncLocalStorage<Prisma.TransactionClient>;
  /** By the name of a lock. */
  queues: Map<string, LimitFunction>;
}

const database = processWide<Database>('database');

const TRANSACTION_LIMITS = { maxWait: 60_000, timeout: 120_000 };

export interface Opening {
  /** To an embedded database that another thread hosts. */
  entrance?: MessagePort;
  /** Another thread has seen to the migrations. */
  isMigrated?: boolean;
}

export async function openDatabase(
  settings: Settings,
  { entrance, isMigrated }: Opening = {},
): Promise<void> {
  const engine = await openEngine(settings, entrance);
  try {
    if (!isMigrated) await engine.inSession((session) => migrate(session, settings));
  } catch (error) {
    await engine.close();
    throw error;
  }
  const client = new PrismaClient({
    adapter: engine.adapter,
    transactionOptions: TRANSACTION_LIMITS,
    errorFormat: 'minimal',
  });
  database.set({
    engine,
    isEmbedded: !settings.databaseUrl,
    client,
    transactions: new AsyncLocalStorage(),
    queues: new Map(),
  });
}

async function migrate(session: SqlSession, settings: Settings): Promise<void> {
  await lockSchema(session);
  const applied = await appliedMigrations(session);
  const pending = pendingMigrations(readMigrations(settings.migrationsDir), applied, 'this database');
  if (!settings.databaseUrl && applied.length > 0 && pending.length > 0) {
    await writeBackup(session, newBackupFile(settings.dataDir, 'before-migration'));
    pruneBackups(settings.dataDir, 'before-migration', settings.backupsKept);
  }
  await applyMigrations(session, pending);
}

/** The database as it was at one moment, however much is written meanwhile. */
export const backUp = (file: string, engine: Engine = database.get().engine): Promise<BackupSummary> =>
  engine.inSession(async (session) => {
    await session.query('SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY');
    return writeBackup(session, file);
  });

export async function closeDatabase(): Promise<void> {
  const { client, engine, transactions } = database.get();
  database.set(undefined);
  await client.$disconnect();
  // Until then, Node would copy its store to every new promise.
  transactions.disable();
  await engine.close();
}

/** The transaction that the caller is in, or else the client. */
export function db(): Prisma.TransactionClient {
  const { transactions, client } = database.get();
  return transactions.getStore() ?? client;
}

export const currentTransaction = (): Prisma.TransactionClient | undefined =>
  database.get().transactions.getStore();

/** Keep network calls and job queues out of `work`: on PGlite, everything else waits for it. */
export function transaction<Result>(work: () => Promise<Result>): Promise<Result> {
  const { transactions, client } = database.get();
  return transactions.getStore() ? work() : client.$transaction((inner) => transactions.run(inner, work));
}

function queueOf(name: string): LimitFunction {
  const { queues } = database.get();
  if (!queues.has(name)) queues.set(name, pLimit(1));
  return queues.get(name)!;
}

/** A transaction that takes turns with all others of the same name, on every console that shares the database. */
export function exclusively<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
  const locked = (): Promise<Result> =>
    transaction(async () => {
      await db().$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${name}, 0))`;
      return work();
    });
  if (currentTransaction()) return locked();
  // Waiting in this process, instead of on the database lock, keeps pool connections free.
  return queueOf(name)(locked);
}

declare const fromInProject: unique symbol;

/** Only `inProject` makes one, so a function that takes one runs in that project's transaction. */
export type ProjectTransaction = { projectId: string; [fromInProject]: true };

/** The lock for every write to a project's load balancers, changes or drift. */
export const inProject = <Result>(
  projectId: string,
  work: (tx: ProjectTransaction) => Promise<Result>,
): Promise<Result> => exclusively(projectId, () => work({ projectId } as ProjectTransaction));

/**
 * One short piece of long work. The embedded database is one session, so a rest comes between two pieces, of whichever
 * projects, in which a page can run all its queries, and not only one.
 */
export function inPiece<Result>(
  projectId: string,
  work: (tx: ProjectTransaction) => Promise<Result>,
): Promise<Result> {
  // A rest inside a transaction would only make others wait longer.
  if (currentTransaction()) return inProject(projectId, work);
  const inTurn = queueOf(`pieces of ${database.get().isEmbedded ? 'all projects' : projectId}`);
  let began: number | undefined;
  const piece = inTurn(() =>
    inProject(projectId, (tx) => {
      began = performance.now();
      return work(tx);
    }),
  );
  void inTurn(() => pause(began === undefined ? 0 : (performance.now() - began) / 2));
  return piece;
}

export const executeSql: Engine['executeSql'] = (sql, values) =>
  database.get().engine.executeSql(sql, values);

/** PGlite has no autovacuum and no checkpointer. */
export async function vacuum(): Promise<void> {
  await db().$executeRaw`VACUUM ANALYZE`;
  await db().$executeRaw`CHECKPOINT`;
}

export async function pingDatabase(): Promise<{ takesWrites: boolean }> {
  const [state] = await db().$queryRaw<{ takesWrites: boolean }[]>`
    SELECT current_setting('transaction_read_only') = 'off' AS "takesWrites"`;
  return state;
}
