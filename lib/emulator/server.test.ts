import { request } from 'node:http';
import { expect, test, vi } from 'vitest';
import { testEmulator } from '@/test/emulator';
import {
  CHECK,
  emulatorWithSite,
  GROUP,
  HTTP_CHECK,
  MANAGED_CERTIFICATE,
  MAP,
  P,
  RULE,
} from '@/test/emulator-estate';
import { startEmulator } from './server';

const CHECKS = `${P}/global/healthChecks`;

function send({ port }, { path, headers = {}, method = 'GET', chunks = [] }) {
  return new Promise((resolve, reject) => {
    const outgoing = request({ host: '127.0.0.1', port, path, method, headers }, (reply) =>
      resolve(reply.resume().statusCode),
    ).on('error', reject);
    for (const chunk of chunks) outgoing.write(chunk);
    outgoing.end();
  });
}

test('serves loaded resources verbatim, also after writes to others', async () => {
  const odd = { selfLink: RULE, portRange: '80', ports: [], labels: { a: 'b' }, future: { x: null } };
  const api = await testEmulator({ resources: [odd] });
  await api.insert(CHECK, HTTP_CHECK);
  expect(await api.get(RULE)).toStrictEqual(odd);
  expect((await api.get(`${P}/global/forwardingRules`)).items).toStrictEqual([odd]);
});

test('names the loaded resource that has no link', async () => {
  await expect(startEmulator({ resources: [{ selfLink: CHECK }, { name: 'x' }] })).rejects.toThrow(
    'Resource 2 needs a selfLink',
  );
});

test('fails to start on a port that is taken', async () => {
  const { port } = await testEmulator();
  await expect(startEmulator({ port })).rejects.toThrow('EADDRINUSE');
});

test('counts Compute calls, with refused writes and without reads that are POSTs', async () => {
  const api = await testEmulator({ resources: [{ selfLink: GROUP }] });
  await api.write('POST', CHECKS, { name: 'web', ...HTTP_CHECK });
  await api.call('POST', CHECKS, { name: 'web', ...HTTP_CHECK });
  await api.call('POST', `${GROUP}/listInstances`);
  await api.call('POST', `${MAP}/validate`, { resource: {} });
  await api.call('POST', `${P}/global/backendServices/x/getHealth`, {});
  await api.call('POST', `${CHECK}/testIamPermissions`, {});
  expect(await (await fetch(`${api.url}/_emulator/stats`)).json()).toStrictEqual({ requests: 7, writes: 2 });
  expect(api.stats()).toStrictEqual({ requests: 7, writes: 2 });
});

test('answers the beta API with beta links', async () => {
  const api = await emulatorWithSite();
  const rule = await (await fetch(`${api.url}/compute/beta/${RULE}`)).json();
  expect(rule.target).toBe(`https://www.googleapis.com/compute/beta/${P}/global/targetHttpProxies/web`);
});

test('refuses web pages and names that are not loopback', async () => {
  const api = await testEmulator();
  for (const path of [`/compute/v1/${CHECKS}`, '/_emulator/stats']) {
    expect(await send(api, { path, headers: { host: 'localhost:1' } })).toBe(200);
    expect(await send(api, { path, headers: { host: '127.0.0.1.example.com' } })).toBe(403);
    expect(await send(api, { path, headers: { origin: 'https://example.com' } })).toBe(403);
  }
});

test('refuses a body that is too large, too deep or no JSON object', async () => {
  const api = await testEmulator();
  const post = (...chunks) => send(api, { method: 'POST', path: `/compute/v1/${CHECKS}`, chunks });
  expect(await post(' '.repeat(4 * 1024 * 1024), '{}')).toBe(413);
  expect(await post(`{"name":"a","x":${'['.repeat(5000)}${']'.repeat(5000)}}`)).toBe(400);
  expect(await post('{')).toBe(400);
  expect(await post('[]')).toBe(400);
});

test('saved state carries running operations, request ids, members and certificates across a restart', async () => {
  const onChange = vi.fn();
  const first = await emulatorWithSite('EXTERNAL_MANAGED', { onChange, certificateTimeMs: 300 });
  const certificate = `${P}/global/sslCertificates/shop`;
  await first.insert(certificate, MANAGED_CERTIFICATE);
  await first.write('POST', `${GROUP}/addInstances`, {
    instances: [{ instance: 'zones/europe-west1-b/instances/a' }],
  });
  await first.insert(`${P}/global/targetHttpsProxies/web`, { urlMap: MAP, sslCertificates: [certificate] });
  first.setTiming({ operationTimeMs: 300 });
  onChange.mockClear();
  const insert = ['POST', `${CHECKS}?requestId=${crypto.randomUUID()}`, { name: 'late', ...HTTP_CHECK }];
  const started = (await first.call(...insert)).body;
  expect(onChange).toHaveBeenCalled();
  const state = JSON.parse(JSON.stringify(first.exportState()));
  await first.close();

  const second = await testEmulator({ state });
  expect(await second.write(...insert)).toMatchObject({ name: started.name, status: 'DONE' });
  expect((await second.get(`${CHECKS}/late`)).id).toBe(started.targetId);
  expect((await second.get(certificate)).managed.status).toBe('ACTIVE');
  expect((await second.call('POST', `${GROUP}/listInstances`)).body.items).toHaveLength(1);
  expect((await second.call('DELETE', CHECK)).status).toBe(400);
});
