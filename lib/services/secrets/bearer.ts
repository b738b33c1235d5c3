import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';

export const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

export const isSameSecret = (one: string, other: string): boolean =>
  timingSafeEqual(Buffer.from(sha256(one)), Buffer.from(sha256(other)));

/** A bearer secret. It is too long to guess, so a plain hash is safe to store. */
export function newBearerSecret(prefix = ''): { secret: string; sha256: string } {
  const secret = prefix + randomBytes(32).toString('base64url');
  return { secret, sha256: sha256(secret) };
}
