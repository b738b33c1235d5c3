import { createHash, randomBytes } from 'node:crypto';
import { object, without, type Body } from './json';

const PACIFIC_OFFSET_MS = 7 * 3_600_000;
const NO_LABELS_FINGERPRINT = '42WmSpB8rSM=';

/** Google writes times with a Pacific offset, which trips clients that compare them as UTC text. */
export const timestamp = (time: number): string =>
  new Date(time - PACIFIC_OFFSET_MS).toISOString().replace('Z', '-07:00');

export const newId = (): string => String(randomBytes(8).readBigUInt64BE() >> 1n);

export const sha256 = (content: string): Buffer => createHash('sha256').update(content).digest();

const digest = (value: unknown): string => `${sha256(JSON.stringify(value)).toString('base64url', 0, 8)}=`;

/** Labels have their own fingerprint, and `usedBy` changes with no request to the resource. */
export const fingerprintOf = (body: Body): string =>
  digest(without(body, ['fingerprint', 'labels', 'labelFingerprint', 'usedBy']));

export function labelFingerprintOf(body: Body): string {
  const labels = Object.entries(object(body.labels)).sort(([a], [b]) => (a < b ? -1 : 1));
  return labels.length ? digest(labels) : NO_LABELS_FINGERPRINT;
}
