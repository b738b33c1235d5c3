import { own } from './json';
import { scopeKindOf, type Place, type ScopeKind } from './links';

export type Collection = {
  /** `kind` without its `compute#` prefix. */
  kind: string;
  /** The methods of each scope besides `get` and `list`. A scope that is absent does not exist. */
  methods: Partial<Record<ScopeKind, string[]>>;
  /** Names of the list replies, where they are not the kind followed by List or AggregatedList. */
  listKind?: string;
  aggregatedKind?: string | false;
  /** How `update` and `patch` answer a body with no fingerprint. Absent where there is none. */
  fingerprint?: 'required' | 'conditionNotMet' | 'optional';
  /** Labels are set by `setLabels` alone, under their own fingerprint. */
  labelled?: true;
  linkWithId?: true;
  /** Fields that a body cannot set: the server's value stays. */
  outputOnly?: string[];
  immutable?: string[];
};

const FIXED = ['insert', 'delete'];
const PATCHED = [...FIXED, 'patch'];
const EDITED = [...PATCHED, 'update'];
const IAM = 'testIamPermissions';
const SIGNED_URLS = ['addSignedUrlKey', 'deleteSignedUrlKey'];
const ENDPOINTS = [...FIXED, 'attachNetworkEndpoints', 'detachNetworkEndpoints', 'listNetworkEndpoints'];
const POLICY_RULES = [...PATCHED, 'setLabels', 'addRule', 'getRule', 'patchRule', 'removeRule'];
const SERVICE = [...EDITED, IAM, 'getHealth', 'setSecurityPolicy'];
const GROUP = [IAM, 'listInstances', 'setNamedPorts'];
const TLS = ['setSslCertificates', 'setCertificateMap', 'setSslPolicy'];

const globalAndRegional = (methods: string[]): Collection['methods'] => ({
  global: methods,
  regions: methods,
});

