import { COLLECTIONS, isCollection } from '@/lib/model/collections';
import { sameJson } from '@/lib/model/json';
import { parseLink, type Link } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import { DocumentError, quote } from './document-error';
import { MAX_RESOURCES, TOO_MANY } from './limits';
import type { Part } from './shape';

export const A_LINK = 'a link such as projects/my-project/global/backendServices/shop';

/** Lists that overlap may repeat a resource, but not with two different bodies. */
export function readResources(parts: Part[]): Resource[] {
  if (parts.length > MAX_RESOURCES) throw new DocumentError(TOO_MANY);
  const byLink = new Map<Link, Resource>();
  for (const part of parts) {
    const resource = readResource(part);
    const link = linkOf(resource);
    if (byLink.has(link) && !sameJson(byLink.get(link), resource))
      part.refuse(`gives ${link} a second time, with other values. Keep one of the two.`);
    byLink.set(link, resource);
  }
  return [...byLink.values()];
}

function readResource(part: Part): Resource {
  const body = part.object('a resource: a mapping with a selfLink');
  const selfLink = part.at('selfLink').text(A_LINK);
  const { collection } =
    parseLink(selfLink) ?? part.at('selfLink').refuse(`must be ${A_LINK}, not ${quote(selfLink)}.`);
  const expected = isCollection(collection) ? COLLECTIONS[collection].kind : undefined;
  const given = part.at('kind');
  if (!given.isSet) {
    if (expected) return { ...body, kind: expected, selfLink };
    part.refuse(
      `has no kind, and ${quote(collection)} in its selfLink is not a collection that Plumbline knows.`,
    );
  }
  const kind = given.text();
  if (expected && kind !== expected)
    given.refuse(
      `is ${quote(kind)}, but the selfLink is that of a ${expected}. Correct one, or leave kind out.`,
    );
  return body as Resource;
}
