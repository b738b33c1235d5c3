import { withStep } from '@/lib/catalog/keyed-path';
import { fieldIn, isBlank } from '@/lib/catalog/values';
import { groupBy } from '@/lib/model/group-by';
import { asList, asObject, canonicalJson, isObject, sameJson, type Json } from '@/lib/model/json';
import { valueAt } from '@/lib/model/path';
import type { Resource } from '@/lib/model/resource';
import {
  childOf,
  defaultAt,
  fieldsIn,
  holdsObject,
  itemOf,
  listKeyOf,
  membersKeyOf,
  presenceMatters,
  rootOf,
  type Node,
} from './node';
import { configurationKeys, isEmptyMapEntry, normalValue } from './normalise';
import { projectIdsFrom } from './project-numbers';

/** One place in two versions of a resource, with its keyed path. */
export type Pair = { path: string; before: Node; after: Node };

export const pairOf = (before: Resource, after: Resource): Pair => ({
  path: '',
  before: rootOf(before, projectIdsFrom(after)),
  after: rootOf(after, projectIdsFrom(before)),
});

/**
 * The places inside a pair, or nothing where it can only be compared whole.
 * With `byItem`, each host, path, header or domain is a place of its own.
 * With `skipSame`, a field with the very same value on both sides is left out, unless it is a secret.
 */
export function pairsInside(pair: Pair, { byItem = false, skipSame = false } = {}): Pair[] | undefined {
  const sides = [pair.before, pair.after];
  if (pair.before.field?.secret) return undefined;
  const key = listKeyOf(pair.before);
  if (key) return membersKeyOf(pair.before) ? rulePairs(pair, key, byItem) : itemPairs(pair, key);
  const { type } = pair.before;
  if (type?.kind === 'list' && type.itemName && byItem)
    return namedItemPairs(pair, type.itemName, type.order === 'ordered');
  const present = sides.filter(({ value }) => !isBlank(value));
  if (present.length === 0 || !present.every(holdsObject)) return undefined;
  return present.length === 1 && presenceMatters(present[0]) ? undefined : fieldPairs(pair, skipSame);
}

function fieldPairs({ path, before, after }: Pair, skipSame: boolean): Pair[] {
  const fields = fieldsIn(before);
  const isWanted = (key: string): boolean =>
    !skipSame ||
    valueAt(before.value, [key]) !== valueAt(after.value, [key]) ||
    Boolean(fieldIn(fields, key)?.secret);
  const keys = new Set([...configurationKeys(before, isWanted), ...configurationKeys(after, isWanted)]);
  // An entry of a map is there or not, even where its text is empty.
  const child = (node: Node, key: string): Node => {
    const found = childOf(node, key);
    return isEmptyMapEntry(node, found) ? { ...found, role: 'item' } : found;
  };
  return [...keys].sort().map((key) => ({
    path: withStep(path, key),
    before: child(before, key),
    after: child(after, key),
  }));
}

function itemPairs({ path, before, after }: Pair, key: string): Pair[] | undefined {
  const [first, second] = [itemsByKey(before, key), itemsByKey(after, key)];
  if (!first || !second) return undefined;
  return [...new Set([...first.keys(), ...second.keys()])].map((text) => ({
    path: withStep(path, { key, text }),
    before: itemOf(before, first.get(text)),
    after: itemOf(after, second.get(text)),
  }));
}

/** Nothing where an item has no key or shares one: such a list can't be matched item by item. */
function itemsByKey(list: Node, key: string): Map<string, Json> | undefined {
  if (!isBlank(list.value) && !Array.isArray(list.value)) return undefined;
  const items = new Map<string, Json>();
  for (const item of asList(list.value)) {
    const keyNode = childOf(itemOf(list, item), key);
    const keyValue = normalValue(keyNode) ?? defaultAt(keyNode);
    if (!isObject(item) || keyValue === undefined || items.has(keyText(keyValue))) return undefined;
    items.set(keyText(keyValue), item);
  }
  return items;
}

const keyText = (value: Json): string => (isObject(value) ? canonicalJson(value) : String(value));

/**
 * A rule has no key, so its hosts or paths are matched. Those that share a rule on each side stay together,
 * which makes a rule whose list is unchanged one place.
 */
function rulePairs({ path, before, after }: Pair, key: string, byItem: boolean): Pair[] | undefined {
  const [first, second] = [before, after].map((list) => ruleIndexes(list, key));
  if (!first || !second) return undefined;
  const groups = groupBy(new Set([...first.keys(), ...second.keys()]), (member) =>
    byItem ? member : `${first.get(member)} ${second.get(member)}`,
  );
  return [...groups.values()].map((members) => {
    const part = (list: Node, index: number | undefined): Node =>
      itemOf(
        list,
        index === undefined ? undefined : { ...asObject(asList(list.value)[index]), [key]: members },
      );
    return {
      path: withStep(path, { key, text: members.toSorted().join(',') }),
      before: part(before, first.get(members[0])),
      after: part(after, second.get(members[0])),
    };
  });
}

/** Which rule each host or path is in. Nothing where a rule has none, or two rules share one. */
export function ruleIndexes({ value }: Node, key: string): Map<string, number> | undefined {
  if (!isBlank(value) && !Array.isArray(value)) return undefined;
  const indexes = new Map<string, number>();
  for (const [index, rule] of asList(value).entries()) {
    const members = asList(asObject(rule)[key]);
    if (members.length === 0) return undefined;
    for (const member of members) {
      if (typeof member !== 'string' || (indexes.get(member) ?? index) !== index) return undefined;
      indexes.set(member, index);
    }
  }
  return indexes;
}

/** Nothing where two items share a name, or where order matters and has changed. */
function namedItemPairs(
  { path, before, after }: Pair,
  nameOf: (item: Json) => string,
  isOrdered: boolean,
): Pair[] | undefined {
  const [first, second] = [before, after].map((list) => {
    const items = asList(list.value);
    const named = new Map(items.map((item) => [nameOf(normalValue(itemOf(list, item)) ?? item), item]));
    return named.size === items.length && (items.length > 0 || isBlank(list.value)) ? named : undefined;
  });
  if (!first || !second) return undefined;
  const shared = (side: Map<string, Json>): string[] =>
    [...side.keys()].filter((name) => first.has(name) && second.has(name));
  if (isOrdered && !sameJson(shared(first), shared(second))) return undefined;
  // A new item keeps its place: behind the last item before it that both sides have.
  let previous: string | null = null;
  const added = groupBy(second.keys(), (name) => (first.has(name) ? void (previous = name) : previous));
  const names = [null, ...first.keys()].flatMap((name) => [name ?? [], added.get(name) ?? []].flat());
  return names.map((text) => ({
    path: withStep(path, { key: 'item', text }),
    before: itemOf(before, first.get(text)),
    after: itemOf(after, second.get(text)),
  }));
}
