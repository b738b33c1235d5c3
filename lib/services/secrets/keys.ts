import { hkdfSync, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Settings } from '@/lib/settings';

export interface Keys {
  /** Names the current key, and gives nothing of it away. */
  id: string;
  session: string;
  /** By key id: the current key, and the earlier ones, which only decrypt. */
  encryption: Map<string, Buffer>;
}

type KeySource = Pick<Settings, 'dataDir' | 'secretKeys'>;

const KEY_BYTES = 32;
const PRIVATE_FILE = { mode: 0o600, flush: true };

export const keyFile = ({ dataDir }: KeySource): string => path.join(dataDir, 'secret.key');

const newKey = (): string => `${randomBytes(KEY_BYTES).toString('hex')}\n`;

const derive = (key: string, purpose: string, bytes = KEY_BYTES): Buffer =>
  Buffer.from(hkdfSync('sha256', Buffer.from(key, 'hex'), 'plumbline', purpose, bytes));

const idOf = (key: string): string => derive(key, 'id', 4).toString('hex');

/** From PLUMBLINE_SECRET_KEY, or else from `secret.key`, which the first start makes. The first key is current. */
export function loadKeys(source: KeySource): Keys {
  const file = keyFile(source);
  if (!source.secretKeys && !fs.existsSync(file))
    fs.writeFileSync(file, newKey(), { ...PRIVATE_FILE, flag: 'wx' });
  const keys = (source.secretKeys ?? fs.readFileSync(file, 'utf8')).trim().split(/[\s,]+/);
  if (!keys.every((key) => /^[\da-f]{64}$/i.test(key)))
    throw new Error(
      source.secretKeys
        ? 'Each key in PLUMBLINE_SECRET_KEY must be 64 hexadecimal digits. Make one with "openssl rand -hex 32".'
        : `Each line of ${file} must hold 64 hexadecimal digits. Restore it from your copy.`,
    );
  return {
    id: idOf(keys[0]),
    session: derive(keys[0], 'session').toString('hex'),
    encryption: new Map(keys.map((key) => [idOf(key), derive(key, 'encryption')])),
  };
}

/** The earlier keys stay in the file, since older backups need them. */
export function addKeyToFile(source: KeySource): void {
  const file = keyFile(source);
  fs.writeFileSync(`${file}.new`, newKey() + fs.readFileSync(file, 'utf8').trimStart(), PRIVATE_FILE);
  fs.renameSync(`${file}.new`, file);
}
