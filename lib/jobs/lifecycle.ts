import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import fs from 'node:fs';
import { clearLeases } from '@/lib/db/changes';
import { closeDatabase, openDatabase } from '@/lib/db/client';
import { runningConsole } from '@/lib/services/runtime';
import { runningSandbox, startSandbox } from '@/lib/services/sandbox/emulator';
import { seededSandboxState } from '@/lib/services/sandbox/seed';
import { loadKeys } from '@/lib/services/secrets/keys';
import type { Settings } from '@/lib/settings';
import { startJobs } from './queues';

/** Starts all of the console but its web server, and returns what stops it. */
export async function startConsole(settings: Settings): Promise<() => Promise<void>> {
  const stopping = new AbortController();
  // Every call in flight listens to it.
  setMaxListeners(0, stopping.signal);
  const started: (() => unknown)[] = [];
  const stop = async (): Promise<void> => {
    stopping.abort();
    for (const stopPart of started.splice(0).reverse()) await stopPart();
  };

  try {
    fs.mkdirSync(settings.dataDir, { recursive: true, mode: 0o700 });
    await openDatabase(settings);
    started.push(closeDatabase);
    // No other console can be using an embedded database, so a lease in it is left over from a crash.
    if (!settings.databaseUrl) await clearLeases();

    runningConsole.set({
      settings,
      keys: loadKeys(settings.dataDir),
      stopping: stopping.signal,
      setupToken: randomBytes(18).toString('base64url'),
      gateways: new Map(),
    });
    started.push(() => runningConsole.set(undefined));

    const sandbox = await startSandbox(await seededSandboxState());
    runningSandbox.set(sandbox);
    started.push(sandbox.stop);
    started.push(await startJobs());
    return stop;
  } catch (error) {
    await stop();
    throw error;
  }
}
