import path from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { PrismaPGlite } from 'pglite-prisma-adapter';
import { log } from '@/lib/log';
import type { Settings } from '@/lib/settings';
import { lockFolder } from './folder-lock';
import { migrate } from './migrate';

export interface Engine {
  adapter: PrismaPGlite | PrismaPg;
  /** Runs SQL on its own: never inside, and never undone with, anybody else's transaction. */
  executeSql(sql: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
  close(): Promise<void>;
}

export async function openEmbedded({ dataDir, migrationsDir }: Settings): Promise<Engine> {
  const unlock = await lockFolder(dataDir, () => {
    log.fatal(`The lock on ${dataDir} was lost. Stopping, since two writers would damage the database.`);
    process.exit(1);
  });
  let database: PGlite | undefined;
  const close = async (): Promise<void> => {
    await database?.close();
    await unlock();
  };
  try {
    const opened = (database = await PGlite.create(path.join(dataDir, 'database')));
    await migrate(opened, migrationsDir);
    return {
      adapter: new PrismaPGlite(opened),
      // PGlite is one session. A script with its own BEGIN that failed would leave it aborted for every
      // caller, so scripts run under `transaction`, which rolls back before it lets the next one in.
      executeSql: async (sql, values) =>
        values?.length
          ? opened.query(sql, values)
          : lastRows(await opened.transaction((transaction) => transaction.exec(sql))),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

export async function openServer({ databaseUrl, migrationsDir }: Settings): Promise<Engine> {
  const pool = new pg.Pool({ connectionString: databaseUrl, connectionTimeoutMillis: 10_000 });
  pool.on('error', (error) => log.warn(error, 'An idle database connection was lost.'));
  try {
    const client = await pool.connect().catch((error: Error) => {
      throw new Error(`The database at DATABASE_URL could not be reached: ${error.message}`);
    });
    const session = { exec: (sql: string) => client.query(sql), query: client.query.bind(client) };
    await migrate(session, migrationsDir).finally(() => client.release());
  } catch (error) {
    await pool.end();
    throw error;
  }
  return {
    adapter: new PrismaPg(pool),
    executeSql: async (sql, values) => lastRows([await pool.query(sql, values)].flat()),
    close: () => pool.end(),
  };
}

const lastRows = (results: { rows: unknown[] }[]): { rows: unknown[] } =>
  results.findLast(({ rows }) => rows.length > 0) ?? { rows: [] };
