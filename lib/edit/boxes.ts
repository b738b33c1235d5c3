import { isRequired } from '@/lib/catalog/applicability';
import { fieldAt } from '@/lib/catalog/catalog';
import type { ValueType } from '@/lib/catalog/field';
import { graphOf } from '@/lib/catalog/graph/document-graph';
import { formatTyped, parseTyped, type Typed } from '@/lib/catalog/typed-values';
import { usageOf, type Usage } from '@/lib/catalog/usage';
import type { LoadBalancerDocument } from '@/lib/model/document';
import {
  asList,
  asObject,
  asObjects,
  asString,
  asStrings,
  sameJson,
  type Json,
  type JsonObject,
} from '@/lib/model/json';
import { partsOf, toLink, type Link } from '@/lib/model/link';
import { formatPath, parsePath, valueAt, type Path } from '@/lib/model/path';
import { collectionOf, identityOf, linkOf, type Resource } from '@/lib/model/resource';
import { parseSecretReference } from '@/lib/model/secret-reference';
import { domainsOf } from '@/lib/model/words';
import { applyEdits } from './apply-edits';
import { scopelessKey } from './change-type';
import { sharesOf, weightOf, withShare } from './destination';
import { formatEndpoints, parseEndpoints } from './endpoints';
import { addBackend, groupUrl } from './parts';
import { formatPorts, parsePorts, PORT_KEYS } from './ports';
import { siteOf } from './site';
import { needsRouteRule, notForPathRules, readPath, readPaths } from './typed-paths';

/** A place where a value is typed. It is plain data, so that text in it can be stored and read again. */
export interface Box {
  kind: keyof typeof KINDS;
  resource: Link;
  path: string;
  /** The key of a label, which may hold a dot. */
  key?: string;
}

export type Reading = LoadBalancerDocument | { error: string };

interface Place extends Pick<Box, 'key'> {
  document: LoadBalancerDocument;
  surroundings: Resource[];
  resource: Resource;
  path: Path;
}

interface BoxKind {
  /** The document's value, as text. */
  show: (place: Place) => string;
  /** The document with the value of that text. */
  read: (place: Place, text: string) => Reading;
}

const valueIn = ({ resource, path }: Place): ReturnType<typeof valueAt> => valueAt(resource, path);

function typeAt({ resource, path }: Place): ValueType {
  return fieldAt(collectionOf(resource), path)?.type ?? { kind: 'string' };
}

function write(place: Place, typed: Typed): Reading {
  if ('error' in typed) return typed;
  const { document, surroundings, resource } = place;
  const { value } = typed;
  const path =
    value === undefined
      ? pathToClear(usageOf(resource, graphOf(document, surroundings)), place.path)
      : place.path;
  return applyEdits(document, [{ resource: linkOf(resource), path: formatPath(path), value }]);
}

/** What to remove so that clearing a value leaves no empty object or list that nobody asked for. */
export function pathToClear(usage: Usage, path: Path): Path {
  const { resource } = usage;
  const parent = path.slice(0, -1);
  if (typeof parent.at(-1) !== 'string' || valueAt(resource, path) === undefined) return path;
  const field = fieldAt(collectionOf(resource), parent);
  const isLast = Object.keys(valueAt(resource, parent) ?? {}).length === 1;
  const isRedirect = /urlRedirect$/i.test(String(parent.at(-1)));
  const staysEmpty = isRedirect || (field?.type.kind === 'object' && isRequired(field, usage, parent));
  return isLast && !staysEmpty ? pathToClear(usage, parent) : path;
}

/** Commas part items too, except in headers and patterns, and in an item that is there already. */
function readLines(place: Place, text: string): Typed {
  const type = typeAt(place);
  const format = type.kind === 'list' && type.of.kind === 'string' ? type.of.format : undefined;
  const held = new Set(asStrings(valueIn(place)));
  const items: string[] = [];
  for (const line of text.split('\n').flatMap((one) => one.trim() || [])) {
    if (held.has(line) || format === 'header' || format === 'regex') items.push(line);
    else if (place.path.at(-1) === 'hosts') items.push(...domainsOf(line));
    else if (place.path.at(-1) !== 'paths') items.push(...line.split(',').flatMap((one) => one.trim() || []));
    else {
      const read = readPaths(line);
      if ('error' in read) return read;
      const starred = read.paths.find(needsRouteRule);
      if (starred) return { error: notForPathRules(starred) };
      items.push(...read.paths);
    }
  }
  return { value: items.length > 0 ? items : undefined };
}

