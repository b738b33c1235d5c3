import type { ResourceGraph } from '@/lib/catalog/graph/graph';
import { lastSegment, type Link } from '@/lib/model/link';
import { formatPath, valueAt, type Path } from '@/lib/model/path';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import type { Step } from './types';

/** The fields that protect traffic, for ordering steps and checking that they were set. `lib/journey` rates their loss. */
const PROTECTIONS: { path: Path; name: string }[] = [
  { path: ['securityPolicy'], name: 'Cloud Armor policy' },
  { path: ['edgeSecurityPolicy'], name: 'edge policy' },
  { path: ['iap', 'enabled'], name: 'Identity-Aware Proxy' },
  { path: ['sslPolicy'], name: 'SSL policy' },
  { path: ['serverTlsPolicy'], name: 'server TLS policy' },
];

export const protectionsLost = (before?: Resource, after?: Resource): typeof PROTECTIONS =>
  PROTECTIONS.filter(({ path }) => valueAt(before, path) && !valueAt(after, path));

/** All that some forwarding rule leads to. */
export const servedIn = (graph: ResourceGraph): Set<Link> =>
  new Set(
    graph.resources
      .filter((resource) => collectionOf(resource) === 'forwardingRules')
      .flatMap((rule) => graph.downstreamOf(rule).map(linkOf)),
  );

/** Google may answer with another host or with the project's number. */
const nameIn = (value: unknown): string => lastSegment(String(value));

/** The protections that a step sets and that `state` is without. With no state, all that it sets. */
export function protectionsMissing(
  { expected, result }: Step,
  state?: Resource,
): { name: string; field: string }[] {
  return PROTECTIONS.filter(({ path }) => {
    const wanted = valueAt(result, path);
    const isIn = (resource?: Resource): boolean => nameIn(valueAt(resource, path)) === nameIn(wanted);
    return wanted && !isIn(expected) && !isIn(state);
  }).map(({ name, path }) => ({ name, field: formatPath(path) }));
}
