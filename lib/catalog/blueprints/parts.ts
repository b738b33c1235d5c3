import { graphOf, withResource, type LoadBalancerDocument } from '@/lib/model/document';
import type { ResourceGraph } from '@/lib/model/graph';
import { asObjects, asString, type JsonObject } from '@/lib/model/json';
import { toLink, toUrl, type Link, type Scope } from '@/lib/model/link';
import { TYPES, type TypeCode } from '@/lib/model/load-balancer-types';
import { linkOf, type Resource } from '@/lib/model/resource';
import { chainScope, freeLink, newResource, type Site } from './site';

/** A document with one more resource, and that resource's link. */
export interface Added {
  document: LoadBalancerDocument;
  link: Link;
}

export const add = (document: LoadBalancerDocument, resource: Resource): Added => ({
  document: withResource(document, resource),
  link: linkOf(resource),
});

const UNPROBED = ['SERVERLESS', 'INTERNET_FQDN_PORT', 'INTERNET_IP_PORT', 'PRIVATE_SERVICE_CONNECT'];

/** Whether the load balancer probes a group and balances by its capacity. */
const isProbed = (group: string, graph: ResourceGraph): boolean =>
  !UNPROBED.includes(String(graph.get(group)?.networkEndpointType));

/** The API takes a group only as a full URL. */
export function groupUrl(group: string): string {
  const link = toLink(group);
  return link ? toUrl(link) : group;
}

/** An entry of a service's `backends`, with a balancing mode that the type takes for that kind of group. */
export function backendFor(type: TypeCode, group: string, graph: ResourceGraph): JsonObject {
  const entry = { group: groupUrl(group) };
  const { family } = TYPES[type];
  if (!isProbed(group, graph)) return entry;
  if (family === 'passthrough') return { ...entry, balancingMode: 'CONNECTION' };
  if (group.includes('/instanceGroups/')) return { ...entry, balancingMode: 'UTILIZATION' };
  return family === 'proxy'
    ? { ...entry, balancingMode: 'CONNECTION', maxConnectionsPerEndpoint: 1000 }
    : { ...entry, balancingMode: 'RATE', maxRatePerEndpoint: 100 };
}

export function addHealthCheck(document: LoadBalancerDocument, site: Site): Added {
  if (site.type === 'TP')
    return add(
      document,
      newResource(freeLink(document, site, 'httpHealthChecks', '', 'global'), { port: 80 }),
    );
  const link = freeLink(document, site, 'healthChecks');
  const serving = { portSpecification: 'USE_SERVING_PORT' };
  const { family } = TYPES[site.type];
  if (family === 'application' || family === 'mesh')
    return add(document, newResource(link, { type: 'HTTP', httpHealthCheck: serving }));
  const tcpHealthCheck = family === 'proxy' ? serving : { portSpecification: 'USE_FIXED_PORT', port: 80 };
  return add(document, newResource(link, { type: 'TCP', tcpHealthCheck }));
}

/** Adds a backend service over these groups, with a health check of its own if they need one. */
export function addService(
  document: LoadBalancerDocument,
  site: Site,
  { groups = [], protocol, serverless }: { groups?: string[]; protocol?: string; serverless?: boolean } = {},
): Added {
  const graph = graphOf(document, site.surroundings);
  const { family, scheme } = TYPES[site.type];
  const probed = serverless ? [] : groups.filter((group) => isProbed(group, graph));
  const check = probed.length > 0 ? addHealthCheck(document, site) : undefined;
  const [instanceGroup] = probed.filter((group) => group.includes('/instanceGroups/'));
  const entryFor = (group: string): JsonObject =>
    serverless ? { group: groupUrl(group) } : backendFor(site.type, group, graph);
  const service = newResource(freeLink(document, site, 'backendServices'), {
    loadBalancingScheme: scheme,
    protocol: protocol ?? (family === 'proxy' || family === 'passthrough' ? 'TCP' : 'HTTP'),
    portName:
      instanceGroup && family !== 'passthrough' ? firstNamedPort(graph.get(instanceGroup)) : undefined,
    healthChecks: check && [check.link],
    backends: groups.length > 0 ? groups.map(entryFor) : undefined,
  });
  return add(check?.document ?? document, service);
}

function firstNamedPort(group: Resource | undefined): string {
  const names = asObjects(group?.namedPorts).flatMap((port) => asString(port.name) ?? []);
  return names.includes('http') ? 'http' : (names[0] ?? 'http');
}

export function addTargetPool(document: LoadBalancerDocument, site: Site, instances: string[] = []): Added {
  const check = addHealthCheck(document, site);
  const pool = newResource(freeLink(document, site, 'targetPools'), {
    healthChecks: [check.link],
    instances: instances.length > 0 ? instances : undefined,
  });
  return add(check.document, pool);
}

export function addBucket(document: LoadBalancerDocument, site: Site, bucketName?: string): Added {
  const statesScheme = site.type !== 'GA' && site.type !== 'CA';
  const bucket = newResource(freeLink(document, site, 'backendBuckets', 'static'), {
    bucketName,
    loadBalancingScheme: statesScheme ? TYPES[site.type].scheme : undefined,
  });
  return add(document, bucket);
}

export const takesManagedCertificates = (type: TypeCode): boolean => ['GA', 'CA', 'GP', 'CP'].includes(type);

/** Google-managed where there are domains; otherwise self-managed, for the person to paste in. */
export function addCertificate(document: LoadBalancerDocument, site: Site, domains?: string[]): Added {
  const body = domains ? { type: 'MANAGED', managed: { domains } } : { type: 'SELF_MANAGED' };
  return add(document, newResource(freeLink(document, site, 'sslCertificates'), body));
}

export function addSslPolicy(document: LoadBalancerDocument, site: Site): Added {
  const link = freeLink(document, site, 'sslPolicies');
  return add(document, newResource(link, { profile: 'MODERN', minTlsVersion: 'TLS_1_2' }));
}

/** `location` is a zone or a region, for the kinds that don't stand where the service does. */
export function addEndpointGroup(
  document: LoadBalancerDocument,
  site: Site,
  networkEndpointType: string,
  location?: string,
): Added {
  const scope = endpointGroupScope(site, networkEndpointType, location);
  const inNetwork = scope !== 'global' && networkEndpointType !== 'SERVERLESS';
  const group = newResource(freeLink(document, site, 'networkEndpointGroups', '', scope), {
    networkEndpointType,
    network: inNetwork ? site.network : undefined,
  });
  return add(document, group);
}

export function locationKindOf(networkEndpointType: string): 'zone' | 'region' | undefined {
  if (networkEndpointType.startsWith('INTERNET_')) return undefined;
  return UNPROBED.includes(networkEndpointType) ? 'region' : 'zone';
}

function endpointGroupScope(site: Site, networkEndpointType: string, location?: string): Scope {
  const kind = locationKindOf(networkEndpointType);
  if (!kind) return chainScope(site);
  if (!location) throw new Error(`This kind of network endpoint group needs a ${kind}.`);
  return `${kind}s/${location}`;
}
