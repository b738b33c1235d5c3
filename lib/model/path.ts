import { asList, asObject, isObject, type Json } from './json';

/** Where a value stands in a resource's body: keys of objects and indexes of lists. */
export type Path = readonly (string | number)[];

/** Spells a path as Google's errors do: `backends[0].capacityScaler`. */
export function formatPath(path: Path): string {
  return path
    .map((part, index) => (typeof part === 'number' ? `[${part}]` : index === 0 ? part : `.${part}`))
    .join('');
}

export function parsePath(text: string): Path {
  return [...text.matchAll(/\[(\d+)\]|[^.[\]]+/g)].map(([key, index]) => (index ? Number(index) : key));
}

export function valueAt(root: Json | undefined, path: Path): Json | undefined {
  let value = root;
  for (const part of path) {
    if (typeof part === 'number') value = asList(value)[part];
    else value = isObject(value) && Object.hasOwn(value, part) ? value[part] : undefined;
  }
  return value;
}

/** A copy with one value changed, sharing all that is untouched. `undefined` removes the key or the item. */
export function withValue<Root extends Json>(root: Root, path: Path, value: Json | undefined): Root {
  if (value === undefined && valueAt(root, path) === undefined) return root;
  return replace(root, path, value) as Root;
}

function replace(current: Json | undefined, path: Path, value: Json | undefined): Json | undefined {
  if (path.length === 0) return value;
  const [part, ...rest] = path;
  const next = replace(valueAt(current, [part]), rest, value);
  if (typeof part === 'number')
    return asList(current).toSpliced(part, 1, ...(next === undefined ? [] : [next]));
  const object = { ...asObject(current), [part]: next };
  if (next === undefined) delete object[part];
  return object;
}
