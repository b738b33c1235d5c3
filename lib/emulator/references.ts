import { collectionNamed } from './collections';
import { own, rewriteFields, visitFields, type Body, type Json } from './json';
import { parseLink, type Place } from './links';

const BACKENDS = ['backendServices', 'backendBuckets'];
const NETWORK = { network: ['networks'] };
const SUBNETWORK = { ...NETWORK, subnetwork: ['subnetworks'] };
const URL_MAP = { urlMap: ['urlMaps'] };
const SERVICE = { service: ['backendServices'] };
const TLS = { sslCertificates: ['sslCertificates'], sslPolicy: ['sslPolicies'] };
const POLICY = { securityPolicy: ['securityPolicies'] };
const EDGE_POLICY = { edgeSecurityPolicy: ['securityPolicies'] };

/** For each collection, its reference fields (list indexes left out) and the collections they may name. */
const REFERENCE_FIELDS: Record<string, Record<string, string[]>> = {
  addresses: SUBNETWORK,
  forwardingRules: {
    ...SUBNETWORK,
    backendService: ['backendServices'],
    target: [
      ...[
        'targetHttpProxies',
        'targetHttpsProxies',
        'targetTcpProxies',
        'targetSslProxies',
        'targetGrpcProxies',
      ],
      ...['targetPools', 'targetInstances', 'targetVpnGateways', 'serviceAttachments'],
    ],
  },
  targetHttpProxies: URL_MAP,
  targetHttpsProxies: { ...URL_MAP, ...TLS },
  targetGrpcProxies: URL_MAP,
  targetTcpProxies: SERVICE,
  targetSslProxies: { ...SERVICE, ...TLS },
  targetPools: {
    ...POLICY,
    healthChecks: ['httpHealthChecks'],
    backupPool: ['targetPools'],
    instances: ['instances'],
  },
  backendServices: {
    ...NETWORK,
    ...POLICY,
    ...EDGE_POLICY,
    healthChecks: ['healthChecks', 'httpHealthChecks', 'httpsHealthChecks'],
    'backends.group': ['instanceGroups', 'networkEndpointGroups'],
    'haPolicy.leader.backendGroup': ['networkEndpointGroups'],
  },
  backendBuckets: EDGE_POLICY,
  networkEndpointGroups: SUBNETWORK,
  instanceGroups: SUBNETWORK,
  subnetworks: NETWORK,
  firewalls: NETWORK,
  instanceGroupManagers: { 'autoHealingPolicies.healthCheck': ['healthChecks', 'httpHealthChecks'] },
  serviceAttachments: { targetService: ['forwardingRules'], natSubnets: ['subnetworks'] },
};

/** A URL map names its backends by these fields at any depth. */
const URL_MAP_FIELDS: Record<string, string[]> = {
  service: BACKENDS,
  defaultService: BACKENDS,
  backendService: BACKENDS,
  errorService: ['backendBuckets'],
};

export type Reference = {
  field: string;
  path: string;
  value: Json;
  /** Undefined where the value is no Compute link. */
  target: Place | undefined;
  accepts: string[];
};

function acceptedAt(collection: string, field: string, path: string): string[] | undefined {
  if (collection === 'urlMaps') return own(URL_MAP_FIELDS, field);
  // A loaded resource of another kind, such as a health check service, can hold a health check.
  if (!collectionNamed(collection)) return field === 'healthCheck' ? ['healthChecks'] : undefined;
  return own(REFERENCE_FIELDS[collection] ?? {}, path.replace(/\[\d+]/g, ''));
}

const targetOf = (value: Json, from: Place): Place | undefined =>
  typeof value === 'string' ? parseLink(value, from.project) : undefined;

export function referencesOf(place: Place, body: Body): Reference[] {
  const found: Reference[] = [];
  visitFields(body, (held, field, path) => {
    const accepts = acceptedAt(place.collection, field, path);
    if (!accepts) return;
    const add = (value: Json, at: string): number =>
      found.push({ field, path: at, value, target: targetOf(value, place), accepts });
    if (Array.isArray(held)) held.forEach((value, index) => add(value, `${path}[${index}]`));
    else add(held, path);
  });
  return found;
}

export function rewriteReferences(
  place: Place,
  body: Body,
  rewrite: (target: Place) => string | undefined,
): Body {
  const rewriteOne = (value: Json): Json => {
    const target = targetOf(value, place);
    return (target && rewrite(target)) ?? value;
  };
  return rewriteFields(body, (value, field, path) => {
    if (!acceptedAt(place.collection, field, path)) return value;
    if (value === '') return undefined;
    // The service that a map's test expects comes back as it was sent.
    if (path.startsWith('tests[')) return value;
    return Array.isArray(value) ? value.map(rewriteOne) : rewriteOne(value);
  });
}
