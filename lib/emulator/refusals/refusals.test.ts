import { describe, expect, test } from 'vitest';
import { testEmulator } from '@/test/emulator';
import {
  CHECK,
  emulatorWithSite,
  GROUP,
  HTTP_CHECK,
  MANAGED_CERTIFICATE,
  MAP,
  NETWORK,
  P,
  PROXY,
  REGION,
  RULE,
  SERVERLESS,
  SERVICE,
  SUBNET,
} from '@/test/emulator-estate';

const CERTIFICATE = `${P}/global/sslCertificates/web`;
const SECURE = `${P}/global/targetHttpsProxies/web`;
const REGIONAL_SERVICE = `${REGION}/backendServices/web`;
const REGIONAL_RULE = `${REGION}/forwardingRules/web`;
const OTHER_SERVICE = `${SERVICE}-2`;

const onGroup = (backend, fields = {}) => ({
  healthChecks: [CHECK],
  backends: [{ group: GROUP, ...backend }],
  ...fields,
});
const INTERNAL = { loadBalancingScheme: 'INTERNAL' };
const MANAGED = { loadBalancingScheme: 'EXTERNAL_MANAGED' };
const ON_RUN = { ...MANAGED, backends: [{ group: SERVERLESS }] };

describe('an insert is refused with', () => {
  test.for([
    [
      "'resource.backends[0].balancingMode': 'UTILIZATION'. Balancing mode must be CONNECTION for an INTERNAL backend service.",
      REGIONAL_SERVICE,
      onGroup({ balancingMode: 'UTILIZATION' }, INTERNAL),
    ],
    [
      "'1.00'. Capacity scaler must not be set for an INTERNAL backend service.",
      REGIONAL_SERVICE,
      onGroup({ balancingMode: 'CONNECTION', capacityScaler: 1 }, INTERNAL),
    ],
    [
      'Either maxConnections or maxConnectionsPerInstance should be set',
      OTHER_SERVICE,
      onGroup({ balancingMode: 'CONNECTION' }, { protocol: 'TCP' }),
    ],
    [
      'RATE mode; None of the backends have a valid capacity',
      OTHER_SERVICE,
      onGroup({ balancingMode: 'RATE', maxRate: 0 }),
    ],
    ['incompatible balancing_mode', OTHER_SERVICE, onGroup({ balancingMode: 'RATE', maxRate: 10 })],
    [
      "'resource.timeoutSec': '120'. Timeout sec is not supported",
      OTHER_SERVICE,
      { ...ON_RUN, timeoutSec: 120 },
    ],
    ['Outlier detection is not supported.', OTHER_SERVICE, { outlierDetection: { consecutiveErrors: 5 } }],
    [
      'outlierDetection.enforcingSuccessRate',
      OTHER_SERVICE,
      { ...ON_RUN, outlierDetection: { enforcingSuccessRate: 50 } },
    ],
    [
      'must be enabled to toggle logging options',
      OTHER_SERVICE,
      { logConfig: { enable: false, optionalMode: 'INCLUDE_ALL_OPTIONAL' } },
    ],
    [
      'Network tier other than PREMIUM',
      `${RULE}-2`,
      { ...MANAGED, target: PROXY, portRange: '80', networkTier: 'STANDARD' },
    ],
    ['Network tier other than PREMIUM', `${P}/global/addresses/a`, { networkTier: 'STANDARD' }],
    [
      'does not match INTERNAL_SELF_MANAGED',
      `${RULE}-2`,
      { loadBalancingScheme: 'INTERNAL_SELF_MANAGED', target: PROXY, portRange: '80' },
    ],
    ['404 notFound', `${MAP}-2`, { defaultService: `${SERVICE}-missing` }],
    ['The URL is malformed', `${MAP}-2`, { defaultService: 'web' }],
    ['Unexpected resource collection', `${PROXY}-2`, { urlMap: SERVICE }],
    ['same scope', `${REGION}/urlMaps/web`, { defaultService: SERVICE }],
    ["'resource.backends': 'x'. Must be a list", OTHER_SERVICE, { backends: 'x' }],
    ['409 alreadyExists', CHECK, HTTP_CHECK],
    ["'resource.name': 'Web'", `${P}/global/healthChecks/Web`, HTTP_CHECK],
    ['conflicts with existing subnetwork', `${SUBNET}-2`, { network: NETWORK, ipCidrRange: '10.0.0.0/8' }],
  ])('%s', async ([message, link, body]) => {
    const api = await emulatorWithSite();
    await expect(api.insert(link, body)).rejects.toThrow(message);
  });
});

