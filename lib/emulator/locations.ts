import type { Body } from './json';
import { API_ROOT, regionOf } from './links';

/** Each region with the letters of its zones. */
const ZONE_LETTERS: Record<string, string> = {
  'africa-south1': 'abc',
  'asia-east1': 'abc',
  'asia-east2': 'abc',
  'asia-northeast1': 'abc',
  'asia-northeast3': 'abc',
  'asia-south1': 'abc',
  'asia-southeast1': 'abc',
  'australia-southeast1': 'abc',
  'europe-central2': 'abc',
  'europe-north1': 'abc',
  'europe-west1': 'bcd',
  'europe-west2': 'abc',
  'europe-west3': 'abc',
  'europe-west4': 'abc',
  'europe-west6': 'abc',
  'europe-west9': 'abc',
  'me-west1': 'abc',
  'northamerica-northeast1': 'abc',
  'southamerica-east1': 'abc',
  'us-central1': 'abcf',
  'us-east1': 'bcd',
  'us-east4': 'abc',
  'us-south1': 'abc',
  'us-west1': 'abc',
  'us-west2': 'abc',
  'us-west3': 'abc',
  'us-west4': 'abc',
};

export const SCOPES = {
  global: ['global'],
  regions: Object.keys(ZONE_LETTERS).map((region) => `regions/${region}`),
  zones: Object.entries(ZONE_LETTERS).flatMap(([region, letters]) =>
    [...letters].map((letter) => `zones/${region}-${letter}`),
  ),
};

/** The resource of a region or a zone. */
export function describeLocation(project: string, scope: string): Body {
  const url = (location: string): string => `${API_ROOT}projects/${project}/${location}`;
  const name = scope.split('/')[1];
  const common = { name, description: name, status: 'UP', selfLink: url(scope) };
  return scope.startsWith('zones/')
    ? { kind: 'compute#zone', ...common, region: url(regionOf(scope)) }
    : {
        kind: 'compute#region',
        ...common,
        zones: SCOPES.zones.filter((zone) => regionOf(zone) === scope).map(url),
      };
}
