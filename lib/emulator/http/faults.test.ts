import { expect, test } from 'vitest';
import { testEmulator } from '@/test/emulator';
import { CHECK, HTTP_CHECK, P, REGION, ZONE } from '@/test/emulator-estate';

const CHECKS = `${P}/global/healthChecks`;
const INSERT = ['POST', CHECKS, { name: 'web', ...HTTP_CHECK }];

test.for([
  [{ kind: 'error', status: 502, reason: 'badGateway' }, '502 badGateway'],
  [{ kind: 'rate-limit' }, '403 rateLimitExceeded'],
  [{ kind: 'api-disabled' }, '403 accessNotConfigured'],
  [{ kind: 'missing-permission' }, "403 forbidden: Required 'compute.healthChecks.create' permission"],
  [{ kind: 'failed-operation', message: 'Out of quota' }, 'Out of quota'],
])('%j stops a write once', async ([fault, message]) => {
  const api = await testEmulator();
  api.injectFault({ ...fault, count: 1 });
  await expect(api.write(...INSERT)).rejects.toThrow(message);
  expect((await api.call('GET', CHECK)).status).toBe(404);
  await api.write(...INSERT);
});

test('a fault matches by method and path, after some calls and for some calls', async () => {
  const api = await testEmulator();
  api.injectFault({ kind: 'error', status: 500, method: 'list', path: 'healthChecks', skip: 1, count: 2 });
  const statuses = [];
  for (const path of [CHECKS, CHECK, `${P}/global/urlMaps`, CHECKS, CHECKS, CHECKS]) {
    statuses.push((await api.call('GET', path)).status);
  }
  expect(statuses).toEqual([200, 404, 200, 500, 500, 200]);
});

test('a lost reply comes after the write took effect', async () => {
  const api = await testEmulator();
  api.injectFault({ kind: 'lost-reply' });
  await expect(api.call(...INSERT)).rejects.toThrow('fetch failed');
  expect((await api.get(CHECK)).name).toBe('web');
});

test('a hung call is never answered and writes nothing', async () => {
  const api = await testEmulator();
  api.injectFault({ kind: 'hang', method: 'POST' });
  const hung = api.call(...INSERT).catch((error) => error.message);
  await expect.poll(() => api.stats().writes).toBe(1);
  expect((await api.call('GET', CHECK)).status).toBe(404);
  await api.close();
  expect(await hung).toBe('fetch failed');
});

test('an unreachable region fails a list, or is named in a partial one', async () => {
  const api = await testEmulator({
    resources: [{ selfLink: CHECK }, { selfLink: `${REGION}/healthChecks/a` }],
  });
  api.injectFault({ kind: 'unreachable', scope: 'regions/europe-west1' });
  for (const path of [`${P}/aggregated/healthChecks`, `${REGION}/healthChecks`, `${ZONE}/instanceGroups`]) {
    expect((await api.call('GET', path)).status).toBe(503);
  }
  const { items, unreachables } = await api.get(`${P}/aggregated/healthChecks?returnPartialSuccess=true`);
  expect(unreachables).toEqual(['regions/europe-west1']);
  expect([items.global.healthChecks.length, items['regions/europe-west1'].warning.code]).toEqual([
    1,
    'UNREACHABLE',
  ]);
});

test('a broken page is one after the first', async () => {
  const api = await testEmulator({ resources: [{ selfLink: CHECK }, { selfLink: `${CHECK}-2` }] });
  api.injectFault({ kind: 'broken-page' });
  const { nextPageToken } = await api.get(`${CHECKS}?maxResults=1`);
  expect((await api.call('GET', `${CHECKS}?pageToken=${nextPageToken}`)).status).toBe(503);
});

test('a named permission is missing only where it is needed', async () => {
  const api = await testEmulator();
  const permissions = ['compute.regionHealthChecks.list', 'compute.healthChecks.list'];
  api.injectFault({ kind: 'missing-permission', permission: permissions[0] });
  expect((await api.call('GET', `${REGION}/healthChecks`)).status).toBe(403);
  expect((await api.call('GET', CHECKS)).status).toBe(200);
  expect((await api.call('POST', `${CHECK}/testIamPermissions`, { permissions })).body).toEqual({
    permissions: [permissions[1]],
  });
});

test('faults are set and cleared over HTTP, and a bad one is explained', async () => {
  const api = await testEmulator();
  const control = (method, fault?) =>
    fetch(`${api.url}/_emulator/faults`, { method, body: JSON.stringify(fault) });
  expect((await (await control('POST', { kind: 'error' })).json()).error.message).toMatch(/^status: /);
  await control('POST', { kind: 'rate-limit' });
  expect((await api.call('GET', CHECKS)).status).toBe(403);
  await control('DELETE');
  expect((await api.call('GET', CHECKS)).status).toBe(200);
});
