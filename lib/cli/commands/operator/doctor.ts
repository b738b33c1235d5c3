import fs from 'node:fs';
import { databaseFolder } from '@/lib/db/embedded/connection';
import { openEngine } from '@/lib/db/engine';
import { appliedMigrations, pendingMigrations, readMigrations } from '@/lib/db/migrate';
import { checkSettings, checkStorage } from '@/lib/services/upkeep/checks';
import { checkProjects, checkProvider, failed } from '@/lib/services/upkeep/connections';
import type { Check } from '@/lib/services/views/upkeep';
import type { Settings } from '@/lib/settings';
import { urls } from '@/lib/urls';
import type { Outcome } from '../../outcome';
import { operatorSettings, withDatabase } from './database';

const fine = (name: string, message: string): Check => ({ name, status: 'ok', message });

export async function doctor(): Promise<Outcome> {
  const checks = await examine();
  const width = Math.max(...checks.map(({ name }) => name.length));
  return {
    json: { checks },
    isFinding: checks.some(({ status }) => status === 'failure'),
    lines: () =>
      checks.map(({ name, status, message }) => `${status.padEnd(8)} ${name.padEnd(width)}  ${message}`),
  };
}

async function examine(): Promise<Check[]> {
  let settings: Settings;
  try {
    settings = operatorSettings();
  } catch (error) {
    return [failed('Settings', error)];
  }
  return [
    ...checkSettings(settings, process.env),
    ...(await checkProvider(settings)),
    ...(await checkDatabase(settings).catch(async (error: Error) =>
      error.name === 'FolderInUse' ? [await checkRunningConsole(settings)] : [failed('Storage', error)],
    )),
  ];
}

/** It neither creates nor migrates a database. */
async function checkDatabase(settings: Settings): Promise<Check[]> {
  if (!settings.databaseUrl && !fs.existsSync(databaseFolder(settings.dataDir)))
    return [fine('Database', `There is none yet. The first start makes one in ${settings.dataDir}.`)];
  const engine = await openEngine(settings);
  const applied = await engine.inSession(appliedMigrations).finally(engine.close);
  const pending = pendingMigrations(readMigrations(settings.migrationsDir), applied, 'this database');
  if (pending.length > 0)
    return [fine('Database', `It answers. Migrations that the next start applies: ${pending.length}.`)];
  return withDatabase(async () => [...(await checkStorage()), ...(await checkProjects())]);
}

async function checkRunningConsole({ url }: Settings): Promise<Check> {
  const health = await fetch(url + urls.health(), { signal: AbortSignal.timeout(10_000) }).catch(
    () => undefined,
  );
  const holder = 'A running console holds the database';
  return health?.ok
    ? fine('Database', `${holder}, and is healthy. Its System page has the other checks.`)
    : {
        name: 'Database',
        status: 'warning',
        message: `${holder}, but none is healthy at ${url}. It may be paused or stuck, or PORT or PLUMBLINE_URL may be wrong.`,
      };
}
