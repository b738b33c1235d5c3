import fs from 'node:fs';
import path from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { PrismaPGlite } from 'pglite-prisma-adapter';
import { log } from '@/lib/log';
import { lastRows, type Engine } from './engine';
import { lockFolder } from './folder-lock';

/** The parts of Emscripten's file system that syncing needs. */
type NodeFileSystem = {
  realPath(node: unknown): string;
  stream_ops: { fsync?(stream: { nfd?: number; node: unknown }): number };
};

// PGlite starts with fsync off (-F), and its fdatasync does nothing.
const START_PARAMS = [
  ...PGlite.defaultStartParams.filter((flag) => flag !== '-F'),
  '-c',
  'wal_sync_method=fsync',
];

export const databaseFolder = (dataDir: string): string => path.join(dataDir, 'database');

export const lockDataFolder = (dataDir: string): Promise<() => Promise<void>> =>
  lockFolder(dataDir, () => {
    log.fatal(`The lock on ${dataDir} was lost. Stopping, since two writers would damage the database.`);
    process.exit(1);
  });

export async function openEmbedded(dataDir: string): Promise<Engine> {
  const unlock = await lockDataFolder(dataDir);
  try {
    const engine = await openFolder(databaseFolder(dataDir));
    return { ...engine, close: () => engine.close().finally(unlock) };
  } catch (error) {
    await unlock();
    throw error;
  }
}

/** The caller holds the data folder's lock. */
export async function openFolder(folder: string): Promise<Engine> {
  const database = await PGlite.create(folder, { startParams: START_PARAMS }).catch((cause: unknown) => {
    throw new Error(
      `The database in ${folder} cannot be opened: it is damaged, or another version of PGlite made it. ` +
        'Run "plumbline restore --replace FILE" with the newest file in the backups folder beside it.',
      { cause },
    );
  });
  passSyncsToDisk(database);
  return {
    adapter: new PrismaPGlite(database),
    // PGlite is one session. A script with its own BEGIN that failed would leave it aborted for every
    // caller, so scripts run under `transaction`, which rolls back before it lets the next one in.
    executeSql: async (sql, values) =>
      values?.length
        ? database.query(sql, values)
        : lastRows(await database.transaction((transaction) => transaction.exec(sql))),
    inSession: (work) => database.transaction(work),
    close: () => database.close(),
  };
}

/** Emscripten calls a file system's `fsync` if it has one, and the one for Node has none. */
function passSyncsToDisk(database: PGlite): void {
  const { NODEFS } = database.Module as unknown as { NODEFS: NodeFileSystem };
  NODEFS.stream_ops.fsync = ({ nfd, node }) => {
    if (nfd !== undefined) fs.fsyncSync(nfd);
    else syncFolder(NODEFS.realPath(node));
    return 0;
  };
}

function syncFolder(folder: string): void {
  // Windows cannot open a folder.
  if (process.platform === 'win32') return;
  const descriptor = fs.openSync(folder, 'r');
  fs.fsyncSync(descriptor);
  fs.closeSync(descriptor);
}
