import fs from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';
import { restoreBackup, type RestoreOptions } from '@/lib/db/backup/restore';
import { writeWhole } from '@/lib/db/backup/write';
import { backUp } from '@/lib/db/client';
import { databaseFolder } from '@/lib/db/embedded/connection';
import { openEngine } from '@/lib/db/engine';
import { backupName } from '@/lib/services/upkeep/backups';
import { rotateKey } from '@/lib/services/upkeep/key-rotation';
import type { Outcome } from '../../outcome';
import { operatorSettings, withDatabase } from './database';

export async function backup(name = backupName()): Promise<Outcome> {
  const file = path.resolve(name);
  if (fs.existsSync(file)) throw new Error(`${file} exists already. Choose another name.`);
  if (!fs.existsSync(path.dirname(file))) throw new Error(`There is no folder ${path.dirname(file)}.`);
  await (process.env.PLUMBLINE_TOKEN ? download(file) : readDatabase(file));
  return {
    json: { file, bytes: fs.statSync(file).size },
    lines: () => [
      `Wrote ${file}.`,
      'It does not contain the secret key. Keep a copy of secret.key, or PLUMBLINE_SECRET_KEY, in a separate place.',
    ],
  };
}

/** With no migration, so that a release can back up the database of an older one as it is. */
async function readDatabase(file: string): Promise<void> {
  const settings = operatorSettings();
  if (!settings.databaseUrl && !fs.existsSync(databaseFolder(settings.dataDir)))
    throw new Error(`${settings.dataDir} holds no database. Set PLUMBLINE_DATA_DIR or DATABASE_URL.`);
  const engine = await openEngine(settings).catch((error: Error) => {
    const advice =
      error.name === 'FolderInUse'
        ? ' To back up through that console, set PLUMBLINE_URL and PLUMBLINE_TOKEN.'
        : '';
    throw new Error(error.message + advice);
  });
  await backUp(file, engine).finally(engine.close);
}

async function download(file: string): Promise<void> {
  const { url } = operatorSettings();
  const headers = { authorization: `Bearer ${process.env.PLUMBLINE_TOKEN?.trim()}` };
  const reply = await fetch(`${url}/api/v1/backup`, { headers, redirect: 'error' }).catch(() => {
    throw new Error(
      `No console answers at ${url}. Unset PLUMBLINE_TOKEN to read a stopped console’s database.`,
    );
  });
  if (!reply.ok)
    throw new Error(
      `${url} answered ${reply.status}. A backup needs an administrator’s token with no limits.`,
    );
  await writeWhole(file, (output) => pipeline(Readable.fromWeb(reply.body as ReadableStream), output));
}

export async function restore(file: string, options: RestoreOptions): Promise<Outcome> {
  const restored = await restoreBackup(operatorSettings(), path.resolve(file), options);
  const { rows, tables, createdAt, previous, stopped, disabled } = restored;
  return {
    json: restored,
    lines: () => [
      `Restored ${rows} rows in ${tables} tables, as they were at ${createdAt}.`,
      ...(previous ? [`What the database held before is in ${previous}.`] : []),
      ...stopped.map((title) => `“${title}” was running then. It stays stopped until somebody resumes it.`),
      options.keepAccess
        ? 'Accounts, tokens and share links are as they were then. If you revoked or disabled any after the backup, do that again.'
        : 'All sessions, tokens, invitations and share links have been ended.',
      ...(disabled > 0
        ? [
            `Accounts disabled: ${disabled}. Run "plumbline admin create --email ADDRESS", then enable the others under People.`,
          ]
        : []),
      'Secrets need the key that the backup was made with. "plumbline doctor" says whether they can be read.',
    ],
  };
}

export async function rotate(): Promise<Outcome> {
  const result = await withDatabase(rotateKey);
  const { keyId, encrypted, unreadable } = result;
  return {
    json: result,
    isFinding: unreadable > 0,
    lines: () => [
      `The key ${keyId} is current. Secrets encrypted again: ${encrypted}.`,
      ...(unreadable > 0 ? [`Secrets that no key can decrypt: ${unreadable}.`] : []),
      'Keep the earlier keys for as long as you keep backups from before now.',
    ],
  };
}
