export const API_ROOT = 'https://www.googleapis.com/compute/v1/';

export type ScopeKind = 'global' | 'regions' | 'zones';

/** Where a resource lives. `scope` is `global`, `regions/NAME` or `zones/NAME`. */
export type Place = { project: string; scope: string; collection: string; name: string };

const LINK =
  /^(?:(?:https?:\/\/[^/]+)?\/?compute\/\w+\/|\/\/compute\.googleapis\.com\/|\/)?(?:projects\/([^/]+)\/)?(global|(?:regions|zones)\/[^/]+)\/([^/]+)\/([^/]+)$/;

/** Reads a full or partial link. One that starts at its scope belongs to `project`. */
export function parseLink(link: string, project?: string): Place | undefined {
  const match = LINK.exec(link);
  const owner = match?.[1] ?? project;
  return match && owner
    ? { project: owner, scope: match[2], collection: match[3], name: match[4] }
    : undefined;
}

/** The link from `projects/` on, which identifies a resource. */
export const keyOf = ({ project, scope, collection, name }: Place): string =>
  `projects/${project}/${scope}/${collection}/${name}`;

export function keyOfLink(link: string): string | undefined {
  const place = parseLink(link);
  return place && keyOf(place);
}

export const urlOf = (place: Place): string => API_ROOT + keyOf(place);

export const scopeKindOf = (scope: string): ScopeKind =>
  scope === 'global' ? 'global' : scope.startsWith('regions/') ? 'regions' : 'zones';

/** The `regions/NAME` that a scope lies in. The global scope is returned as it is. */
export const regionOf = (scope: string): string =>
  scope.startsWith('zones/') ? `regions/${scope.slice('zones/'.length, scope.lastIndexOf('-'))}` : scope;

export function scopeFields({ project, scope }: Pick<Place, 'project' | 'scope'>): Record<string, string> {
  if (scope === 'global') return {};
  return {
    [scopeKindOf(scope) === 'regions' ? 'region' : 'zone']: `${API_ROOT}projects/${project}/${scope}`,
  };
}
