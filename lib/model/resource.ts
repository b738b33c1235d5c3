import { nounOf } from './collections';
import type { JsonObject } from './json';
import { formatLink, partsOf, type Link, type LinkParts } from './link';

/** A resource in Compute v1 REST JSON. Fields that Plumbline doesn't know travel with it. */
export type Resource = JsonObject & { kind: string; selfLink: string };

const identities = new WeakMap<Resource, { selfLink: string; parts: LinkParts; link: Link }>();

// Every rule asks, for every resource of a project, on every keystroke.
function identify(resource: Resource): { parts: LinkParts; link: Link } {
  const known = identities.get(resource);
  if (known && known.selfLink === resource.selfLink) return known;
  const parts = partsOf(resource.selfLink);
  const identity = { selfLink: resource.selfLink, parts, link: formatLink(parts) };
  identities.set(resource, identity);
  return identity;
}

export const identityOf = (resource: Resource): Readonly<LinkParts> => identify(resource).parts;

export const linkOf = (resource: Resource): Link => identify(resource).link;

export const collectionOf = (resource: Resource): string => identityOf(resource).collection;

export const nameOf = (resource: Resource): string => identityOf(resource).name;

/** "backend service shop" */
export function describeLink(link: Link): string {
  const { collection, name } = partsOf(link);
  return `${nounOf(collection)} ${name}`;
}
