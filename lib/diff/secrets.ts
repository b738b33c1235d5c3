import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { asString, type Json, type JsonObject } from '@/lib/model/json';
import { parseSecretReference } from '@/lib/model/secret-reference';

export const sha256Of = (text: string): string => bytesToHex(sha256(utf8ToBytes(text)));

const DIGEST_OF_NOTHING = sha256Of('');

/** What a change shows in the place of a secret. The two differ so that the change still shows. */
export const SECRET_MASK = '(secret)';
export const CHANGED_SECRET_MASK = '(secret, changed)';

const DIGEST = 'Sha256';

/** The field in which the API returns the digest of a secret, where it returns one at all. */
export const digestKeyOf = (secretKey: string): string => `${secretKey}${DIGEST}`;

/** The other way round. Nothing for a key that is not spelt as a digest's. */
export const secretKeyOf = (key: string): string | undefined =>
  key.endsWith(DIGEST) ? key.slice(0, -DIGEST.length) : undefined;

export const isAnsweredWithDigest = (secretKey: string): boolean => secretKey === 'oauth2ClientSecret';

export const digestOf = (secret: Json): string =>
  parseSecretReference(secret)?.sha256 ?? sha256Of(String(secret));

/** The digest of the secret that an object holds under a key: empty for none, `undefined` where it doesn't say. */
export function heldDigest(parent: JsonObject, key: string): string | undefined {
  const secret = parent[key];
  const digest = secret ? digestOf(secret) : asString(parent[digestKeyOf(key)]);
  return digest === DIGEST_OF_NOTHING ? '' : digest;
}
