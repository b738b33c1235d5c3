import { asList, isObject, type Json } from '@/lib/model/json';
import { toLink } from '@/lib/model/link';
import { valueAt, type Path } from '@/lib/model/path';
import { collectionOf, identityOf, type Resource } from '@/lib/model/resource';
import { fieldAt } from './catalog';
import { isBlank } from './values';

/** A key of an object, an index, or the list item whose `key` has this text. */
export type Step = string | number | { key: string; text: string };

// A key's text may hold dots and brackets, so it ends only at a bracket that the rest of a path follows.
const STEP = /\[(\d+)\]|\[(\w+)=(.*?)\](?=$|\.[^[\]]*(?:$|\[\w+=))|[^.[\]]+/gs;

/** The one spelling of a keyed path. Drift, ignore rules and documents store it, so it must not change. */
export function withStep(pathText: string, step: Step): string {
  if (typeof step === 'number') return `${pathText}[${step}]`;
  if (typeof step === 'object') return `${pathText}[${step.key}=${step.text}]`;
  return pathText ? `${pathText}.${step}` : step;
}

export const stepsOf = (pathText: string): Step[] =>
  [...pathText.matchAll(STEP)].map(([whole, index, key, text]) =>
    index ? Number(index) : key ? { key, text } : whole,
  );

export function keyText(value: Json | undefined, project: string): string | undefined {
  if (isBlank(value) || isObject(value)) return undefined;
  const text = Array.isArray(value)
    ? value
        .map((item) => keyText(item, project))
        .sort()
        .join(',')
    : String(value);
  return toLink(text, project) ?? text;
}

const indexes = new WeakMap<Json[], Map<string, number | undefined>>();

/** Where each key stands in a list. A key that two items share stands nowhere. */
function indexOf(items: Json[], key: string, project: string): Map<string, number | undefined> {
  const known = indexes.get(items);
  if (known) return known;
  const index = new Map<string, number | undefined>();
  items.forEach((item, position) => {
    const text = keyText(valueAt(item, [key]), project);
    if (text !== undefined) index.set(text, index.has(text) ? undefined : position);
  });
  indexes.set(items, index);
  return index;
}

function keyOfList(resource: Resource, path: Path): string | undefined {
  const type = fieldAt(collectionOf(resource), path)?.type;
  return type?.kind === 'list' && typeof type.order === 'object' ? type.order.key : undefined;
}

/**
 * Spells a path by its items' keys, as `backends[group=…].maxRate`, so that it survives a reordering.
 * Nothing where an item on the way has no key of its own.
 */
export function anchor(resource: Resource, path: Path): string | undefined {
  const { project } = identityOf(resource);
  let spelt = '';
  for (const [depth, part] of path.entries()) {
    if (typeof part === 'string') {
      spelt = withStep(spelt, part);
      continue;
    }
    const listPath = path.slice(0, depth);
    const items = asList(valueAt(resource, listPath));
    const key = keyOfList(resource, listPath);
    const text = key && keyText(valueAt(items, [part, key]), project);
    if (!key || !text || indexOf(items, key, project).get(text) !== part) return undefined;
    spelt = withStep(spelt, { key, text });
  }
  // A key that itself looks like a path could not be found again.
  return stepsOf(spelt).length === path.length ? spelt : undefined;
}

/** Where an anchored path leads now. Nothing where one of its items is gone. */
export function locate(resource: Resource, pathText: string): Path | undefined {
  const { project } = identityOf(resource);
  const path: (string | number)[] = [];
  for (const step of stepsOf(pathText)) {
    if (typeof step === 'number') return undefined;
    if (typeof step === 'string') {
      path.push(step);
      continue;
    }
    if (step.key !== keyOfList(resource, path)) return undefined;
    const index = indexOf(asList(valueAt(resource, path)), step.key, project);
    // Older documents spell a bracket in a key as %5D.
    const position = index.get(step.text) ?? index.get(step.text.replaceAll('%5D', ']'));
    if (position === undefined) return undefined;
    path.push(position);
  }
  return path;
}

/**
 * Follows an anchored path through one edit of its resource. It changes where the edit gave its item
 * another key, and is nothing where the edit removed the item.
 */
export function follow(pathText: string, before: Resource, after: Resource): string | undefined {
  const path = locate(after, pathText) ? undefined : locate(before, pathText);
  if (!path) return pathText;
  const lengthsIn = (resource: Resource): number[] =>
    path.flatMap((part, depth) =>
      typeof part === 'number' ? asList(valueAt(resource, path.slice(0, depth))).length : [],
    );
  const lengths = lengthsIn(after);
  if (lengthsIn(before).some((length, index) => lengths[index] < length)) return undefined;
  const rekeyed = anchor(after, path);
  return rekeyed && !locate(before, rekeyed) ? rekeyed : pathText;
}
