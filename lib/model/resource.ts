import { nounOf } from './collections';
import type { JsonObject } from './json';
import { formatLink, partsOf, type Link, type LinkParts } from './link';

/** A resource in Compute v1 REST JSON. Fields that Plumbline doesn't know travel with it. */
export type Resource = JsonObject & { kind: string; selfLink: string };

export const identityOf = (resource: Resource): LinkParts => partsOf(resource.selfLink);

export const linkOf = (resource: Resource): Link => formatLink(identityOf(resource));

export const collectionOf = (resource: Resource): string => identityOf(resource).collection;

export const nameOf = (resource: Resource): string => identityOf(resource).name;

/** "backend service shop" */
export function describeLink(link: Link): string {
  const { collection, name } = partsOf(link);
  return `${nounOf(collection)} ${name}`;
}