/** In a route rule a * is a plain character, which is never what was meant. */
function readCondition({ path }: Place, text: string): Typed {
  const isPath = path.at(-3) === 'matchRules' && /^(prefix|fullPath)Match$/.test(String(path.at(-1)));
  if (!isPath || text.trim() === '') return { value: text };
  if (text.includes('*'))
    return { error: 'Leave out the *, and choose “starts with” to match everything under a path.' };
  if (/\s|,\//.test(text.trim())) return { error: 'Give one path. For another, add another match.' };
  const read = readPath(text.trim());
  return 'error' in read ? read : { value: read.path };
}

const splitAt = ({ resource, path }: Place): ReturnType<typeof asObjects> =>
  asObjects(valueAt(resource, path.slice(0, -2)));

const KINDS = {
  field: {
    show: (place) => formatTyped(typeAt(place), valueIn(place)),
    read: (place, text) => write(place, parseTyped(typeAt(place), text)),
  },
  lines: {
    show: (place) => asList(valueIn(place)).join('\n'),
    read: (place, text) => write(place, readLines(place, text)),
  },
  secret: {
    show: (place) => (parseSecretReference(valueIn(place)) ? '' : (asString(valueIn(place)) ?? '')),
    read: (place, text) => write(place, { value: text || undefined }),
  },
  link: {
    show: (place) => asString(valueIn(place)) ?? '',
    read: (place, text) =>
      write(place, {
        value: (place.path.at(-1) === 'group' ? groupUrl(text.trim()) : text.trim()) || undefined,
      }),
  },
  'new-backend': {
    show: () => '',
    read({ document, resource, surroundings }, text) {
      if (!text.trim()) return document;
      const { project } = identityOf(resource);
      const group = toLink(text.trim(), project);
      if (!group) return { error: 'Give a group’s link, such as projects/P/zones/Z/instanceGroups/NAME.' };
      return addBackend(document, siteOf(document, project, surroundings), linkOf(resource), group);
    },
  },
  condition: {
    show: (place) => asString(valueIn(place)) ?? '',
    read: (place, text) => write(place, readCondition(place, text)),
  },
  label: {
    show: (place) => String(asObject(valueIn(place))[String(place.key)] ?? ''),
    read: (place, text) =>
      write(place, { value: { ...asObject(valueIn(place)), [String(place.key)]: text } }),
  },
  'new-label': {
    show: () => '',
    read(place, text) {
      const [labels, key] = [asObject(valueIn(place)), text.trim()];
      if (Object.hasOwn(labels, key)) return { error: 'That key is already there.' };
      return key ? write(place, { value: { ...labels, [key]: '' } }) : place.document;
    },
  },
  ports: {
    show: ({ resource }) => formatPorts(resource),
    read({ document, resource }, text) {
      const parsed = parsePorts(siteOf(document, '').type, text);
      if ('error' in parsed) return parsed;
      const edits = PORT_KEYS.map((path) => ({
        resource: linkOf(resource),
        path,
        value: parsed.fields[path],
      }));
      return applyEdits(document, edits);
    },
  },
  share: {
    show: (place) => `${sharesOf(splitAt(place).map(weightOf))[Number(place.path.at(-2))]}%`,
    read(place, text) {
      const typed = parseTyped({ kind: 'float', unit: 'percent' }, text);
      if ('error' in typed) return typed;
      if (typed.value === undefined) return { error: 'Give a share such as 50%.' };
      const split = withShare(splitAt(place), Number(place.path.at(-2)), Number(typed.value));
      return 'error' in split ? split : write({ ...place, path: place.path.slice(0, -2) }, { value: split });
    },
  },
  'new-share': {
    show: () => '',
    read(place, text) {
      const share = { backendService: text.trim(), weight: 0 };
      return text.trim() ? write(place, { value: [...asList(valueIn(place)), share] }) : place.document;
    },
  },
  endpoints: {
    show: ({ document, resource }) => formatEndpoints(document.endpoints?.[linkOf(resource)] ?? []),
    read({ document, resource }, text) {
      const endpoints = parseEndpoints(text, String(resource.networkEndpointType ?? 'GCE_VM_IP_PORT'));
      return { ...document, endpoints: { ...document.endpoints, [linkOf(resource)]: endpoints } };
    },
  },
} satisfies Record<string, BoxKind>;

export const BOX_KINDS = Object.keys(KINDS) as Box['kind'][];

export const isSameBox = (a: Box, b: Box): boolean =>
  a.kind === b.kind && a.resource === b.resource && a.path === b.path && a.key === b.key;

function placeOf(document: LoadBalancerDocument, box: Box, surroundings: Resource[] = []): Place | undefined {
  const resource = document.resources.find((one) => linkOf(one) === box.resource);
  return resource && { document, surroundings, resource, path: parsePath(box.path), key: box.key };
}

/** What a box shows while it holds no unfinished text. */
export function settledText(document: LoadBalancerDocument, box: Box): string {
  const place = placeOf(document, box);
  return place ? KINDS[box.kind].show(place) : '';
}

/** The document with the value that the text means, or why it means none. */
export function readBox(
  document: LoadBalancerDocument,
  box: Box,
  text: string,
  surroundings: Resource[],
): Reading {
  const place = placeOf(document, box, surroundings);
  const kind = KINDS[box.kind];
  return !place || text === kind.show(place) ? document : kind.read(place, text);
}

/** Where an item stands after an edit to its list, or -1 if it was removed. One that was edited stays. */
function indexAfter(from: Json[], to: Json[], index: number): number {
  if (index >= from.length || sameJson(from[index], to[index])) return index;
  if (to.length < from.length) return to.findIndex((item) => sameJson(item, from[index]));
  const found = to.findIndex((item, at) => sameJson(item, from[index]) && !sameJson(item, from[at]));
  return found === -1 ? index : found;
}

const lastWordOf = (key: string): string => key.replace(/^.*(?=[A-Z])/, '');

/** A choice may move a value to a sister field: from prefixMatch to regexMatch, or httpHealthCheck to httpsHealthCheck. */
function keyAfter({ kind }: Box, from: JsonObject, to: JsonObject, key: string): string {
  // A new condition has no operator yet.
  if (key in to || !(key in from || kind === 'condition')) return key;
  const isSister = (other: string): boolean =>
    !(other in from) && lastWordOf(other) === lastWordOf(key) && other !== 'invertMatch';
  return Object.keys(to).find(isSister) ?? key;
}

/** Where a box stands after an edit. Nowhere if the edit removed its place, or gave it another value. */
export function followBox(
  box: Box,
  before: LoadBalancerDocument,
  after: LoadBalancerDocument,
): Box | undefined {
  const index = before.resources.findIndex((one) => linkOf(one) === box.resource);
  const was = before.resources.at(index);
  const renamed = before.resources.length === after.resources.length ? after.resources[index] : undefined;
  const is =
    after.resources.find((one) => linkOf(one) === box.resource) ??
    after.resources.find((one) => scopelessKey(linkOf(one)) === scopelessKey(box.resource)) ??
    renamed;
  if (!was || !is || collectionOf(is) !== partsOf(box.resource).collection) return undefined;
  const [old, path] = [parsePath(box.path), [] as (string | number)[]];
  for (const [depth, part] of old.entries()) {
    const [from, to] = [valueAt(was, old.slice(0, depth)), valueAt(is, path)];
    if (depth > 0 && from !== undefined && to === undefined) return undefined;
    const step =
      typeof part === 'number'
        ? indexAfter(asList(from), asList(to), part)
        : keyAfter(box, asObject(from), asObject(to), part);
    if (step === -1) return undefined;
    path.push(step);
  }
  const moved = { ...box, resource: linkOf(is), path: formatPath(path) };
  if (fieldAt(collectionOf(was), old)?.type.kind !== fieldAt(collectionOf(is), path)?.type.kind)
    return undefined;
  return settledText(after, moved) === settledText(before, box) ? moved : undefined;
}
