import { documentOf, type LoadBalancerDocument, type SetAsideValue } from '@/lib/model/document';
import { asString, type Json } from '@/lib/model/json';
import { toLink, type Link } from '@/lib/model/link';
import { DocumentError, quote } from './document-error';
import { checkPlainData } from './limits';
import { A_LINK, readResources } from './read-resources';
import { Part } from './shape';

const DOCUMENT_KEYS = ['version', 'name', 'resources', 'context', 'endpoints', 'signedUrlKeys', 'setAside'];

/** Checks the shape and the limits of an untrusted value. Whether it is a valid load balancer comes later. */
export function readDocument(value: unknown): LoadBalancerDocument {
  checkPlainData([value]);
  return joinDocuments([value as Json]);
}

/** One document from the top-level values of a file, which have passed `checkPlainData`. */
export function joinDocuments(values: Json[]): LoadBalancerDocument {
  const tops = values.map((value, index) => new Part(value, [index])).filter((top) => top.isSet);
  if (tops.length === 0)
    throw new DocumentError('This is empty. For no resources at all, write "resources: []".');
  const documents = tops.filter(isDocument);
  documents.forEach(checkHeading);
  const given = (key: string): Part[] => documents.map((top) => top.at(key)).filter((part) => part.isSet);
  const read = <Value>(key: string, reader: (parts: Part[]) => Value): Value | undefined =>
    given(key).length > 0 ? reader(given(key)) : undefined;

  const names = new Set(given('name').map((part) => part.text()));
  const resources = readResources(tops.flatMap(resourcesIn));
  const context = read('context', (parts) => readResources(parts.flatMap((part) => part.items())));
  const endpoints = read('endpoints', (parts) => readByLink(parts, (item) => item.object()));
  const signedUrlKeys = read('signedUrlKeys', (parts) => readByLink(parts, readSignedUrlKey));
  const setAside = read('setAside', (parts) => parts.flatMap((part) => part.items()).map(readSetAside));
  return {
    // Several load balancers in one file are a set of resources, which has no name.
    ...documentOf(resources, names.size === 1 ? [...names][0] : undefined),
    ...(context && { context }),
    ...(endpoints && { endpoints }),
    ...(signedUrlKeys && { signedUrlKeys }),
    ...(setAside && { setAside }),
  };
}

function isDocument(top: Part): boolean {
  if (Array.isArray(top.value)) return false;
  const body = top.object('a document with "resources", a list of resources, or one resource');
  return 'resources' in body || !['kind', 'selfLink', 'items'].some((key) => key in body);
}

function checkHeading(document: Part): void {
  const version = document.at('version');
  if (version.isSet && version.value !== 1 && version.value !== '1')
    version.refuse(
      Number(version.value) > 1
        ? `is ${Number(version.value)}, and this Plumbline reads version 1. Upgrade Plumbline to read it.`
        : 'must be 1, or left out.',
    );
  document.allowOnly(DOCUMENT_KEYS);
}

function resourcesIn(top: Part): Part[] {
  if (Array.isArray(top.value)) return top.items();
  if (isDocument(top)) return top.at('resources').items('a list of resources');
  const items = top.at('items');
  const isListReply = items.isSet || asString(top.object().kind)?.endsWith('List');
  if (!isListReply) return [top];
  if (!items.isSet) return [];
  return Array.isArray(items.value) ? items.items() : aggregatedItems(items);
}

/** An aggregated list has, for each scope, a list named after its collection, or a warning. */
const aggregatedItems = (items: Part): Part[] =>
  Object.keys(items.object('a list of resources')).flatMap((scope) =>
    Object.keys(items.at(scope).object())
      .filter((key) => key !== 'warning')
      .flatMap((key) => items.at(scope).at(key).items()),
  );

function readByLink<Item>(parts: Part[], readItem: (item: Part) => Item): Record<Link, Item[]> {
  const byLink = new Map<Link, Item[]>();
  for (const part of parts)
    for (const key of Object.keys(part.object('a mapping from links to lists'))) {
      const link = toLink(key) ?? part.refuse(`has the key ${quote(key)}, which must be ${A_LINK}.`);
      if (byLink.has(link)) part.refuse(`gives ${link} a second time. Join the two lists.`);
      byLink.set(link, part.at(key).items().map(readItem));
    }
  return Object.fromEntries(byLink);
}

function readSignedUrlKey(part: Part): { keyName: string; keyValue?: string } {
  part.allowOnly(['keyName', 'keyValue']);
  const keyValue = part.at('keyValue');
  return { keyName: part.at('keyName').text(), ...(keyValue.isSet && { keyValue: keyValue.text() }) };
}

function readSetAside(part: Part): SetAsideValue {
  part.allowOnly(['resource', 'path', 'value', 'reason']);
  const { value } = part.at('value');
  return {
    resource: toLink(part.at('resource').text(A_LINK)) ?? part.at('resource').refuse(`must be ${A_LINK}.`),
    path: part.at('path').text(),
    value: value === undefined ? part.refuse('has no value.') : value,
    reason: part.at('reason').text(),
  };
}
