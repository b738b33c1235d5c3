import { collectionAt, type Collection } from '../collections';
import { conditionNotMet, required } from '../errors';
import type { Body } from '../json';
import { fingerprintOf, labelFingerprintOf } from '../stamps';
import type { Entry } from '../state/entry';

export function withFingerprint(entry: Entry): Entry {
  if (!collectionAt(entry.place).fingerprint) return entry;
  return { ...entry, body: { ...entry.body, fingerprint: fingerprintOf(entry.body) } };
}

/** A resource that was loaded with no fingerprint has none to match until it is first written. */
export function checkFingerprint(current: Entry, sent: Body, demand: Collection['fingerprint']): void {
  if (!demand || !current.body.fingerprint || sent.fingerprint === current.body.fingerprint) return;
  if (!sent.fingerprint && demand === 'optional') return;
  if (!sent.fingerprint && demand === 'required') throw required('resource.fingerprint');
  throw conditionNotMet('Invalid fingerprint.');
}

export function checkLabelFingerprint({ body }: Entry, sent: Body): void {
  const isCurrent = body.labelFingerprint
    ? sent.labelFingerprint === body.labelFingerprint
    : !sent.labelFingerprint || sent.labelFingerprint === labelFingerprintOf(body);
  if (!isCurrent) throw conditionNotMet('Labels fingerprint either invalid or resource labels have changed');
}
