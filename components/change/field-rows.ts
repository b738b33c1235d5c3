import { fieldsOf } from '@/lib/catalog/catalog';
import type { FieldChange } from '@/lib/diff/diff';
import { asObject } from '@/lib/model/json';
import { partsOf, type Link } from '@/lib/model/link';

const IDENTITY = new Set(['kind', 'selfLink', 'name']);

/** A whole resource that comes or goes is shown as the fields that come or go with it. */
export function fieldRows(change: FieldChange): FieldChange[] {
  if (change.path !== '') return [change];
  const [before, after] = [asObject(change.before), asObject(change.after)];
  const fields = new Map(Object.entries(fieldsOf(partsOf(change.resource).collection) ?? {}));
  return Object.keys({ ...before, ...after })
    .filter((key) => !IDENTITY.has(key) && !fields.get(key)?.outputOnly)
    .map((key) => ({ resource: change.resource, path: key, before: before[key], after: after[key] }));
}

export function byResource<Change extends FieldChange>(changes: Change[]): Map<Link, Change[]> {
  const groups = new Map<Link, Change[]>();
  for (const change of changes) {
    if (!groups.has(change.resource)) groups.set(change.resource, []);
    groups.get(change.resource)?.push(change);
  }
  return groups;
}

export type Effect = 'added' | 'changed' | 'removed';

export function effectOf(changes: FieldChange[]): Effect {
  const whole = changes.find(({ path }) => path === '');
  if (!whole || (whole.before !== undefined && whole.after !== undefined)) return 'changed';
  return whole.after === undefined ? 'removed' : 'added';
}