const COLLECTIONS: Record<string, Collection> = {
  addresses: {
    kind: 'address',
    methods: globalAndRegional([...FIXED, IAM, 'setLabels']),
    labelled: true,
    outputOnly: ['status', 'users'],
  },
  forwardingRules: {
    kind: 'forwardingRule',
    methods: globalAndRegional([...PATCHED, 'setLabels', 'setTarget']),
    fingerprint: 'optional',
    labelled: true,
    linkWithId: true,
    outputOnly: ['serviceName', 'baseForwardingRule', 'pscConnectionId', 'pscConnectionStatus'],
    immutable: [
      ...[
        'IPAddress',
        'IPProtocol',
        'ipVersion',
        'portRange',
        'ports',
        'allPorts',
        'target',
        'backendService',
      ],
      ...['network', 'subnetwork', 'description', 'serviceLabel', 'isMirroringCollector', 'metadataFilters'],
    ],
  },
  targetHttpProxies: {
    kind: 'targetHttpProxy',
    methods: { global: [...PATCHED, 'setUrlMap'], regions: [...FIXED, 'setUrlMap'] },
    fingerprint: 'conditionNotMet',
    immutable: ['description', 'proxyBind'],
  },
  targetHttpsProxies: {
    kind: 'targetHttpsProxy',
    methods: {
      global: [...PATCHED, ...TLS, 'setUrlMap', 'setQuicOverride'],
      regions: [...PATCHED, 'setUrlMap', 'setSslCertificates'],
    },
    fingerprint: 'conditionNotMet',
    immutable: ['description', 'proxyBind'],
  },
  targetTcpProxies: {
    kind: 'targetTcpProxy',
    methods: { global: [...FIXED, IAM, 'setBackendService', 'setProxyHeader'], regions: FIXED },
  },
  targetSslProxies: {
    kind: 'targetSslProxy',
    methods: { global: [...FIXED, ...TLS, IAM, 'setBackendService', 'setProxyHeader'] },
    aggregatedKind: false,
  },
  targetGrpcProxies: {
    kind: 'targetGrpcProxy',
    methods: { global: PATCHED },
    aggregatedKind: false,
    fingerprint: 'conditionNotMet',
    linkWithId: true,
    immutable: ['urlMap', 'validateForProxyless'],
  },
  targetPools: {
    kind: 'targetPool',
    methods: {
      regions: [
        ...[...FIXED, IAM, 'getHealth', 'setBackup', 'setSecurityPolicy'],
        ...['addInstance', 'removeInstance', 'addHealthCheck', 'removeHealthCheck'],
      ],
    },
    outputOnly: ['securityPolicy'],
  },
  urlMaps: {
    kind: 'urlMap',
    methods: { global: [...EDITED, IAM, 'validate', 'invalidateCache'], regions: [...EDITED, 'validate'] },
    aggregatedKind: 'urlMapsAggregatedList',
    fingerprint: 'required',
    outputOnly: ['status'],
  },
  backendServices: {
    kind: 'backendService',
    methods: { global: [...SERVICE, ...SIGNED_URLS, 'setEdgeSecurityPolicy'], regions: SERVICE },
    fingerprint: 'required',
    outputOnly: ['usedBy', 'securityPolicy', 'edgeSecurityPolicy'],
    immutable: ['network'],
  },
  backendBuckets: {
    kind: 'backendBucket',
    methods: {
      global: [...EDITED, ...SIGNED_URLS, IAM, 'setEdgeSecurityPolicy'],
      regions: [...PATCHED, IAM],
    },
    outputOnly: ['usedBy', 'edgeSecurityPolicy'],
  },
  healthChecks: {
    kind: 'healthCheck',
    methods: globalAndRegional([...EDITED, IAM]),
    aggregatedKind: 'healthChecksAggregatedList',
    immutable: ['type'],
  },
  httpHealthChecks: { kind: 'httpHealthCheck', methods: { global: [...EDITED, IAM] }, aggregatedKind: false },
  httpsHealthChecks: {
    kind: 'httpsHealthCheck',
    methods: { global: [...EDITED, IAM] },
    aggregatedKind: false,
  },
  sslCertificates: {
    kind: 'sslCertificate',
    methods: globalAndRegional(FIXED),
    outputOnly: ['expireTime', 'subjectAlternativeNames'],
  },
  sslPolicies: {
    kind: 'sslPolicy',
    methods: globalAndRegional([...PATCHED, 'listAvailableFeatures']),
    listKind: 'sslPoliciesList',
    aggregatedKind: 'sslPoliciesAggregatedList',
    fingerprint: 'required',
    outputOnly: ['enabledFeatures', 'warnings'],
    immutable: ['description'],
  },
  networkEndpointGroups: {
    kind: 'networkEndpointGroup',
    methods: { ...globalAndRegional(ENDPOINTS), zones: [...ENDPOINTS, IAM] },
    outputOnly: ['size'],
  },
  instanceGroups: {
    kind: 'instanceGroup',
    methods: { regions: GROUP, zones: [...FIXED, ...GROUP, 'addInstances', 'removeInstances'] },
    fingerprint: 'optional',
    outputOnly: ['size'],
  },
  instanceGroupManagers: { kind: 'instanceGroupManager', methods: { regions: FIXED, zones: FIXED } },
  securityPolicies: {
    kind: 'securityPolicy',
    methods: globalAndRegional(POLICY_RULES),
    aggregatedKind: 'securityPoliciesAggregatedList',
    fingerprint: 'conditionNotMet',
    labelled: true,
    linkWithId: true,
    immutable: ['type'],
  },
  networks: {
    kind: 'network',
    methods: { global: PATCHED },
    aggregatedKind: false,
    linkWithId: true,
    outputOnly: ['subnetworks'],
  },
  subnetworks: {
    kind: 'subnetwork',
    methods: { regions: [...PATCHED, IAM, 'setPrivateIpGoogleAccess'] },
    fingerprint: 'conditionNotMet',
    outputOnly: ['gatewayAddress', 'state'],
    immutable: ['network', 'ipCidrRange'],
  },
  firewalls: {
    kind: 'firewall',
    methods: { global: [...EDITED, IAM] },
    aggregatedKind: false,
    immutable: ['network'],
  },
  serviceAttachments: {
    kind: 'serviceAttachment',
    methods: { regions: [...PATCHED, IAM] },
    fingerprint: 'conditionNotMet',
  },
};

export const collectionNamed = (name: string): Collection | undefined => own(COLLECTIONS, name);

/** The collection of a place that the router has already accepted. */
export const collectionAt = (place: Pick<Place, 'collection'>): Collection => COLLECTIONS[place.collection];

export function hasMethod(place: Pick<Place, 'collection' | 'scope'>, method: string): boolean {
  const collection = collectionNamed(place.collection);
  if (method === 'aggregatedList') return collection !== undefined && collection.aggregatedKind !== false;
  const methods = collection?.methods[scopeKindOf(place.scope)];
  return methods !== undefined && (method === 'get' || method === 'list' || methods.includes(method));
}
