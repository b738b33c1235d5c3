import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

/** One session, not a pool: the lock and the transactions belong to it. */
export interface SqlSession {
  exec(sql: string): Promise<unknown>;
  query(sql: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
}

type Migration = { name: string; checksum: string };

const MIGRATION_LOCK = 7_270_001;

export async function migrate(session: SqlSession, folder: string): Promise<void> {
  const migrations = readMigrations(folder);
  await session.exec(`SELECT pg_advisory_lock(${MIGRATION_LOCK})`);
  try {
    await session.exec(
      'CREATE TABLE IF NOT EXISTS _migrations (name text PRIMARY KEY, checksum text NOT NULL)',
    );
    const done = (await session.query('SELECT name, checksum FROM _migrations')).rows as Migration[];
    for (const { name, checksum } of done) {
      const known = migrations.find((migration) => migration.name === name);
      if (!known)
        throw new Error(`A newer release of Plumbline has used this database (${name}). Upgrade to open it.`);
      if (known.checksum !== checksum) throw new Error(`The migration ${name} changed after it was applied.`);
    }
    for (const migration of migrations)
      if (!done.some(({ name }) => name === migration.name)) await apply(session, migration);
  } finally {
    await session.exec(`SELECT pg_advisory_unlock(${MIGRATION_LOCK})`);
  }
}

function readMigrations(folder: string): (Migration & { sql: string })[] {
  const names = fs.readdirSync(folder).filter((name) => /^\d/.test(name));
  return names.sort().map((name) => {
    // Git may check the file out with either line ending.
    const sql = fs.readFileSync(path.join(folder, name, 'migration.sql'), 'utf8').replaceAll('\r\n', '\n');
    return { name, sql, checksum: createHash('sha256').update(sql).digest('hex') };
  });
}

async function apply(
  session: SqlSession,
  { name, checksum, sql }: Migration & { sql: string },
): Promise<void> {
  await session.exec('BEGIN');
  try {
    await session.exec(sql);
    await session.query('INSERT INTO _migrations VALUES ($1, $2)', [name, checksum]);
    await session.exec('COMMIT');
  } catch (error) {
    await session.exec('ROLLBACK');
    throw error;
  }
}
