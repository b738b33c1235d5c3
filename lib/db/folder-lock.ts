import fs from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import lockfile from 'proper-lockfile';

const HEARTBEAT_MS = 1_000;
// Long, because PGlite holds the event loop for seconds while it creates a database.
const STALE_MS = 30_000;

type Holder = { pid: number; host: string };

/** PGlite has no lock of its own, and two processes on one folder lose writes. Returns the release. */
export async function lockFolder(folder: string, onLost: () => void): Promise<() => Promise<void>> {
  const lockfilePath = path.join(folder, 'lock');
  const holderPath = path.join(folder, 'lock-holder.json');
  const heartbeat = (): number | undefined => fs.statSync(lockfilePath, { throwIfNoEntry: false })?.mtimeMs;

  const holder = readHolder(holderPath);
  if (holder && hasDied(holder)) {
    fs.rmSync(holderPath, { force: true });
    fs.rmSync(lockfilePath, { recursive: true, force: true });
  }

  // A process id proves little across machines and restarts, so otherwise the heartbeat decides.
  const firstHeartbeat = heartbeat();
  for (;;) {
    try {
      const options = { lockfilePath, stale: STALE_MS, update: HEARTBEAT_MS, onCompromised: onLost };
      const release = await lockfile.lock(folder, options);
      fs.writeFileSync(holderPath, JSON.stringify({ pid: process.pid, host: hostname() }));
      return async () => {
        fs.rmSync(holderPath, { force: true });
        await release();
      };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
    }
    const latest = heartbeat();
    if (latest !== undefined && latest !== firstHeartbeat) throw inUse(folder, readHolder(holderPath));
    await sleep(HEARTBEAT_MS / 4);
  }
}

function readHolder(file: string): Holder | undefined {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8')) as Holder;
  } catch {
    return undefined;
  }
}

function hasDied({ pid, host }: Holder): boolean {
  if (host !== hostname()) return false;
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

function inUse(folder: string, holder: Holder | undefined): Error {
  const who = holder ? ` (process ${holder.pid} on ${holder.host})` : '';
  const error = new Error(
    `Another Plumbline${who} is using ${folder}. Stop it, or set PLUMBLINE_DATA_DIR to another folder.`,
  );
  return Object.assign(error, { name: 'FolderInUse' });
}
