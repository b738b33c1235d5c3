import { canonicalJson, type Json } from '@/lib/model/json';
import { fieldAt } from './catalog';
import type { DriftRating } from './field';
import { stepsOf } from './keyed-path';
import { isBlank } from './values';

export type Rating = Pick<DriftRating, 'severity' | 'consequence'>;

const UNKNOWN: Rating = {
  severity: 'medium',
  consequence: 'Plumbline doesn’t know this field, so it can’t say what the change does.',
};

const keysOf = (keyedPath: string): string[] => stepsOf(keyedPath).filter((step) => typeof step === 'string');

/** The entries of a map, such as labels, are users' own, and count as known. */
export function isKnownField(collection: string, keyedPath: string): boolean {
  const keys = keysOf(keyedPath);
  return (
    fieldAt(collection, keys) !== undefined ||
    keys.some((_, depth) => fieldAt(collection, keys.slice(0, depth))?.type.kind === 'map')
  );
}

const isOff = (value: Json | undefined): boolean => !value || isBlank(value) || value === 'NONE';

/** Whether all that separates two values is that the first holds more. */
function holdsMore(more: Json | undefined, less: Json | undefined): boolean {
  if (!Array.isArray(more) || !Array.isArray(less)) return !isOff(more) && isOff(less);
  const held = new Set(more.map(canonicalJson));
  return more.length > less.length && less.every((item) => held.has(canonicalJson(item)));
}

/** How much a change to one field matters, and what it does. The nearest rated field speaks for those inside it. */
export function rateChange(
  collection: string,
  { path, before, after }: { path: string; before?: Json; after?: Json },
): Rating {
  const keys = keysOf(path);
  for (let depth = keys.length; depth > 0; depth--) {
    const rating = fieldAt(collection, keys.slice(0, depth))?.drift;
    if (!rating) continue;
    const { severity, consequence, whenRemoved, whenAdded } = rating;
    const particular = holdsMore(before, after)
      ? whenRemoved
      : holdsMore(after, before)
        ? whenAdded
        : undefined;
    return { severity, consequence: (depth === keys.length && particular) || consequence };
  }
  return UNKNOWN;
}
