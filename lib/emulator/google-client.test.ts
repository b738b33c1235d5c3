import { BackendServicesClient } from '@google-cloud/compute/build/src/v1/backend_services_client.js';
import { GlobalOperationsClient } from '@google-cloud/compute/build/src/v1/global_operations_client.js';
import { TargetHttpProxiesClient } from '@google-cloud/compute/build/src/v1/target_http_proxies_client.js';
import { PassThroughClient } from 'google-auth-library';
import { expect, test } from 'vitest';
import { emulatorWithSite, MAP, PROXY, REGION, SERVICE } from '@/test/emulator-estate';

const project = 'demo';
const connect = (Client, { port }) =>
  new Client({ apiEndpoint: '127.0.0.1', port, protocol: 'http', authClient: new PassThroughClient() });

test("Google's client inserts, waits, updates, pages and reads errors", async () => {
  const api = await emulatorWithSite();
  await api.insert(`${REGION}/backendServices/regional`, { loadBalancingScheme: 'INTERNAL' });
  api.setTiming({ operationTimeMs: 20 });
  const [services, operations] = [BackendServicesClient, GlobalOperationsClient].map((each) =>
    connect(each, api),
  );
  const finish = async ([{ latestResponse }]) =>
    (await operations.wait({ project, operation: latestResponse.name }))[0];

  const inserted = await finish(await services.insert({ project, backendServiceResource: { name: 'api' } }));
  expect(inserted.status).toBe('DONE');
  const [service] = await services.get({ project, backendService: 'api' });
  const update = () =>
    services.update({
      project,
      backendService: 'api',
      backendServiceResource: { ...service, timeoutSec: 9 },
    });
  await finish(await update());
  await expect(update()).rejects.toMatchObject({ code: 412 });

  const [listed] = await services.list({ project, maxResults: 1 });
  expect(listed).toMatchObject([{ name: 'api', timeoutSec: 9, id: inserted.targetId }, { name: 'web' }]);
  const scopes = [];
  for await (const [scope, { backendServices }] of services.aggregatedListAsync(
    { project },
    { autoPaginate: false },
  )) {
    if (backendServices.length) scopes.push(scope);
  }
  expect(scopes).toEqual(['global', 'regions/europe-west1']);
  await expect(services.delete({ project, backendService: 'web' })).rejects.toThrow(
    'resourceInUseByAnotherResource',
  );
});

test("Google's client finds a method whose path has no scope", async () => {
  const api = await emulatorWithSite();
  const { selfLink: urlMap } = await api.insert(`${MAP}-2`, { defaultService: SERVICE });
  await connect(TargetHttpProxiesClient, api).setUrlMap({
    project,
    targetHttpProxy: 'web',
    urlMapReferenceResource: { urlMap },
  });
  expect((await api.get(PROXY)).urlMap).toBe(urlMap);
});