test.for([
  [RULE, { portRange: '8080' }],
  [RULE, { IPAddress: '192.0.2.9' }],
  [SERVICE, { loadBalancingScheme: 'INTERNAL_MANAGED' }],
  [SERVICE, { loadBalancingScheme: 'EXTERNAL' }],
  [PROXY, { description: 'new' }],
  [CHECK, { type: 'TCP', httpHealthCheck: null, tcpHealthCheck: {} }],
])('%s cannot change to %j', async ([link, fields]) => {
  const api = await emulatorWithSite();
  await expect(api.patch(link, fields)).rejects.toThrow(
    new RegExp(`resource.${Object.keys(fields)[0]}'.*cannot be changed`),
  );
});

test('a classic load balancer migrates in stages, services first', async () => {
  const api = await emulatorWithSite('EXTERNAL');
  await expect(api.patch(RULE, MANAGED)).rejects.toThrow('does not match');
  await expect(api.patch(SERVICE, MANAGED)).rejects.toThrow('cannot be changed');
  await api.patch(SERVICE, { externalManagedMigrationState: 'PREPARE' });
  await api.patch(SERVICE, { externalManagedMigrationState: 'TEST_ALL_TRAFFIC' });
  await api.patch(SERVICE, MANAGED);
  expect(await api.patch(RULE, MANAGED)).toMatchObject(MANAGED);
});

test('a load balancer can be deleted only from the frontend inwards', async () => {
  const api = await emulatorWithSite();
  await expect(api.remove(MAP)).rejects.toThrow(
    `The url_map resource '${MAP}' is already being used by '${PROXY}'`,
  );
  const order = [RULE, PROXY, MAP, SERVICE, CHECK];
  for (const [index, link] of order.entries()) {
    for (const later of order.slice(index + 1))
      await expect(api.remove(later)).rejects.toThrow('resourceInUse');
    await api.remove(link);
  }
});

test('a health check is held by a loaded instance group manager', async () => {
  const manager = {
    selfLink: `${REGION}/instanceGroupManagers/web`,
    autoHealingPolicies: [{ healthCheck: CHECK }],
  };
  const api = await testEmulator({ resources: [{ selfLink: CHECK }, manager] });
  await expect(api.remove(CHECK)).rejects.toThrow(manager.selfLink);
});

test('a change of cache mode must clear the lifetimes that the server filled in', async () => {
  const api = await testEmulator();
  const bucket = `${P}/global/backendBuckets/files`;
  await api.insert(bucket, { bucketName: 'files', enableCdn: true });
  const change = (cdnPolicy) => api.patch(bucket, { cdnPolicy });
  await expect(change({ cacheMode: 'USE_ORIGIN_HEADERS' })).rejects.toThrow(
    "'3600'. default_ttl cannot be specified",
  );
  await expect(change({ cacheMode: 'FORCE_CACHE_ALL' })).rejects.toThrow(
    'max_ttl must be specified with CACHE_ALL_STATIC',
  );
  expect((await change({ cacheMode: 'FORCE_CACHE_ALL', maxTtl: null })).cdnPolicy).not.toHaveProperty(
    'maxTtl',
  );
});

test('a proxy keeps its certificates, and a mesh takes none', async () => {
  const api = await testEmulator();
  const mesh = { loadBalancingScheme: 'INTERNAL_SELF_MANAGED' };
  await api.insert(CERTIFICATE, MANAGED_CERTIFICATE);
  await api.insert(SERVICE, mesh);
  await api.insert(MAP, { defaultService: SERVICE });
  await api.insert(SECURE, { urlMap: MAP, sslCertificates: [CERTIFICATE] });
  await expect(api.remove(CERTIFICATE)).rejects.toThrow('The ssl_certificate resource');
  await expect(api.write('POST', `${P}/targetHttpsProxies/web/setSslCertificates`, {})).rejects.toThrow(
    'At least 1 SSL certificate',
  );
  await expect(api.insert(RULE, { ...mesh, target: SECURE, portRange: '443' })).rejects.toThrow(
    'when using Traffic Director',
  );
});

