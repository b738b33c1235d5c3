import type { FieldAddress } from '@/lib/diff/diff';
import { overlapping } from '@/lib/diff/merge';

/** The fields that have nothing in common with any of `others`. */
export function apartFrom(fields: FieldAddress[], others: FieldAddress[]): FieldAddress[] {
  const shared = new Set(overlapping(fields, others));
  return fields.filter((field) => !shared.has(field));
}
