import fs from 'node:fs';
import { closest, distance } from 'fastest-levenshtein';
import { backupFolder, storedBackups } from '@/lib/db/backup/folder';
import { findReplicas } from '@/lib/db/replicas';
import { countSecretsNotUnder } from '@/lib/db/secrets';
import { describeDatabase } from '@/lib/db/statistics';
import { DAY_MS } from '@/lib/model/time';
import type { User } from '@/lib/records/accounts';
import { SETTING_NAMES, type Settings } from '@/lib/settings';
import { isLocalOnly, isSandboxOpen } from '@/lib/settings/host';
import type { Environment } from '@/lib/settings/values';
import { demand, mayAdministerConsole } from '../access';
import { needsFirstAdministrator } from '../accounts/first-administrator';
import { runtime } from '../runtime';
import type { Check, UpkeepView } from '../views/upkeep';

const MEGABYTE = 1_000_000;
const LITTLE_SPACE = 500 * MEGABYTE;
const OVERDUE_MS = 2 * DAY_MS;

/** A warning with the objections that hold, or else fine. */
function check(name: string, fine: string, ...objections: (string | false)[]): Check {
  const message = objections.filter(Boolean).join(' ');
  return message ? { name, status: 'warning', message } : { name, status: 'ok', message: fine };
}

const megabytes = (bytes: number): string => `${Math.round(bytes / MEGABYTE).toLocaleString('en')} MB`;

/** Settings that are valid, and probably not what the operator meant. */
export function checkSettings(settings: Settings, environment: Environment): Check[] {
  const known = [...SETTING_NAMES, 'PLUMBLINE_TOKEN'];
  const misspelt = Object.keys(environment)
    .filter((name) => name.startsWith('PLUMBLINE_') && !known.includes(name))
    .map((name) => [name, closest(name, known)])
    .filter(([name, meant]) => distance(name, meant) <= 2 || meant === name.replace('PLUMBLINE_', ''));
  const isLocal = isLocalOnly(settings);
  return [
    check(
      'Settings',
      'All are valid.',
      ...misspelt.map(([name, meant]) => `${name} is not a setting. Did you mean ${meant}?`),
    ),
    check(
      'Address',
      isLocal ? `${settings.url}, on this machine only.` : settings.url,
      !isLocal &&
        settings.url.startsWith('http:') &&
        'The console is on a network with no TLS. Put a proxy in front, and set PLUMBLINE_URL to its https address.',
      !isLocal && isSandboxOpen(settings) && 'Anybody who can reach the console can open the sandbox.',
    ),
  ];
}

export async function checkStorage(): Promise<Check[]> {
  const { settings, keys } = runtime();
  const { version, bytes } = await describeDatabase();
  const { bavail, bsize } = fs.statfsSync(settings.dataDir);
  const unreadable = await countSecretsNotUnder([...keys.encryption.keys()]);
  const replicas = await findReplicas();
  const strangers = replicas.filter(({ keyId }) => !keys.encryption.has(keyId)).map(({ host }) => host);
  return [
    check(
      'Database',
      `${settings.databaseUrl ? 'PostgreSQL' : 'Embedded PostgreSQL'} ${version}, ${megabytes(bytes)}.`,
    ),
    check(
      'Data folder',
      `${settings.dataDir}, with ${megabytes(bavail * bsize)} free.`,
      bavail * bsize < LITTLE_SPACE && `${settings.dataDir} has only ${megabytes(bavail * bsize)} free.`,
    ),
    check(
      'Key',
      `The key ${keys.id} is current, and every secret can be read.`,
      unreadable > 0 &&
        `Secrets encrypted with a key that this console does not have: ${unreadable}. Add that key to secret.key or PLUMBLINE_SECRET_KEY.`,
      strangers.length > 0 &&
        `The key differs on ${strangers.join(', ')}. Give every console the same PLUMBLINE_SECRET_KEY.`,
    ),
    check(
      'Jobs',
      replicas.length > 0
        ? 'At least one console runs scans, applies and notifications.'
        : 'No console is running.',
      replicas.length > 0 &&
        !replicas.some(({ runsJobs }) => runsJobs) &&
        'Every console is web only, so nothing is scanned or applied. Start one that runs jobs.',
    ),
    check(
      'Administrator',
      'There is one.',
      (await needsFirstAdministrator()) &&
        'There is none yet. Create one on the first page, or with "plumbline admin create".',
    ),
    checkBackups(settings),
  ];
}

function checkBackups({ databaseUrl, dataDir }: Settings): Check {
  if (databaseUrl)
    return check('Backups', 'Use the PostgreSQL server’s backups, or run "plumbline backup" on a schedule.');
  const [last] = storedBackups(dataDir);
  if (!last) return check('Backups', 'A running console takes one every day.');
  const taken = `The last was taken on ${last.createdAt.toISOString().slice(0, 10)}.`;
  return check(
    'Backups',
    taken,
    Date.now() - last.createdAt.getTime() > OVERDUE_MS && `${taken} A running console takes one every day.`,
  );
}

export async function getUpkeep(user: User): Promise<UpkeepView> {
  demand(mayAdministerConsole(user));
  const { settings } = runtime();
  return {
    checks: [...checkSettings(settings, process.env), ...(await checkStorage())],
    consoles: (await findReplicas()).map(({ keyId, seenAt, ...replica }) => ({
      ...replica,
      seenAt: seenAt.toISOString(),
    })),
    backups: storedBackups(settings.dataDir).map((backup) => ({
      ...backup,
      createdAt: backup.createdAt.toISOString(),
    })),
    backupFolder: backupFolder(settings.dataDir),
  };
}