test('a rule keeps the kind of its target', async () => {
  const api = await emulatorWithSite();
  await api.insert(SECURE, { urlMap: MAP });
  await expect(api.write('POST', `${RULE}/setTarget`, { target: SECURE })).rejects.toThrow('same type');
});

test("a rule with no tier takes the project's, which an internal rule refuses", async () => {
  const api = await emulatorWithSite();
  await api.insert(REGIONAL_SERVICE, INTERNAL);
  api.setProject({ project: 'demo', defaultNetworkTier: 'STANDARD' });
  const rule = { ...INTERNAL, backendService: REGIONAL_SERVICE, subnetwork: SUBNET, ports: ['80'] };
  await expect(api.insert(REGIONAL_RULE, rule)).rejects.toThrow(
    "STANDARD network tier (the project's default network tier) is not supported: Network tier other than PREMIUM is not supported for loadBalancingScheme=INTERNAL.",
  );
  expect((await api.insert(REGIONAL_RULE, { ...rule, networkTier: 'PREMIUM' })).network).toContain(NETWORK);
});

test('a Standard tier rule needs its backends in its own region', async () => {
  const api = await emulatorWithSite('EXTERNAL');
  const rule = { target: PROXY, portRange: '80', networkTier: 'STANDARD' };
  await expect(api.insert(`${P}/regions/us-east1/forwardingRules/web`, rule)).rejects.toThrow(
    'must be in the same region',
  );
  await api.insert(REGIONAL_RULE, rule);
});

test("only a map that is not classic may name another project's service, or split traffic", async () => {
  const theirs = 'projects/other/global/backendServices/api';
  const split = {
    defaultService: null,
    defaultRouteAction: { weightedBackendServices: [{ backendService: SERVICE, weight: 1 }] },
  };
  const classic = await emulatorWithSite('EXTERNAL');
  await classic.insert(theirs);
  await expect(classic.insert(`${MAP}-2`, { defaultService: theirs })).rejects.toThrow(
    'Cross-project references',
  );
  await expect(classic.patch(MAP, split)).rejects.toThrow('not supported for scheme EXTERNAL');
  const managed = await emulatorWithSite();
  await managed.insert(theirs, MANAGED);
  await managed.patch(MAP, split);
  await managed.patch(MAP, { defaultService: theirs, defaultRouteAction: null });
});

test('a regional proxy needs an active proxy-only subnet', async () => {
  const api = await emulatorWithSite();
  const { selfLink: defaultService } = await api.insert(REGIONAL_SERVICE, MANAGED);
  const { selfLink: urlMap } = await api.insert(`${REGION}/urlMaps/web`, { defaultService });
  const { selfLink: target } = await api.insert(`${REGION}/targetHttpProxies/web`, { urlMap });
  const insertRule = () =>
    api.insert(REGIONAL_RULE, { ...MANAGED, target, network: NETWORK, portRange: '80' });
  await expect(insertRule()).rejects.toThrow('An active proxy-only subnetwork is required');
  await api.insert(`${SUBNET}-proxies`, {
    network: NETWORK,
    ipCidrRange: '10.2.0.0/23',
    purpose: 'REGIONAL_MANAGED_PROXY',
    role: 'ACTIVE',
  });
  await insertRule();
});

test('rules share an address on different ports only', async () => {
  const api = await emulatorWithSite();
  await api.insert(`${P}/global/addresses/web`);
  const insertRule = (name, portRange) =>
    api.insert(`${RULE}-${name}`, { ...MANAGED, target: PROXY, IPAddress: 'web', portRange });
  await insertRule('a', '80');
  await insertRule('b', '8080');
  await expect(insertRule('c', '80-80')).rejects.toThrow('would result in a conflict');
});
