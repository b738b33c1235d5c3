import fs from 'node:fs';
import { closeDatabase, openDatabase } from '@/lib/db/client';
import { runningConsole } from '@/lib/services/runtime';
import { loadKeys } from '@/lib/services/secrets/keys';
import type { Settings } from '@/lib/settings';

/** Opens the database and the keys, which is all that the operator's commands need. Returns what closes them. */
export async function openStorage(settings: Settings, stopping: AbortSignal): Promise<() => Promise<void>> {
  fs.mkdirSync(settings.dataDir, { recursive: true, mode: 0o700 });
  const keys = loadKeys(settings);
  await openDatabase(settings);
  runningConsole.set({ settings, keys, stopping, gateways: new Map() });
  return async () => {
    runningConsole.set(undefined);
    await closeDatabase();
  };
}
