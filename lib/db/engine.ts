import { MessageChannel, type MessagePort } from 'node:worker_threads';
import { PrismaPg } from '@prisma/adapter-pg';
import pLimit from 'p-limit';
import pg from 'pg';
import { log } from '@/lib/log';
import type { Settings } from '@/lib/settings';
import { EmbeddedConnection } from './embedded/connection';

/** One transaction on one connection. */
export interface SqlSession {
  /** With no values, it takes several statements. */
  query(sql: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
}

/** Connections to the embedded database or to a PostgreSQL server. */
export interface Engine {
  adapter: PrismaPg;
  /** Runs SQL on its own: never inside, and never undone with, anybody else's transaction. */
  executeSql(sql: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
  inSession<Result>(work: (session: SqlSession) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

export const rowsOf = async <Row>(session: SqlSession, sql: string, values?: unknown[]): Promise<Row[]> =>
  (await session.query(sql, values)).rows as Row[];

/** As it is, with no migration. With no `entrance` to an embedded database, this thread hosts that. */
export async function openEngine(
  { databaseUrl, databaseConnections, dataDir }: Settings,
  entrance?: MessagePort,
): Promise<Engine> {
  if (databaseUrl) return openServer(databaseUrl, databaseConnections);
  if (entrance) return openEmbedded(entrance, databaseConnections);
  const { hostDatabase } = await import('./embedded/host');
  return hostedHere((entrances) => hostDatabase(dataDir, entrances));
}

export async function hostedHere(
  host: (entrances: MessagePort[]) => Promise<() => Promise<void>>,
): Promise<Engine> {
  const { port1, port2 } = new MessageChannel();
  const closeHost = await host([port1]);
  const engine = openEmbedded(port2, 1);
  return { ...engine, close: () => engine.close().finally(closeHost) };
}

const openEmbedded = (entrance: MessagePort, connections: number): Engine =>
  engineOn({ stream: () => new EmbeddedConnection(entrance), ssl: false, max: connections });

export async function openServer(connectionString: string, connections: number): Promise<Engine> {
  const engine = engineOn({
    connectionString,
    max: connections,
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    application_name: 'plumbline',
    // A console that vanishes in the middle of a transaction must not hold its locks against the others.
    idle_in_transaction_session_timeout: 120_000,
  });
  await engine.executeSql('SELECT 1').catch(async (error: NodeJS.ErrnoException) => {
    await engine.close();
    throw new Error(`The database at DATABASE_URL could not be reached: ${error.message || error.code}`);
  });
  return engine;
}

/** Prisma reads a row's relations side by side on one connection, which takes one query at a time. */
class OneAtATime extends pg.Client {
  private readonly inTurn = pLimit(1);

  override query(...args: unknown[]): never {
    const send = (): never => Reflect.apply(super.query, this, args) as never;
    // Only the pool passes a callback, and it then has the connection to itself.
    return typeof args.at(-1) === 'function' ? send() : (this.inTurn(send) as never);
  }
}

function engineOn(config: pg.PoolConfig): Engine {
  async function onConnect(client: pg.ClientBase): Promise<void> {
    // A connection that is lost while in use also fails its query. With no listener, the event would end the process.
    client.on('error', () => undefined);
    // A server would compile a query over a large estate anew each time, which takes as long as running it.
    if (config.connectionString) await client.query('SET jit = off');
  }
  const pool = new pg.Pool({ ...config, Client: OneAtATime, onConnect });
  pool.on('error', (error) => log.debug(error, 'An idle database connection was lost.'));
  return {
    adapter: new PrismaPg(pool),
    executeSql: async (sql, values) =>
      [await pool.query(sql, values)].flat().findLast(({ rows }) => rows.length > 0) ?? { rows: [] },
    async inSession(work) {
      const client = await pool.connect();
      try {
        await client.query('BEGIN');
        const result = await work(client);
        await client.query('COMMIT');
        return result;
      } finally {
        // Closing the connection rolls back whatever was not committed.
        client.release(true);
      }
    },
    close: () => pool.end(),
  };
}
