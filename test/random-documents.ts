import fc from 'fast-check';
import { BLUEPRINTS, buildBlueprint } from '@/lib/catalog/blueprints/blueprints';
import { documentOf, moveResources } from '@/lib/model/document';
import { TYPES } from '@/lib/model/load-balancer-types';
import { collectionOf, linkOf } from '@/lib/model/resource';
import { group, link, NETWORK, PROJECT, resource } from './plan-fixtures';

const REGION = 'regions/europe-west2';
const subnet = (name, ipCidrRange, fields = {}) =>
  resource(`subnetworks/${name}`, { network: NETWORK.selfLink, ipCidrRange, ...fields }, REGION);
const ownCertificate = (scope) =>
  resource('sslCertificates/own', { type: 'SELF_MANAGED', certificate: 'pem' }, scope);

/** What the random documents refer to. Each family has its own groups, since balancing modes don't mix. */
export const ESTATE = [
  NETWORK,
  subnet('apps', '10.1.0.0/24', { purpose: 'PRIVATE' }),
  subnet('regional-proxies', '10.2.0.0/23', { purpose: 'REGIONAL_MANAGED_PROXY', role: 'ACTIVE' }),
  subnet('global-proxies', '10.3.0.0/23', { purpose: 'GLOBAL_MANAGED_PROXY', role: 'ACTIVE' }),
  ...['application', 'proxy', 'passthrough', 'mesh'].flatMap((family) => [
    group(`${family}-0`),
    group(`${family}-1`),
  ]),
  resource(
    'networkEndpointGroups/run',
    { networkEndpointType: 'SERVERLESS', cloudRun: { service: 'shop' } },
    REGION,
  ),
  resource('securityPolicies/waf', { type: 'CLOUD_ARMOR' }),
  ownCertificate(REGION),
];

/** Edits that keep a document valid, each for one collection. */
const VARIATIONS = [
  ['forwardingRules', () => ({ description: 'Front door' })],
  ['forwardingRules', () => ({ labels: { team: 'web' } })],
  ['addresses', () => ({ description: 'Public' })],
  ['addresses', () => ({ labels: { team: 'web' } })],
  ['targetHttpProxies', () => ({ description: 'Plain' })],
  ['targetHttpsProxies', () => ({ description: 'Secure' })],
  [
    'targetHttpsProxies',
    (type) =>
      TYPES[type].scheme.startsWith('EXTERNAL') &&
      TYPES[type].scope === 'global' && { quicOverride: 'ENABLE' },
  ],
  ['targetTcpProxies', () => ({ proxyHeader: 'PROXY_V1' })],
  ['targetSslProxies', () => ({ proxyHeader: 'PROXY_V1' })],
  ['urlMaps', () => ({ description: 'Routes' })],
  ['backendServices', () => ({ description: 'Servers' })],
  ['backendServices', (type) => type !== 'SM' && { logConfig: { enable: true, sampleRate: 0.5 } }],
  ['backendServices', (type) => ['GA', 'CA'].includes(type) && { enableCDN: true }],
  [
    'backendServices',
    (type) => ['GA', 'CA', 'GP', 'CP'].includes(type) && { securityPolicy: link('securityPolicies/waf') },
  ],
  ['backendBuckets', () => ({ enableCdn: true, cdnPolicy: { cacheMode: 'USE_ORIGIN_HEADERS' } })],
  ['healthChecks', () => ({ checkIntervalSec: 20 })],
  [
    'healthChecks',
    () => ({
      type: 'SSL',
      sslHealthCheck: { port: 443 },
      httpHealthCheck: undefined,
      tcpHealthCheck: undefined,
    }),
  ],
  ['targetPools', () => ({ sessionAffinity: 'CLIENT_IP' })],
  ['targetPools', () => ({ healthChecks: undefined })],
];

const STARTS = BLUEPRINTS.flatMap((blueprint) =>
  blueprint.types.map((type) => ({ id: blueprint.id, backend: blueprint.backend, type })),
);

const variety = fc.record({
  groups: fc.subarray([0, 1], { minLength: 1 }),
  domains: fc.subarray(['shop.example.com', 'www.example.com'], { minLength: 1 }),
  port: fc.constantFrom(443, 5222),
  variations: fc.subarray(
    VARIATIONS.map((_, index) => index),
    { maxLength: 8 },
  ),
  renamed: fc.subarray(['addresses', 'forwardingRules', 'urlMaps', 'backendServices', 'healthChecks'], {
    maxLength: 2,
  }),
});

export function documentFrom({ id, backend, type }, { groups, domains, port, variations, renamed }) {
  const machines = groups.map((index) => group(`${TYPES[type].family}-${index}`).selfLink);
  const { resources } = buildBlueprint(id, {
    type,
    project: PROJECT,
    name: 'shop',
    region: 'europe-west2',
    network: NETWORK.selfLink,
    subnetwork: link('subnetworks/apps', REGION),
    domains,
    port,
    bucket: 'shop-files',
    certificate:
      id !== 'https-own-certificate'
        ? undefined
        : type === 'XA'
          ? `//certificatemanager.googleapis.com/projects/${PROJECT}/locations/global/certificates/own`
          : ownCertificate(REGION).selfLink,
    backends: { serverless: [link('networkEndpointGroups/run', REGION)], pool: [] }[backend] ?? machines,
    surroundings: ESTATE,
  });
  const varied = resources.map((one) =>
    variations
      .map((index) => VARIATIONS[index])
      .filter(([collection]) => collection === collectionOf(one))
      .reduce((result, [, fieldsFor]) => ({ ...result, ...fieldsFor(type) }), one),
  );
  const moves = varied
    .filter((one) => renamed.includes(collectionOf(one)))
    .map((one) => [linkOf(one), `${linkOf(one)}-b`]);
  return JSON.parse(JSON.stringify(moveResources(documentOf(varied), new Map(moves))));
}

/** Two recipes for `documentFrom`: mostly one blueprint twice, often a sibling type, now and then any other. */
export const recipePairs = fc.constantFrom(...STARTS).chain((first) => {
  const siblings = STARTS.filter(({ type }) => TYPES[type].family === TYPES[first.type].family);
  const second = fc.oneof(
    { weight: 3, arbitrary: fc.constant(first) },
    { weight: 2, arbitrary: fc.constantFrom(...siblings) },
    { weight: 1, arbitrary: fc.constantFrom(...STARTS) },
  );
  return fc.tuple(fc.tuple(fc.constant(first), variety), fc.tuple(second, variety));
});
