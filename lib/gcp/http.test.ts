import { once } from 'node:events';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { inFull } from '@/test/depth';
import { createGateway } from './gateway';
import { requestLine } from './generated-client';
import { createTransport, DEFAULT_TIMING } from './transport';

const LINK = 'projects/p/global/backendServices/shop';
const BODY = JSON.stringify({ selfLink: LINK, description: 'Größe'.repeat(20_000) });
const WRITE = { verb: 'POST', path: '/', project: 'p', body: {}, once: true };
const LAST_REPLY = 'HTTP/1.1 200 OK\r\nconnection: close\r\n';

const sendTo = (origin, timing = {}) =>
  createTransport(origin, async () => ({}), { ...DEFAULT_TIMING, ...timing });

async function serving(answer) {
  const seen = { requests: 0, connections: 0 };
  const server = http.createServer((request, response) => answer(response, ++seen.requests, request));
  server.on('connection', () => seen.connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  const endpoint = `http://127.0.0.1:${port}`;
  return {
    seen,
    server,
    endpoint,
    gateway: createGateway({ endpoint }, { retryDelayMs: 1, requestTimeoutMs: 1500 }),
  };
}

test('asks for gzip, unpacks it, and keeps its connection for the next request', async () => {
  const { gateway, seen } = await serving((response, _, { headers }) =>
    response.writeHead(200, { 'content-encoding': headers['accept-encoding'] }).end(gzipSync(BODY)),
  );
  for (let count = 0; count < 3; count++) expect(await gateway.get(LINK)).toMatchObject(JSON.parse(BODY));
  expect(seen).toEqual({ requests: 3, connections: 1 });
});

inFull(test)('keeps its connection through the wait between two polls', async () => {
  const { gateway, seen, server } = await serving((response) => response.end(BODY));
  // Like Google, it then does not say how long it keeps a connection.
  server.keepAliveTimeout = 0;
  await gateway.get(LINK);
  await sleep(10_000);
  await gateway.get(LINK);
  expect(seen).toEqual({ requests: 2, connections: 1 });
});

test.each([
  ['breaks off', (response) => response.write(BODY.slice(0, 9), () => response.destroy())],
  ['stalls', (response) => response.write(BODY.slice(0, 9))],
  [
    'is half a gzip',
    (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(BODY).subarray(0, 40)),
  ],
])('a reply that %s is asked for again', async (_, fail) => {
  const { gateway, seen } = await serving((response, count) =>
    count === 1 ? fail(response) : response.end(BODY),
  );
  expect(await gateway.get(LINK)).toMatchObject(JSON.parse(BODY));
  expect(seen.requests).toBe(2);
});

test.each([
  ['never begins', (response) => response.destroy()],
  ['is reset', (response) => response.socket.resetAndDestroy()],
  ['never comes', () => {}],
  ['is shorter than it said', (response) => response.socket.end(`${LAST_REPLY}content-length: 9\r\n\r\n{}`)],
  [
    'lacks its last chunk',
    (response) => response.socket.end(`${LAST_REPLY}transfer-encoding: chunked\r\n\r\n2\r\n{}\r\n`),
  ],
])('a write whose reply %s has no answer, and is not sent again unasked', async (name, fail) => {
  const { endpoint, seen } = await serving(fail);
  const send = sendTo(endpoint, name === 'never comes' ? { requestTimeoutMs: 500 } : {});
  await expect(send(WRITE)).rejects.toMatchObject({ reason: 'noAnswer', retryable: true });
  expect(seen.requests).toBe(1);
});

test('a closed port is unreachable', async () => {
  const { endpoint, server } = await serving(() => {});
  await once(server.close(), 'close');
  await expect(sendTo(endpoint)(WRITE)).rejects.toMatchObject({
    reason: 'unreachable',
    retryable: false,
    message: expect.stringContaining('ECONNREFUSED'),
  });
});

test('a stop ends a request, and its connection', async () => {
  const stopping = new AbortController();
  let closed;
  const { endpoint } = await serving((response) => {
    closed = once(response, 'close');
    stopping.abort(new Error('Stopped.'));
  });
  await expect(sendTo(endpoint, { signal: stopping.signal })(WRITE)).rejects.toThrow('Stopped.');
  await closed;
});

test('follows no redirect', async () => {
  const other = await serving((response) => response.end('{}'));
  const { endpoint } = await serving((response) =>
    response.writeHead(307, { location: other.endpoint }).end(),
  );
  await expect(sendTo(endpoint)(WRITE)).rejects.toMatchObject({ status: 307, reason: 'unexpectedReply' });
  expect(other.seen.connections).toBe(0);
});

test('a list’s remembered request names each project as Google’s client does', async () => {
  const lineFor = (project, filter?) => requestLine('UrlMaps', 'list', { project, filter });
  for (const project of ['one', 'two', 'example.com:three']) {
    // With a filter, the client is always asked.
    const { path, ...asked } = await lineFor(project, 'x');
    expect(await lineFor(project)).toEqual({ ...asked, path: path.replace('?filter=x', '') });
  }
});
