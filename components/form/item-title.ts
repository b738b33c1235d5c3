import { describeValue } from '@/lib/catalog/describe-value';
import type { Fields } from '@/lib/catalog/field';
import { asObject, isObject, type Json } from '@/lib/model/json';

const MAX_LENGTH = 80;

/** Names an item of a list after its first value, in the catalog's order. */
export function itemTitle(fields: Fields, item: Json, index: number): string {
  const values = asObject(item);
  const key = Object.keys(fields).find((name) => values[name] !== undefined && !isObject(values[name]));
  const text = key && describeValue(fields[key], values[key]);
  return text ? text.slice(0, MAX_LENGTH) : `Item ${index + 1}`;
}
