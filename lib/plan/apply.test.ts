import { expect, test } from 'vitest';
import { documentOf } from '@/lib/model/document';
import { testEmulator } from '@/test/emulator';
import { edit, find, group, link, NETWORK, resource, shop } from '@/test/plan-fixtures';
import { expectSettled, NO_ISSUING, planRunner } from '@/test/plan-runner';
import { ESTATE } from '@/test/random-documents';

const REGION = 'regions/europe-west2';
const SERVICE = link('backendServices/shop');
const withService = (fields) => edit(shop(), { 'backendServices/shop': fields });

async function start() {
  const emulator = await testEmulator({ resources: [...ESTATE, group('shop')], ...NO_ISSUING });
  return { emulator, ...planRunner(emulator) };
}

/** Applies each document in turn, and checks each time that live is as desired and nothing is left to plan. */
async function applyEach(...documents) {
  const runner = await start();
  for (const document of documents) {
    await runner.apply(document);
    await expectSettled(runner);
  }
  return runner;
}

test('classic becomes global external and goes back, on one address', async () => {
  const runner = await applyEach(shop('EXTERNAL'));
  const addressNow = () => runner.state.applied.find(({ IPAddress }) => IPAddress).IPAddress;
  const address = addressNow();
  for (const scheme of ['EXTERNAL_MANAGED', 'EXTERNAL']) {
    await runner.apply(shop(scheme));
    await expectSettled(runner);
    expect(addressNow()).toBe(address);
  }
});

test('what is switched on can be switched off again', async () => {
  const { state } = await applyEach(
    withService({
      iap: { enabled: true, oauth2ClientId: 'id', oauth2ClientSecret: 'one' },
      logConfig: { enable: true, sampleRate: 0 },
    }),
    withService({
      iap: { enabled: true, oauth2ClientId: 'id', oauth2ClientSecret: 'two' },
      securityPolicy: link('securityPolicies/waf'),
    }),
    withService({ enableCDN: true, connectionDraining: { drainingTimeoutSec: 30 } }),
    withService({ enableCDN: true, cdnPolicy: { cacheMode: 'FORCE_CACHE_ALL' } }),
    withService({ enableCDN: true, cdnPolicy: { cacheMode: 'USE_ORIGIN_HEADERS' } }),
    withService({
      localityLbPolicy: 'RING_HASH',
      consistentHash: { minimumRingSize: 64 },
      outlierDetection: {},
    }),
    withService({ localityLbPolicy: 'ROUND_ROBIN' }),
    shop(),
  );
  expect(find(state.applied, 'backendServices/shop').iap?.enabled).toBeFalsy();
});

test('a proxy takes and gives up a policy, a keep-alive and QUIC', async () => {
  const settings = {
    sslPolicy: link('sslPolicies/tls'),
    quicOverride: 'DISABLE',
    httpKeepAliveTimeoutSec: 90,
  };
  const secured = (policy) =>
    edit(shop(), { 'targetHttpsProxies/shop': settings }, resource('sslPolicies/tls', policy));
  const { state } = await applyEach(
    shop(),
    secured({ profile: 'CUSTOM', customFeatures: ['TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256'] }),
    secured({ profile: 'MODERN', minTlsVersion: 'TLS_1_2' }),
    secured({}),
    shop(),
  );
  expect(find(state.surroundings, 'sslPolicies/tls')).toBeUndefined();
});

test('an edit leaves a hand edit alone, and a revert puts it back', async () => {
  const runner = await applyEach(shop());
  const applied = runner.state.applied;
  await runner.emulator.patch(SERVICE, { sessionAffinity: 'CLIENT_IP', logConfig: { enable: true } });
  const { untouchedDrift } = await runner.apply(withService({ timeoutSec: 60 }));
  expect(await runner.gateway.get(SERVICE)).toMatchObject({ sessionAffinity: 'CLIENT_IP', timeoutSec: 60 });
  await runner.apply(runner.state.desired, { applied, revert: untouchedDrift });
  await expectSettled(runner);
});

test('signed URL keys are added, rotated and removed', async () => {
  const withKeys = (...keys) => ({
    ...withService({ enableCDN: true }),
    signedUrlKeys: {
      [SERVICE]: keys.map(([keyName, letter]) => ({ keyName, keyValue: `${letter.repeat(21)}A==` })),
    },
  });
  const { gateway } = await applyEach(
    withKeys(['a', 'x']),
    withKeys(['a', 'y'], ['b', 'x']),
    withKeys(['b', 'x'], ['c', 'x'], ['d', 'x']),
  );
  expect((await gateway.get(SERVICE)).cdnPolicy.signedUrlKeyNames).toEqual(['b', 'c', 'd']);
});

test('the endpoints of a group follow the document', async () => {
  const hybrid = resource(
    'networkEndpointGroups/hybrid',
    { networkEndpointType: 'NON_GCP_PRIVATE_IP_PORT', network: NETWORK.selfLink },
    'zones/europe-west2-a',
  );
  const withEndpoint = (ipAddress) => ({
    ...documentOf([hybrid]),
    endpoints: { [hybrid.selfLink]: [{ ipAddress, port: 80 }] },
  });
  const { gateway } = await applyEach(withEndpoint('192.168.0.1'), withEndpoint('192.168.0.2'));
  expect(await gateway.listEndpoints(hybrid.selfLink)).toMatchObject([{ ipAddress: '192.168.0.2' }]);
});

test('a target pool changes its instances, health check and backup in place', async () => {
  const pool = (name, fields) => resource(`targetPools/${name}`, fields, REGION);
  const pools = (name, backup) =>
    documentOf([
      resource(`httpHealthChecks/${name}`),
      pool('main', {
        healthChecks: [link(`httpHealthChecks/${name}`)],
        instances: [link(`instances/${name}`, 'zones/europe-west2-a')],
        ...(backup && { backupPool: pool('spare').selfLink, failoverRatio: 0.5 }),
      }),
      ...(backup ? [pool('spare')] : []),
    ]);
  const { state } = await applyEach(pools('one', false), pools('two', true), pools('one', false));
  expect(find(state.applied, 'targetPools/main').instances).toHaveLength(1);
});
