import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { log } from '@/lib/log';
import { lastRows, type Engine } from './engine';

export async function openServer(connectionString: string, connections: number): Promise<Engine> {
  const pool = new pg.Pool({
    connectionString,
    max: connections,
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    application_name: 'plumbline',
    // A console that vanishes in the middle of a transaction must not hold its locks against the others.
    idle_in_transaction_session_timeout: 120_000,
  });
  pool.on('error', (error) => log.debug(error, 'An idle database connection was lost.'));
  // A connection that is lost while in use also fails its query. Unheard, the event would end the process.
  pool.on('connect', (client) => client.on('error', () => undefined));
  await pool.query('SELECT 1').catch(async (error: NodeJS.ErrnoException) => {
    await pool.end();
    throw new Error(`The database at DATABASE_URL could not be reached: ${error.message || error.code}`);
  });
  return {
    adapter: new PrismaPg(pool),
    executeSql: async (sql, values) => lastRows([await pool.query(sql, values)].flat()),
    async inSession(work) {
      const client = await pool.connect();
      try {
        await client.query('BEGIN');
        const result = await work({ exec: (sql) => client.query(sql), query: client.query.bind(client) });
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
