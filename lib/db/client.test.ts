import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { settings } from '@/lib/settings';
import { temporaryFolder, testStorage } from '@/test/storage';
import { findAuditEntries, insertAuditEntry } from './audit-entries';
import { storedBackups } from './backup/folder';
import {
  closeDatabase,
  db,
  exclusively,
  executeSql,
  inPiece,
  openDatabase,
  pingDatabase,
  transaction,
  vacuum,
} from './client';
import { outageOf } from './outage';

let storage;
const open = (more = {}) => openDatabase(settings({ ...storage.environment, ...more }));

beforeAll(async () => {
  storage = await testStorage({ fromNothing: true });
  await open();
});
afterAll(async () => {
  await closeDatabase();
  await storage.remove();
});

const note = (action) => insertAuditEntry({ userName: 'Ana', action, summary: '' });
const noted = async () =>
  (await findAuditEntries({ visible: { projectIds: [], allAccounts: true } }, 10)).map(
    ({ action }) => action,
  );

it('lets no query be compiled to machine code, on any connection', async () => {
  const ask = () => executeSql('SELECT pg_jit_available() AS compiles');
  for (const { rows } of await Promise.all([ask(), ask(), ask()]))
    expect(rows).toEqual([{ compiles: false }]);
});

it('rests between two pieces of long work, even after one that fails', async () => {
  const times = [];
  const failing = inPiece('one', async () => {
    await sleep(60);
    times.push(performance.now());
    throw new Error('Failed');
  });
  // On the embedded database, another project's piece would fill the rest that pages need.
  const next = inPiece(storage.environment.DATABASE_URL ? 'one' : 'another', async () =>
    times.push(performance.now()),
  );
  await expect(failing).rejects.toThrow('Failed');
  await next;
  expect(times[1] - times[0]).toBeGreaterThan(25);
});

it('lets a piece hold another', async () => {
  expect(await inPiece('one', () => inPiece('one', async () => 'done'))).toBe('done');
});

it('keeps the job queue’s writes out of a transaction that rolls back', async () => {
  await executeSql('CREATE TABLE queue (id int)');
  let writes;
  const undone = transaction(async () => {
    await note('undone');
    writes = [
      executeSql('INSERT INTO queue VALUES ($1)', [1]),
      executeSql('BEGIN; INSERT INTO queue VALUES (2); COMMIT'),
    ];
    await sleep(50);
    throw new Error('Roll back');
  });
  await expect(undone).rejects.toThrow('Roll back');
  await Promise.all(writes);
  expect((await executeSql('SELECT id FROM queue ORDER BY id')).rows).toEqual([{ id: 1 }, { id: 2 }]);
  expect(await noted()).toEqual([]);
});

it('carries on after a script fails inside its own transaction', async () => {
  const results = await Promise.allSettled([executeSql('BEGIN; SELECT 1 / 0; COMMIT'), note('kept')]);
  expect(results.map(({ status }) => status)).toEqual(['rejected', 'fulfilled']);
  if (!storage.environment.DATABASE_URL) await vacuum();
  expect(await noted()).toEqual(['kept']);
});

it.skipIf(process.env.PLUMBLINE_TEST_DATABASE_URL)(
  'syncs the embedded database to disk on each commit',
  async () => {
    const sync = vi.spyOn(fs, 'fsyncSync');
    onTestFinished(() => sync.mockRestore());
    await executeSql('INSERT INTO queue VALUES ($1)', [3]);
    expect(sync).toHaveBeenCalled();
  },
);

it.skipIf(process.env.PLUMBLINE_TEST_DATABASE_URL)(
  'only reads while the disk is almost full, and says why',
  async () => {
    const space = vi.spyOn(fs, 'statfsSync').mockReturnValue({ bavail: 1_000, bsize: 4_096 });
    onTestFinished(() => space.mockRestore());
    expect(await pingDatabase()).toEqual({ takesWrites: false });
    expect(await note('refused').catch(outageOf)).toBe('full');
    expect(await noted()).toEqual(['kept']);
    space.mockRestore();
    expect(await pingDatabase()).toEqual({ takesWrites: true });
  },
);

it('runs the queries of one connection one at a time, which the driver would otherwise warn of', async () => {
  const warn = vi.spyOn(process, 'emitWarning');
  onTestFinished(() => warn.mockRestore());
  const answers = await transaction(() =>
    Promise.all([1, 2, 3].map((n) => db().$queryRawUnsafe(`SELECT ${n} AS n`))),
  );
  expect(answers.flat()).toEqual([{ n: 1 }, { n: 2 }, { n: 3 }]);
  expect(warn).not.toHaveBeenCalled();
  expect(process.noDeprecation).toBeFalsy();
});

it('takes a transaction that expired during a pause for an outage, and keeps none of it', async () => {
  const paused = db().$transaction(
    async (inner) => {
      await inner.$executeRaw`CREATE TABLE half_done ()`;
      await sleep(300);
      await inner.$executeRaw`SELECT 1`;
    },
    { timeout: 100 },
  );
  expect(await paused.catch(outageOf)).toBe('away');
  expect((await executeSql(`SELECT FROM pg_tables WHERE tablename = 'half_done'`)).rows).toEqual([]);
});

it('leaves connections free while many wait for one lock', async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const turns = Array.from({ length: 16 }, () => exclusively('project', () => held));
  // The embedded database has one session, which the holder has.
  if (storage.environment.DATABASE_URL) expect(await noted()).toEqual(['kept']);
  release('done');
  expect(await Promise.all(turns)).toEqual(Array(16).fill('done'));
});

it('refuses to rewrite the audit log', async () => {
  await expect(executeSql(`UPDATE "AuditEntry" SET summary = 'other'`)).rejects.toThrow('append-only');
  await expect(executeSql('TRUNCATE "AuditEntry"')).rejects.toThrow('append-only');
  await expect(executeSql('DELETE FROM "AuditEntry"')).rejects.toThrow('append-only');
});

it('undoes a migration that fails, runs none for the page thread, and refuses a database from a newer release', async () => {
  const folder = temporaryFolder();
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  fs.cpSync('prisma/migrations', folder, { recursive: true });
  fs.mkdirSync(path.join(folder, '9999_later'));
  const openLater = (sql) => {
    fs.writeFileSync(path.join(folder, '9999_later', 'migration.sql'), sql);
    return open({ PLUMBLINE_MIGRATIONS_DIR: folder });
  };
  await closeDatabase();
  await expect(openLater('CREATE TABLE later (id int); SELECT 1 / 0;')).rejects.toThrow('division by zero');
  // As the page thread opens it. That migration would fail again if it ran.
  await openDatabase(settings({ ...storage.environment, PLUMBLINE_MIGRATIONS_DIR: folder }), {
    isMigrated: true,
  });
  await closeDatabase();
  await openLater('CREATE TABLE later (id int);');
  await closeDatabase();
  const { PLUMBLINE_DATA_DIR, DATABASE_URL } = storage.environment;
  if (!DATABASE_URL) expect(storedBackups(PLUMBLINE_DATA_DIR)[0].cause).toBe('before-migration');
  await expect(open()).rejects.toThrow('A newer release');
  await openLater('CREATE TABLE later (id int);');
  expect(await noted()).toEqual(['kept']);
});
