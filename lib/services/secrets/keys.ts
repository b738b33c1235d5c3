import { hkdfSync, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

export interface Keys {
  /** Names the key, and gives nothing of it away. */
  id: string;
  session: string;
  encryption: Buffer;
}

const KEY_BYTES = 32;

/** Reads `secret.key` in the data folder, making it on the first start. */
export function loadKeys(dataDir: string): Keys {
  const file = path.join(dataDir, 'secret.key');
  if (!fs.existsSync(file))
    fs.writeFileSync(file, randomBytes(KEY_BYTES).toString('hex'), { mode: 0o600, flag: 'wx', flush: true });
  const root = Buffer.from(fs.readFileSync(file, 'utf8').trim(), 'hex');
  if (root.length !== KEY_BYTES)
    throw new Error(`${file} must hold ${KEY_BYTES * 2} hexadecimal digits. Restore it from a backup.`);
  const derive = (purpose: string, bytes = KEY_BYTES): Buffer =>
    Buffer.from(hkdfSync('sha256', root, 'plumbline', purpose, bytes));
  return {
    id: derive('id', 4).toString('hex'),
    session: derive('session').toString('hex'),
    encryption: derive('encryption'),
  };
}
