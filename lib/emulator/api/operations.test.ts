import { expect, test } from 'vitest';
import { testEmulator } from '@/test/emulator';
import { CHECK, full, HTTP_CHECK, P, REGION, SERVICE, ZONE } from '@/test/emulator-estate';
import { newOperation, finishedOperation, OperationLog, OPERATIONS_KEPT } from '../state/operations';

const CHECKS = `${P}/global/healthChecks`;
const SERVICES = `${P}/global/backendServices`;
const NEVER = 3_600_000;
const reasonOf = ({ body }) => body.error?.errors[0].reason;

test('a write shows nothing and holds its resource while it runs', async () => {
  const api = await testEmulator({ operationTimeMs: NEVER });
  const { body } = await api.call(
    'POST',
    CHECKS,
    { name: 'web', ...HTTP_CHECK },
    { 'x-emulator-user': 'a@example.com' },
  );
  expect(await api.get(body.selfLink)).toMatchObject({
    status: 'RUNNING',
    targetLink: full(CHECK),
    user: 'a@example.com',
  });
  expect(reasonOf(await api.call('GET', CHECK))).toBe('notFound');
  expect(reasonOf(await api.call('POST', CHECKS, { name: 'web', ...HTTP_CHECK }))).toBe('alreadyExists');
  expect(reasonOf(await api.call('DELETE', CHECK))).toBe('resourceNotReady');
  expect(reasonOf(await api.call('POST', SERVICES, { name: 'web', healthChecks: [CHECK] }))).toBe(
    'resourceNotReady',
  );
});

test('what a running insert names cannot be deleted', async () => {
  const api = await testEmulator({ resources: [{ selfLink: CHECK }], operationTimeMs: NEVER });
  await api.call('POST', SERVICES, { name: 'web', healthChecks: [CHECK] });
  expect((await api.call('DELETE', CHECK)).body.error.message).toContain(
    `already being used by '${SERVICE}'`,
  );
});

test('wait returns when the operation is done', async () => {
  const api = await testEmulator({ operationTimeMs: 30 });
  const operation = await api.write('POST', CHECKS, { name: 'web', ...HTTP_CHECK });
  expect(operation).toMatchObject({ status: 'DONE', progress: 100, targetId: (await api.get(CHECK)).id });
});

test('a repeated request id gets the first operation and writes nothing', async () => {
  const api = await testEmulator();
  const id = crypto.randomUUID();
  const insert = (requestId) => ['POST', `${CHECKS}?requestId=${requestId}`, { name: 'web', ...HTTP_CHECK }];
  const first = await api.write(...insert(id));
  await api.remove(CHECK);
  expect(await api.write(...insert(id))).toMatchObject({ name: first.name, clientOperationId: id });
  expect((await api.call('GET', CHECK)).status).toBe(404);
  for (const bad of ['step-1', '00000000-0000-0000-0000-000000000000']) {
    expect((await api.call(...insert(bad))).status).toBe(400);
  }
});

test('operations live in the scope of their resource', async () => {
  const api = await testEmulator();
  await api.insert(CHECK, HTTP_CHECK);
  await api.insert(`${ZONE}/instanceGroups/a`);
  const { name } = await api.write('POST', `${REGION}/addresses`, { name: 'a' });
  expect((await api.call('POST', `${P}/global/operations/${name}/wait`)).status).toBe(404);
  expect((await api.get(`${REGION}/operations`)).items).toMatchObject([{ name, region: full(REGION) }]);
  const { items } = await api.get(`${P}/aggregated/operations`);
  expect(Object.keys(items).filter((scope) => items[scope].operations)).toEqual([
    'global',
    'regions/europe-west1',
    'zones/europe-west1-b',
  ]);
  await api.call('DELETE', `${REGION}/operations/${name}`);
  expect((await api.get(`${REGION}/operations`)).items).toBeUndefined();
});

test('the oldest finished operations are forgotten, and running ones never', () => {
  const log = new OperationLog();
  const place = { project: 'demo', scope: 'global', collection: 'urlMaps', name: 'web' };
  const start = (requestId) =>
    newOperation({ effect: { place }, type: 'delete', user: 'a', requestId }, 0, 0);
  log.put(start('running'));
  for (let index = 0; index <= OPERATIONS_KEPT; index++) log.put(finishedOperation(start(`r${index}`), 0));
  expect(log.all()).toHaveLength(OPERATIONS_KEPT + 1);
  expect(['running', 'r0', 'r1'].map((id) => Boolean(log.forRequest('demo', id)))).toEqual([
    true,
    false,
    true,
  ]);
});
