// No name here is ever looked up: each ends in .invalid, and the test's own proxy answers for it.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { makeCertificate } from '@/test/certificates';
import { sampled } from '@/test/depth';
import { temporaryFolder } from '@/test/storage';
import { routeTo } from './proxy';
import { createTransport, DEFAULT_TIMING } from './transport';

const VARIABLES = ['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]);
const WRITE = { verb: 'POST', path: '/', project: 'p', body: {} };
const OPEN = 'HTTP/1.1 200 OK\r\n\r\n';

function useEnvironment(values) {
  const before = { ...process.env };
  const use = (source) => {
    for (const name of VARIABLES)
      if (name in source) process.env[name] = source[name];
      else delete process.env[name];
  };
  use(values);
  onTestFinished(() => use(before));
}

async function listening(server) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

/** Sends through a proxy that does `onConnect`, to an origin that no other test has used. */
async function behindProxy(onConnect, timing = {}, account = '') {
  const port = await listening(http.createServer().on('connect', onConnect));
  useEnvironment({ HTTPS_PROXY: `http://${account}127.0.0.1:${port}` });
  const origin = `http://${crypto.randomUUID()}.invalid`;
  return createTransport(origin, async () => ({}), { ...DEFAULT_TIMING, retryDelayMs: 1, ...timing });
}

const proxyFor = async (origin) => (await routeTo(origin)).agent?.proxy.href;

const [A, B] = ['http://a.invalid/', 'http://b.invalid/'];

test.each([
  [{}, undefined],
  [{ HTTPS_PROXY: A, https_proxy: B }, A],
  [{ HTTPS_PROXY: '', https_proxy: B, HTTP_PROXY: A }, B],
  [{ HTTP_PROXY: A, http_proxy: B }, A],
  [{ http_proxy: B }, B],
  [{ HTTPS_PROXY: A, NO_PROXY: 'other, compute.google.invalid' }, undefined],
  [{ HTTPS_PROXY: A, no_proxy: '.google.invalid' }, undefined],
  [{ https_proxy: A, NO_PROXY: '*.google.invalid' }, undefined],
  [{ HTTPS_PROXY: A, NO_PROXY: 'https://compute.google.invalid' }, undefined],
  [{ HTTPS_PROXY: A, NO_PROXY: '', no_proxy: '.invalid' }, A],
  [{ HTTPS_PROXY: A, NO_PROXY: 'google.invalid,*,.gle.invalid' }, A],
])('with %j, the proxy is %s', async (values, proxy) => {
  useEnvironment(values);
  expect(await proxyFor('https://compute.google.invalid')).toBe(proxy);
});

test('loopback is never proxied', async () => {
  useEnvironment({ HTTPS_PROXY: A });
  for (const host of ['localhost', '127.0.0.1', '[::1]'])
    expect(await proxyFor(`http://${host}:8080`)).toBeUndefined();
  expect(await proxyFor('http://127.0.0.1.invalid')).toBe(A);
});

test.each([
  ['ann:p%40ss@', 'ann:p@ss'],
  ['ann@', 'ann:'],
])('signs in to a proxy at %s, and tries again after its 503 but not its 407', async (account, sent) => {
  const seen = [];
  const send = await behindProxy(
    ({ headers }, socket) => {
      socket.end(`HTTP/1.1 ${seen.push(headers['proxy-authorization']) === 1 ? 503 : 407} No\r\n\r\n`);
    },
    {},
    account,
  );
  await expect(send(WRITE)).rejects.toMatchObject({ status: 407, retryable: false });
  expect(seen).toEqual(Array(2).fill(`Basic ${btoa(sent)}`));
});

test('a proxy that hangs up is unreachable', async () => {
  const send = await behindProxy((_, socket) => socket.end());
  await expect(send(WRITE)).rejects.toMatchObject({ reason: 'unreachable' });
});

test('the deadline holds while a proxy is silent, and the write is not sent when it answers', async () => {
  let onConnect;
  const connected = new Promise((resolve) => (onConnect = (_, socket) => resolve(socket)));
  const send = await behindProxy(onConnect, { requestTimeoutMs: 200 });
  await expect(send({ ...WRITE, once: true })).rejects.toMatchObject({ reason: 'noAnswer' });

  const [socket, paths] = [await connected, []];
  const origin = http.createServer((request, response) => {
    paths.push(request.url);
    response.end('{}');
  });
  socket.write(OPEN);
  origin.emit('connection', socket);
  await Promise.race([once(socket, 'close'), sleep(500)]);
  expect(paths).toEqual([]);
});

/** Node reads NODE_EXTRA_CA_CERTS only when it starts. */
const ASK_EACH = `const { createTransport, DEFAULT_TIMING } = await import('./lib/gcp/transport.ts');
  for (const origin of process.argv.slice(1)) {
    const send = createTransport(origin, async () => ({ authorization: 'Bearer secret' }), DEFAULT_TIMING);
    const said = await send({ verb: 'GET', path: '/', project: 'p' }).catch((error) => error);
    console.log(said.token ?? said.reason + ' ' + /\\((.*)\\)/.exec(said.message)[1]);
  }`;

test.each(sampled(['http', 'https'], 1))(
  'checks certificates, directly and through an %s proxy, and prints no warning',
  async (scheme) => {
    const [google, local, stranger] = ['google.invalid', '127.0.0.1', 'stranger.invalid'].map((host) =>
      makeCertificate(host, { namedIn: host === '127.0.0.1' ? 'extension' : 'subject' }),
    );
    const folder = temporaryFolder();
    onTestFinished(() => fs.rmSync(folder, { recursive: true }));
    const trusted = path.join(folder, 'trusted.pem');
    fs.writeFileSync(trusted, google.certificate + local.certificate);

    const secure = ({ certificate, privateKey }) =>
      https.createServer({ cert: certificate, key: privateKey }, ({ headers }, response) =>
        response
          .writeHead(200, { 'content-encoding': 'gzip' })
          .end(gzipSync(JSON.stringify({ token: headers.authorization }))),
      );
    const tunnels = [];
    const proxy = (scheme === 'https' ? secure(local) : http.createServer()).on(
      'connect',
      ({ url, headers }, socket) => {
        tunnels.push([url, headers.authorization ?? []].flat().join(' '));
        socket.write(OPEN);
        secure(url.startsWith('stranger') ? stranger : google).emit('connection', socket);
      },
    );
    const direct = async (pair) => `https://127.0.0.1:${await listening(secure(pair))}`;
    const outcomes = [
      ['https://google.invalid', 'Bearer secret'],
      ['https://google.invalid', 'Bearer secret'],
      ['https://stranger.invalid', 'unreachable DEPTH_ZERO_SELF_SIGNED_CERT'],
      ['https://misnamed.invalid', 'unreachable ERR_TLS_CERT_ALTNAME_INVALID'],
      [await direct(local), 'Bearer secret'],
      [await direct(stranger), 'unreachable DEPTH_ZERO_SELF_SIGNED_CERT'],
      [await direct(google), 'unreachable ERR_TLS_CERT_ALTNAME_INVALID'],
    ];
    const { stdout, stderr } = await promisify(execFile)(
      process.execPath,
      ['--import', 'tsx', '--input-type=module', '-e', ASK_EACH, ...outcomes.map(([origin]) => origin)],
      {
        env: { NODE_EXTRA_CA_CERTS: trusted, https_proxy: `${scheme}://127.0.0.1:${await listening(proxy)}` },
      },
    );
    expect(stdout.trim().split('\n')).toEqual(outcomes.map(([, outcome]) => outcome));
    expect(tunnels).toEqual(['google.invalid:443', 'stranger.invalid:443', 'misnamed.invalid:443']);
    expect(stderr).toBe('');
  },
);
