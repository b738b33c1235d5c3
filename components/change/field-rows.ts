import { fieldsOf } from '@/lib/catalog/catalog';
import { fieldAtPathText } from '@/lib/catalog/describe-value';
import { keyText, withStep, type Step } from '@/lib/catalog/keyed-path';
import type { FieldChange } from '@/lib/diff/diff';
import { asObject, isObject, type Json } from '@/lib/model/json';
import { partsOf, type Link } from '@/lib/model/link';

const IDENTITY = new Set(['kind', 'selfLink', 'name']);

/** The most list items that one row draws. */
const MOST_IN_A_ROW = 40;

/** The rows that show a difference. Each is small, so that a long list of them can have pages. */
export const fieldRows = (change: FieldChange): FieldChange[] => byField(change).flatMap(inSmallRows);

/** A whole resource that comes or goes is shown as the fields that come or go with it. */
function byField(change: FieldChange): FieldChange[] {
  if (change.path !== '') return [change];
  const [before, after] = [asObject(change.before), asObject(change.after)];
  const fields = new Map(Object.entries(fieldsOf(partsOf(change.resource).collection) ?? {}));
  return Object.keys({ ...before, ...after })
    .filter((key) => !IDENTITY.has(key) && !fields.get(key)?.outputOnly)
    .map((key) => ({ resource: change.resource, path: key, before: before[key], after: after[key] }));
}

function itemsIn(value: Json | undefined): number {
  const inside = Array.isArray(value) ? value.filter(isObject) : Object.values(asObject(value));
  return inside.reduce<number>((sum, one) => sum + itemsIn(one), Array.isArray(value) ? inside.length : 0);
}

/** A large value that comes or goes, such as a new path matcher, becomes a row for each of its parts. */
function inSmallRows(row: FieldChange): FieldChange[] {
  const side = row.before === undefined ? 'after' : 'before';
  const value = row[side];
  if ((side === 'before' && row.after !== undefined) || itemsIn(value) <= MOST_IN_A_ROW) return [row];
  const parts = Array.isArray(value) ? itemsOf(row, value) : Object.entries(asObject(value));
  return (
    parts?.flatMap(([step, part]) =>
      part === undefined
        ? []
        : inSmallRows({ resource: row.resource, path: withStep(row.path, step), [side]: part }),
    ) ?? [row]
  );
}

function itemsOf({ resource, path }: FieldChange, items: Json[]): [Step, Json][] | undefined {
  const { collection, project } = partsOf(resource);
  const type = fieldAtPathText(collection, path)?.type;
  const key = type?.kind === 'list' && typeof type.order === 'object' && type.order.key;
  if (key) return items.map((item) => [{ key, text: keyText(asObject(item)[key], project) ?? '' }, item]);
  // A path cannot have an index after a key.
  return path.includes('=') ? undefined : [...items.entries()];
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
