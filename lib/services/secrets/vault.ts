import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import { findSecret, storeSecret } from '@/lib/db/secrets';
import { formatSecretReference, type SecretReference } from '@/lib/model/secret-reference';
import { Refusal } from '../refusal';
import { runtime } from '../runtime';

const CIPHER = 'aes-256-gcm';

/** Encrypts a secret into the database, and returns the reference that stands in for it. */
export async function deposit(projectId: string, secret: string): Promise<string> {
  const { keys } = runtime();
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, keys.encryption, nonce).setAAD(Buffer.from(projectId));
  const data = Buffer.concat([cipher.update(secret, 'utf8'), cipher.final()]);
  const ciphertext = [nonce, cipher.getAuthTag(), data].map((part) => part.toString('base64')).join('.');
  const sha256 = createHash('sha256').update(secret).digest('hex');
  const { id } = await storeSecret({ projectId, sha256, keyId: keys.id, ciphertext });
  return formatSecretReference({ id, sha256 });
}

/** A reference opens only in the project that it was made for. */
export async function retrieve(projectId: string, { id }: SecretReference): Promise<string> {
  const { keys } = runtime();
  const row = await findSecret(projectId, id);
  if (!row)
    throw new Refusal('invalid', 'This project holds no such secret. Enter the value again in a draft.');
  if (row.keyId !== keys.id)
    throw new Refusal(
      'invalid',
      'The secret was encrypted with another key. Restore secret.key in the data folder, or enter the value again.',
    );
  const [nonce, tag, data] = row.ciphertext.split('.').map((part) => Buffer.from(part, 'base64'));
  const decipher = createDecipheriv(CIPHER, keys.encryption, nonce).setAAD(Buffer.from(projectId));
  decipher.setAuthTag(tag);
  return Buffer.concat([decipher.update(data), decipher.final()]).toString('utf8');
}
