// pg-boss owns this table, and can only be asked about one queue at a time.
import { executeSql } from './client';

/** The queues in which a job is ready for a worker. */
export async function findQueuesWithWork(): Promise<string[]> {
  const { rows } = await executeSql(
    `SELECT DISTINCT name FROM pgboss.job WHERE state < 'active' AND start_after < now()`,
  );
  return (rows as { name: string }[]).map(({ name }) => name);
}

/** The ids whose job waits, or began in the last `seconds` and has not ended. An older one may have lost its console. */
export async function findUnfinishedIds(queue: string, seconds: number): Promise<Set<string>> {
  const { rows } = await executeSql(
    `SELECT singleton_key AS id FROM pgboss.job
     WHERE name = $1 AND (state < 'active' OR (state = 'active' AND started_on > now() - $2 * interval '1 second'))`,
    [queue, seconds],
  );
  return new Set((rows as { id: string }[]).map(({ id }) => id));
}
