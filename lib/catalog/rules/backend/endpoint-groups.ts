import { asString, isObject, type JsonObject } from '@/lib/model/json';
import { parseLink, toLink } from '@/lib/model/link';
import { collectionOf, identityOf, linkOf, type Resource } from '@/lib/model/resource';
import type { Level } from '../../levels';
import { FORMATS } from '../../syntax';
import { error, exclusive, type Findings } from '../finding';
import { parseIp } from '../frontend/addressing';
import { describeScope } from '../links/scope';
import { perRun, type Rule, type Subject } from '../subject';
import { isGiven, repeats } from '../values';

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

/** Endpoints are no part of a group's body. The document keeps them under this key. */
const PATH = ['endpoints'];

const endpointsByGroup = perRun(
  ({ document }) =>
    new Map(Object.entries(document.endpoints ?? {}).map(([link, list]) => [toLink(link), list])),
);

const hostOf = ({ fqdn, ipAddress, ipv6Address, instance }: JsonObject): string =>
  asString(fqdn ?? ipAddress ?? ipv6Address ?? instance) ?? '';

/** Words that follow the endpoint's name, and the fix. */
function faultOf(endpoint: JsonObject, type: string, group: Resource): [string, string] | undefined {
  const { fqdn, ipAddress, ipv6Address, instance, port } = endpoint;
  const ips = [ipAddress, ipv6Address].filter(isGiven);
  if (type === 'INTERNET_FQDN_PORT') {
    if (typeof fqdn !== 'string' || !FORMATS.domain.test(fqdn) || fqdn.includes('*'))
      return ['is not a host name', 'Write one such as origin.example.com, with no scheme or path.'];
  } else if (type.startsWith('GCE_VM_IP') && !instance) return ['names no VM', 'Give its instance.'];
  else if (!ips.every((ip) => parseIp(ip) && !String(ip).includes('/')) || (ips.length === 0 && !instance))
    return ['is not an IP address', 'Write one such as 203.0.113.7.'];
  if (isGiven(port) && !FORMATS.port.test(asString(port) ?? JSON.stringify(port)))
    return ['has a port outside 1 to 65535', 'Correct the port.'];
  // An internet endpoint with no port gets that of the service's protocol.
  if (!isGiven(port) && !group.defaultPort && type.endsWith('IP_PORT') && !type.startsWith('INTERNET'))
    return ['has no port', 'Give it a port, or give the group a default port.'];
  return undefined;
}

export function* endpointsAreSound({ resource, level, inputs }: Subject): Findings {
  const type = asString(resource.networkEndpointType) || 'GCE_VM_IP_PORT';
  const endpoints = endpointsByGroup(inputs).get(linkOf(resource)) ?? [];
  const limit = ENDPOINT_LIMITS.get(type)?.[level] ?? Infinity;
  if (endpoints.length > limit)
    yield error(
      'endpoint-count',
      PATH,
      `The group has ${endpoints.length} endpoints, and a ${level} ${type} group holds ${limit} at most.`,
      'Remove some endpoints.',
    );
  for (const endpoint of endpoints) {
    const [fault, fix] = faultOf(endpoint, type, resource) ?? [];
    if (fault && fix)
      yield error('endpoint-form', PATH, `The endpoint “${hostOf(endpoint).slice(0, 80)}” ${fault}.`, fix);
  }
  const addressOf = (endpoint: JsonObject): string =>
    JSON.stringify([
      hostOf(endpoint).toLowerCase(),
      endpoint.instance,
      endpoint.port ?? resource.defaultPort,
    ]);
  for (const endpoint of repeats(endpoints, addressOf))
    yield error(
      'endpoint-once',
      PATH,
      `The endpoint “${hostOf(endpoint)}” is listed twice.`,
      'List it once.',
    );
}

const MAX_PROJECTS = 10;

function* oneServerlessProduct({ resource }: Subject): Findings {
  const given = ['cloudRun', 'cloudFunction', 'appEngine'].filter((product) => resource[product]);
  if (given.length > 1) yield exclusive('one-serverless-target', [], given.toReversed());
  if (resource.networkEndpointType === 'SERVERLESS' && given.length === 0 && !resource.serverlessDeployment)
    yield error(
      'one-serverless-target',
      ['cloudRun'],
      'A serverless endpoint group needs a target.',
      'Name a Cloud Run service, a function or an App Engine app.',
    );
}

function* serverlessTargetIsNamed({ resource }: Subject): Findings {
  for (const [product, key] of [
    ['cloudRun', 'service'],
    ['cloudFunction', 'function'],
  ]) {
    const target = resource[product];
    if (isObject(target) && !target[key] && !target.urlMask)
      yield error(
        'serverless-target-named',
        [product, key],
        `The group names no ${key} and has no URL mask.`,
        `Name the ${key}, or give a URL mask.`,
      ).against([product, 'urlMask']);
  }
}

function* attachmentIsInTheRegion({ resource }: Subject): Findings {
  const { scope } = identityOf(resource);
  const attachment = parseLink(asString(resource.pscTargetService) ?? '');
  if (attachment && attachment.scope !== scope)
    yield error(
      'same-region',
      ['pscTargetService'],
      `This group is ${describeScope(scope)}, and service attachment ${attachment.name} is ${describeScope(attachment.scope)}.`,
      'Put the group in the region of the attachment.',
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

export const ENDPOINT_GROUP_RULES: Rule[] = [
  endpointsAreSound,
  oneServerlessProduct,
  serverlessTargetIsNamed,
  attachmentIsInTheRegion,
];
