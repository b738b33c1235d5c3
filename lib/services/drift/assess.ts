import { fieldAt } from '@/lib/catalog/catalog';
import type { FieldChange } from '@/lib/diff/diff';
import { partsOf } from '@/lib/model/link';
import { parsePath } from '@/lib/model/path';
import { describeLink } from '@/lib/model/resource';
import type { Severity } from '../views/drift';

const WORST_FIRST: Severity[] = ['critical', 'high', 'medium', 'low'];

export const worstFirst = (a: { severity: Severity }, b: { severity: Severity }): number =>
  WORST_FIRST.indexOf(a.severity) - WORST_FIRST.indexOf(b.severity);

/** The same field of any list item: `backends[0].capacityScaler`. */
export const withoutKeys = (path: string): string => path.replace(/\[[^\]]*\]/g, '[0]');

/** The nearest field that the catalog rates speaks for those inside it. */
export function assess({ resource, path, after }: FieldChange): {
  severity: Severity;
  consequence: string | null;
} {
  if (path === '') return { severity: 'critical', consequence: `The ${describeLink(resource)} is gone.` };
  const parts = parsePath(withoutKeys(path));
  for (let length = parts.length; length > 0; length--) {
    const rating = fieldAt(partsOf(resource).collection, parts.slice(0, length))?.drift;
    if (!rating) continue;
    const removed = length === parts.length && (after === undefined || after === false || after === '');
    const consequence = (removed ? rating.whenRemoved : undefined) ?? rating.consequence;
    return { severity: rating.severity, consequence: consequence ?? null };
  }
  return { severity: 'medium', consequence: null };
}
