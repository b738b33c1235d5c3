import { describeValue } from '@/lib/catalog/describe-value';
import type { Fields } from '@/lib/catalog/field';
import { asObject, isObject, type Json } from '@/lib/model/json';

const MAX_LENGTH = 80;

/** Names an item of a list after its first value, in the catalog's order, and puts the others in one line. */
export function itemCaption(fields: Fields, item: Json, index: number): { title: string; rest: string } {
  const values = asObject(item);
  const held = Object.keys(fields).filter(
    (key) => values[key] !== undefined && values[key] !== false && !fields[key].outputOnly,
  );
  const first = held.find((key) => !isObject(values[key]));
  return {
    title: first ? describeValue(fields[first], values[first]).slice(0, MAX_LENGTH) : `Item ${index + 1}`,
    rest: held
      .filter((key) => key !== first)
      .map(
        (key) =>
          `${fields[key].label}${values[key] === true ? '' : `: ${describeValue(fields[key], values[key])}`}`,
      )
      .join(' · '),
  };
}
