import { describe, expect, test } from 'vitest';
import {
  CHECK,
  emulatorWithSite,
  HTTP_CHECK,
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

const SECURE = `${P}/global/targetHttpsProxies/web`;
const OTHER_SERVICE = `${SERVICE}-2`;

const MANAGED = { loadBalancingScheme: 'EXTERNAL_MANAGED' };
const ON_RUN = { ...MANAGED, backends: [{ group: SERVERLESS }] };

describe('an insert is refused with', () => {
  test.for([
    [
      'outlierDetection.enforcingSuccessRate',
      OTHER_SERVICE,
      { ...ON_RUN, outlierDetection: { enforcingSuccessRate: 50 } },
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

test('a rule keeps the kind of its target', async () => {
  const api = await emulatorWithSite();
  await api.insert(SECURE, { urlMap: MAP });
  await expect(api.write('POST', `${RULE}/setTarget`, { target: SECURE })).rejects.toThrow('same type');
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

test('rules share an address on different ports only', async () => {
  const api = await emulatorWithSite();
  await api.insert(`${P}/global/addresses/web`);
  const insertRule = (name, portRange) =>
    api.insert(`${RULE}-${name}`, { ...MANAGED, target: PROXY, IPAddress: 'web', portRange });
  await insertRule('a', '80');
  await insertRule('b', '8080');
  await expect(insertRule('c', '80-80')).rejects.toThrow('would result in a conflict');
});
