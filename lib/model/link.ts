/** A resource's path from `projects/` on, such as `projects/p/global/urlMaps/shop`. */
export type Link = string;

/** `global`, `regions/us-central1` or `zones/us-central1-a`. */
export type Scope = string;

export interface LinkParts {
  project: string;
  scope: Scope;
  collection: string;
  name: string;
}

const LINK =
  /^(?:(?:https?:\/\/[^/]+\/|\/)?compute\/[^/]+\/|\/\/compute\.googleapis\.com\/|\/)?(?:projects\/([^/]+)\/)?(global|regions\/[^/]+|zones\/[^/]+)\/([A-Za-z]+)\/([^/]+)$/;

/** Reads a Compute link on any host or API version. One that starts at its scope is in `ownProject`. */
export function parseLink(text: string, ownProject?: string): LinkParts | undefined {
  const match = LINK.exec(text);
  const project = match?.[1] ?? ownProject;
  return match && project ? { project, scope: match[2], collection: match[3], name: match[4] } : undefined;
}

export const formatLink = ({ project, scope, collection, name }: LinkParts): Link =>
  `projects/${project}/${scope}/${collection}/${name}`;

export function toLink(text: string, ownProject?: string): Link | undefined {
  const parts = parseLink(text, ownProject);
  return parts && formatLink(parts);
}

/** The parts of a link that is known to be one. */
export function partsOf(link: Link): LinkParts {
  const parts = parseLink(link);
  if (!parts) throw new Error(`"${link}" is not a link to a Compute resource.`);
  return parts;
}

export const toUrl = (link: Link): string => `https://www.googleapis.com/compute/v1/${link}`;

export const lastSegment = (text: string): string => text.slice(text.lastIndexOf('/') + 1);

/** The region that a scope lies in; a global scope has none. */
export function regionOf(scope: Scope): string | undefined {
  if (scope === 'global') return undefined;
  const name = lastSegment(scope);
  return scope.startsWith('zones/') ? name.slice(0, name.lastIndexOf('-')) : name;
}
