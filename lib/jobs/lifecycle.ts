import { setMaxListeners } from 'node:events';
import { clearLeases } from '@/lib/db/changes';
import { runningSandbox, startSandbox } from '@/lib/services/sandbox/emulator';
import { proposeSampleChange, seededSandbox } from '@/lib/services/sandbox/seed';
import type { Settings } from '@/lib/settings';
import { startHeartbeat } from './heartbeat';
import { startJobs } from './queues';
import { openStorage } from './storage';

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
    started.push(await openStorage(settings, stopping.signal));
    // No other console can be using an embedded database, so a lease in it is left over from a crash.
    if (!settings.databaseUrl) await clearLeases();

    started.push(await startHeartbeat());
    const { state, isNew } = await seededSandbox();
    const sandbox = await startSandbox(state);
    runningSandbox.set(sandbox);
    started.push(sandbox.stop);
    if (isNew) await proposeSampleChange();
    started.push(await startJobs());
    return stop;
  } catch (error) {
    await stop();
    throw error;
  }
}
