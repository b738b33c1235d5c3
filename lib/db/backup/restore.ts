import fs from 'node:fs';
import { ACTIVE_PHASES } from '@/lib/canary/rollout';
import { OPEN, RUNNING } from '@/lib/change/life';
import type { Settings } from '@/lib/settings';
import { databaseFolder } from '../embedded/connection';
import { hostedHere, openServer, rowsOf, type SqlSession } from '../engine';
import { appliedMigrations, lockSchema, readMigrations } from '../migrate';
import { REPLICA_SILENCE_MS } from '../replicas';
import { newBackupFile } from './folder';
import { listTables, quoted, type BackupSummary } from './format';
import { loadBackup } from './load';
import { writeBackup } from './write';

/** `previous` is where the data that it replaced is kept. `stopped` has the titles of the changes that were running. */
export type Restored = BackupSummary & {
  stopped: string[];
  /** How many accounts it disabled. */
  disabled: number;
  previous?: string;
};

export type RestoreOptions = { replace?: boolean; keepAccess?: boolean };

const NOT_EMPTY =
  'The database is not empty. Add --replace to overwrite it with the backup. A copy of the current data is kept.';

/** All of the backup or none of it. */
export async function restoreBackup(
  settings: Settings,
  file: string,
  { replace = false, keepAccess = false }: RestoreOptions = {},
): Promise<Restored> {
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) throw new Error(`There is no file ${file}.`);
  fs.mkdirSync(settings.dataDir, { recursive: true, mode: 0o700 });
  const load = async (session: SqlSession): Promise<Restored> => ({
    ...(await loadBackup(session, file, readMigrations(settings.migrationsDir))),
    stopped: await markRunningChanges(session),
    disabled: keepAccess ? 0 : await endAccess(session),
  });
  if (!settings.databaseUrl) return restoreEmbedded(settings.dataDir, load, replace);

  const engine = await openServer(settings.databaseUrl, 1);
  return engine
    .inSession(async (session) => {
      await lockSchema(session);
      if ((await appliedMigrations(session)).length === 0) return load(session);
      if (!replace) throw new Error(NOT_EMPTY);
      await refuseWhileInUse(session);
      const previous = newBackupFile(settings.dataDir, 'before-restore');
      await writeBackup(session, previous);
      await dropEverything(session);
      return { ...(await load(session)), previous };
    })
    .finally(engine.close);
}

/** What became of them after the backup is not known. The apply job finds the mark, and fails each with no call. No set time is kept either. */
async function markRunningChanges(session: SqlSession): Promise<string[]> {
  const marked = await rowsOf<{ title: string }>(
    session,
    `UPDATE "Change" SET outcome = (outcome::jsonb || '{"restored": true}')::json, "leaseOwner" = NULL, "leaseUntil" = NULL
     WHERE status = ANY(string_to_array($1, ',')) RETURNING title`,
    [RUNNING.join()],
  );
  // Any open change may have been applied since, so the end of a block must run whatever becomes of its change.
  await session.query(
    `UPDATE "Batch" SET status = 'queued' WHERE status = 'proposed'
       AND "followsId" IN (SELECT id FROM "Change" WHERE status = ANY(string_to_array($1, ',')))`,
    [OPEN.join()],
  );
  for (const table of ['Change', 'Batch'])
    await session.query(
      `UPDATE "${table}" SET "applyAt" = NULL, "missedBecause" = $1 WHERE "applyAt" IS NOT NULL`,
      [
        'Plumbline was restored from a backup, so it may have been applied or cancelled since. Check what is live.',
      ],
    );
  // Later changes may have built on one that is still watched here.
  await session.query('UPDATE "ChangeWatch" SET "undoBy" = NULL WHERE "dueAt" IS NOT NULL');
  // A rollout may have been finished or aborted since. Its next stage is held, so that a resume judges first.
  await session.query(
    `WITH paused AS (
       UPDATE "Rollout" SET phase = 'paused', "pausedFor" = 'restored', trouble = NULL, reason = $1
       WHERE phase = ANY(string_to_array($2, ',')) AND id IN (SELECT id FROM "Batch" WHERE status <> 'proposed') RETURNING id
     ) UPDATE "BatchPart" SET "dueAt" = NULL WHERE "batchId" IN (SELECT id FROM paused)`,
    ['It may have continued or been aborted since. Check what is live.', ACTIVE_PHASES.join()],
  );
  // A batch may have been withdrawn since. What follows a change, such as the end of a block, stays due.
  const batches = await rowsOf<{ title: string }>(
    session,
    `UPDATE "Batch" SET status = 'failed' WHERE status = ANY(string_to_array($1, ',')) AND "followsId" IS NULL RETURNING title`,
    [RUNNING.join()],
  );
  return [...marked, ...batches].map(({ title }) => title);
}

/** A backup doesn't know whose access was revoked later, so no access is restored automatically. Returns the accounts disabled. */
async function endAccess(session: SqlSession): Promise<number> {
  const now = [new Date().toISOString()];
  for (const table of ['Session', 'Invitation']) await session.query(`DELETE FROM "${table}"`);
  for (const table of ['ApiToken', 'ShareLink'])
    await session.query(`UPDATE "${table}" SET "revokedAt" = $1 WHERE "revokedAt" IS NULL`, now);
  const disabled = await rowsOf(
    session,
    `UPDATE "User" SET "disabledAt" = $1 WHERE "disabledAt" IS NULL AND role IN ('administrator', 'member') RETURNING id`,
    now,
  );
  return disabled.length;
}

/** Beside the old database, which is never opened: it may be damaged, or from another version of PGlite. */
async function restoreEmbedded(
  dataDir: string,
  load: (session: SqlSession) => Promise<Restored>,
  replace: boolean,
): Promise<Restored> {
  const folder = databaseFolder(dataDir);
  const staged = `${folder}.restoring`;
  const clearStaged = (): void => fs.rmSync(staged, { recursive: true, force: true });
  const { hostFolder, lockFolder } = await import('../embedded/host');
  const unlock = await lockFolder(dataDir);
  try {
    const previous = fs.existsSync(folder) ? `${folder}.replaced-${Date.now()}` : undefined;
    if (previous && !replace) throw new Error(NOT_EMPTY);
    clearStaged();
    const engine = await hostedHere((entrances) => hostFolder(staged, entrances));
    const summary = await engine.inSession(load).finally(engine.close);
    if (previous) fs.renameSync(folder, previous);
    fs.renameSync(staged, folder);
    return { ...summary, previous };
  } finally {
    clearStaged();
    unlock();
  }
}

async function refuseWhileInUse(session: SqlSession): Promise<void> {
  if (!(await listTables(session)).some(({ name }) => name === 'Replica')) return;
  const running = await rowsOf<{ host: string }>(session, 'SELECT host FROM "Replica" WHERE "seenAt" > $1', [
    new Date(Date.now() - REPLICA_SILENCE_MS).toISOString(),
  ]);
  if (running.length > 0)
    throw new Error(
      `A console on ${running[0].host} is using the database. Stop every console, then restore.`,
    );
}

async function dropEverything(session: SqlSession): Promise<void> {
  const tables = (await listTables(session)).map(({ name }) => quoted(name));
  await session.query(`DROP TABLE ${['_migrations', ...tables].join()} CASCADE`);
  const functions = await rowsOf<{ signature: string }>(
    session,
    `SELECT oid::regprocedure::text AS signature FROM pg_proc WHERE pronamespace = current_schema()::regnamespace
       AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = pg_proc.oid AND deptype = 'e')`,
  );
  for (const { signature } of functions) await session.query(`DROP FUNCTION ${signature}`);
}
