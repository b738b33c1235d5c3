import { isBlank } from '@/lib/catalog/values';
import { asObject, type Json, type JsonObject } from '@/lib/model/json';
import { linkOf, type Resource } from '@/lib/model/resource';
import { matchResources, type FieldAddress } from './diff';
import { listKeyOf } from './node';
import { normalValue } from './normalise';
import { pairOf, pairsInside, type Pair } from './pair';
import { PathSet } from './path-set';
import { digestKeyOf } from './secrets';

/** `target` with the named fields, or whole resources, as `source` has them. What `source` lacks is removed. */
export function takeFields(target: Resource[], source: Resource[], which: FieldAddress[]): Resource[] {
  const wanted = PathSet.byResource(which);
  return matchResources(target, source).flatMap(([own, other]) => {
    const paths = [own, other].map((resource) => resource && wanted.get(linkOf(resource))).find(Boolean);
    if (paths?.has('')) return other ?? [];
    return own && other && paths ? takePaths(own, other, paths) : (own ?? []);
  });
}

export function takePaths(target: Resource, source: Resource, paths: PathSet): Resource {
  return take(pairOf(target, source), paths) as Resource;
}

function take(pair: Pair, paths: PathSet): Json | undefined {
  const { path, before: target, after: source } = pair;
  if (paths.has(path)) return source.value;
  if (!paths.reachesInto(path)) return target.value;
  const inside = pairsInside(pair);
  // A field can't be put into an item that isn't there, so the item comes whole.
  if (!inside) return source.value;
  const value = listKeyOf(target) ? takeItems(inside, paths) : takeEntries(target.value, inside, paths);
  const emptied = isBlank(source.value) && normalValue({ ...target, value }) === undefined;
  return emptied ? undefined : value;
}

const takeItems = (items: Pair[], paths: PathSet): Json[] =>
  items.map((item) => take(item, paths)).filter((item) => item !== undefined);

function takeEntries(object: Json | undefined, fields: Pair[], paths: PathSet): JsonObject {
  const entries = new Map(Object.entries(asObject(object)));
  for (const pair of fields) {
    const { key, field, parent } = pair.after;
    entries.set(key, take(pair, paths));
    if (field?.secret && paths.has(pair.path)) entries.set(digestKeyOf(key), parent[digestKeyOf(key)]);
  }
  return Object.fromEntries([...entries].filter(([, value]) => value !== undefined));
}
