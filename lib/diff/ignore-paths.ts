// The paths of ignore rules. One is spelt as a difference's is, or has `[*]` for every item of each list on its way.
import { fieldAt, fieldsInside, fieldsOf } from '@/lib/catalog/catalog';
import { labelOfPath } from '@/lib/catalog/describe-value';
import type { Field, Fields } from '@/lib/catalog/field';
import { anchor, locate, stepsOf, withStep } from '@/lib/catalog/keyed-path';
import { asList, asObject, type Json } from '@/lib/model/json';
import { formatPath, parsePath, valueAt, type Path } from '@/lib/model/path';
import { collectionOf, describeLink, linkOf, type Resource } from '@/lib/model/resource';
import { ENDPOINTS, holdsOwnEndpoints } from './endpoints';
import { keyNameAt, SIGNED_URL_KEYS } from './signed-url-keys';

const EVERY = '[*]';
const MOST_ITEMS_OFFERED = 50;

export const isForEveryItem = (path: string): boolean => path.includes(EVERY);

const asFirstItems = (path: string): string => path.replaceAll(EVERY, '[0]');

/** The keys of objects in a path, with a 0 for each list item. */
export const outlineOfPath = (path: string): Path =>
  stepsOf(asFirstItems(path)).map((step) => (typeof step === 'string' ? step : 0));

/** `backends[group=…].maxRate` as `backends[*].maxRate`. */
export const forEveryItem = (path: string): string =>
  formatPath(outlineOfPath(path)).replaceAll('[0]', EVERY);

/** The fields of a resource that a rule's path stands for. */
export function pathsMatching(resource: Resource, path: string): string[] {
  if (!isForEveryItem(path)) return [path];
  const [first, ...rest] = path.split(EVERY).map(parsePath);
  const inEachItem = (lists: Path[], inside: Path): Path[] =>
    lists.flatMap((list) => asList(valueAt(resource, list)).map((_, index) => [...list, index, ...inside]));
  return rest.reduce(inEachItem, [first]).flatMap((one) => anchor(resource, one) ?? []);
}

/** "Backends › Capacity scaler, in every backend" */
export function describeRulePath(collection: string, path: string): string {
  if (path === ENDPOINTS) return 'Endpoints';
  if (!isForEveryItem(path)) return path ? labelOfPath(collection, path) : 'The whole resource';
  const list = fieldAt(collection, outlineOfPath(path.slice(0, path.lastIndexOf(EVERY))));
  const noun = list?.label.endsWith('s')
    ? list.label.slice(0, -1).replace(/^.(?=[a-z])/, (first) => first.toLowerCase())
    : 'item';
  return `${labelOfPath(collection, path.replaceAll(EVERY, ''))}, in every ${noun}`;
}

const neverDrifts = (key: string, field: Field): boolean =>
  key === 'name' || Boolean(field.outputOnly || field.writeOnly);

const takesKeys = (resource: Resource): boolean =>
  fieldAt(collectionOf(resource), ['cdnPolicy', 'signedUrlKeyNames']) !== undefined;

const isKeyedList = ({ type }: Field): boolean => type.kind === 'list' && typeof type.order === 'object';

/** Each field of its kind, and then each item of its lists with the fields that are set in it. */
export function ignorablePaths(resource: Resource): string[] {
  const ofKind = (fields: Fields, holder: string): string[] =>
    Object.entries(fields).flatMap(([key, field]) => {
      if (neverDrifts(key, field)) return [];
      const path = withStep(holder, key);
      const isOpen = field.type.kind === 'object' || isKeyedList(field);
      const inside = isOpen ? fieldsInside(field.type) : undefined;
      return [path, ...ofKind(inside ?? {}, isKeyedList(field) ? path + EVERY : path)];
    });
  const general = ofKind(fieldsOf(collectionOf(resource)) ?? {}, '');
  const known = new Set(general);
  const inItem = (item: string, value: Json | undefined): string[] =>
    Object.keys(asObject(value))
      .map((key) => withStep(item, key))
      .filter((path) => known.has(forEveryItem(path)));
  const lists = new Set(
    general.filter(isForEveryItem).map((path) => path.slice(0, path.lastIndexOf(EVERY)) + EVERY),
  );
  const items = [...lists].flatMap((list) => pathsMatching(resource, list)).slice(0, MOST_ITEMS_OFFERED);
  return [
    ...(holdsOwnEndpoints(resource) ? [ENDPOINTS] : []),
    ...(takesKeys(resource) ? [SIGNED_URL_KEYS] : []),
    ...general,
    ...items.flatMap((item) => [item, ...inItem(item, valueAt(resource, locate(resource, item) ?? []))]),
  ];
}

/** Why no difference in this resource can have such a path, and what to write instead. */
export function whyNoMatch(resource: Resource, path: string): string | undefined {
  if (path === 'id' || (path === ENDPOINTS && holdsOwnEndpoints(resource))) return undefined;
  if ((path === SIGNED_URL_KEYS || keyNameAt(path)) && takesKeys(resource)) return undefined;
  const noField = `The ${describeLink(linkOf(resource))} has no field “${path}”. Give the API’s name for it, such as description.`;
  const steps = stepsOf(asFirstItems(path));
  const outline = outlineOfPath(path);
  if (steps.length === 0 || steps.reduce(withStep, '') !== asFirstItems(path)) return noField;

  for (const [depth, key] of outline.entries()) {
    if (typeof key === 'number') continue;
    const [upToHere, next] = [outline.slice(0, depth + 1), outline.at(depth + 1)];
    const [field, here] = [fieldAt(collectionOf(resource), upToHere), forEveryItem(formatPath(upToHere))];
    if (!field) {
      const isLive = pathsMatching(resource, path).some(
        (one) => valueAt(resource, locate(resource, one) ?? ['']) !== undefined,
      );
      return isLive ? undefined : noField;
    }
    if (neverDrifts(path, field)) return `${here} is never drift, so it needs no rule.`;
    if (next === undefined || (field.type.kind === 'map' && typeof next === 'string')) break;
    if (field.type.kind === 'list' && !isKeyedList(field))
      return `The list ${here} is compared as a whole. Ignore ${here}.`;
    if (isKeyedList(field) && typeof next === 'string')
      return `${here} is a list. For each of its items, write ${formatPath([here + EVERY, ...outline.slice(depth + 1)])}.`;
    if (typeof next === 'number' && (!isKeyedList(field) || typeof outline.at(depth + 2) === 'number'))
      return noField;
  }
  return whyNoItem(resource, path);
}

function whyNoItem(resource: Resource, path: string): string | undefined {
  const isKeyed = stepsOf(asFirstItems(path)).some((step) => typeof step === 'object');
  const advice = `For every item, write ${forEveryItem(path)}.`;
  if (stepsOf(path).some((step) => typeof step === 'number')) {
    const byKey = !isKeyed && anchor(resource, parsePath(path));
    const single = byKey ? ` For that one, write ${byKey}.` : '';
    return `An item is matched by its key, and not by its place in the list. ${advice}${single}`;
  }
  if (!isKeyed) return undefined;
  if (isForEveryItem(path)) return `A path can name single items or every item, but not both. ${advice}`;
  return locate(resource, path)
    ? undefined
    : `The ${describeLink(linkOf(resource))} has no such item. ${advice}`;
}
