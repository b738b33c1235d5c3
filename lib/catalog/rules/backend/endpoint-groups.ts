import { asString } from '@/lib/model/json';
import { toLink } from '@/lib/model/link';
import { collectionOf, identityOf, linkOf } from '@/lib/model/resource';
import { listed } from '../../values';
import type { Level } from '../../condition';
import { error, type Findings } from '../finding';
import { perEstate, type Rule, type Subject } from '../subject';

const MAX_PROJECTS = 10;

/** The most endpoints that each type of group holds. */
const ENDPOINT_LIMITS = new Map<string, Partial<Record<Level, number>>>([
  ['GCE_VM_IP_PORT', { zonal: 10_000 }],
  ['GCE_VM_IP', { zonal: 10_000 }],
  ['NON_GCP_PRIVATE_IP_PORT', { zonal: 10_000 }],
  ['SERVERLESS', { regional: 1 }],
  ['PRIVATE_SERVICE_CONNECT', { regional: 1 }],
  ['INTERNET_FQDN_PORT', { global: 1, regional: 256 }],
  ['INTERNET_IP_PORT', { global: 1, regional: 256 }],
]);

const endpointCounts = perEstate(
  ({ document }) =>
    new Map(Object.entries(document.endpoints ?? {}).map(([link, list]) => [toLink(link), list.length])),
);

function* endpointsAreFewEnough({ resource, level, estate }: Subject): Findings {
  const type = asString(resource.networkEndpointType) ?? '';
  const limit = ENDPOINT_LIMITS.get(type)?.[level] ?? Infinity;
  const count = endpointCounts(estate).get(linkOf(resource)) ?? 0;
  if (count > limit)
    yield error(
      'endpoint-count',
      [],
      `The group has ${count} endpoints, and a ${level} ${type} group holds ${limit} at most.`,
      'Remove some endpoints.',
    );
}

function* oneServerlessProduct({ resource }: Subject): Findings {
  const given = ['cloudRun', 'cloudFunction', 'appEngine'].filter((product) => resource[product]);
  if (given.length > 1)
    yield error(
      'one-serverless-target',
      [given[1]],
      `${listed(given, 'and')} cannot be set together.`,
      'Keep one of them.',
    );
  if (resource.networkEndpointType === 'SERVERLESS' && given.length === 0 && !resource.serverlessDeployment)
    yield error(
      'one-serverless-target',
      ['cloudRun'],
      'A serverless group must say what it leads to.',
      'Name a Cloud Run service, a function or an App Engine app.',
    );
}

export function* fewEnoughProjectsUseIt({ resource, graph }: Subject): Findings {
  const maps = graph.usersOf(linkOf(resource)).filter((user) => collectionOf(user) === 'urlMaps');
  const projects = new Set(maps.map((urlMap) => identityOf(urlMap).project));
  if (projects.size > MAX_PROJECTS)
    yield error(
      'service-project-limit',
      [],
      `URL maps of ${projects.size} projects use this service, and the limit is ${MAX_PROJECTS}.`,
      'Give some of them a service of their own.',
    );
}

export const ENDPOINT_GROUP_RULES: Rule[] = [endpointsAreFewEnough, oneServerlessProduct];
