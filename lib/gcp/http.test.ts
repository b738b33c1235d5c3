import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { createGateway } from './gateway';
import { requestLine } from './generated-client';
import { sendOverHttp } from './http';

const LINK = 'projects/p/global/backendServices/shop';
const BODY = JSON.stringify({ selfLink: LINK, description: 'Größe'.repeat(20_000) });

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
    port,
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

test('goes through the agent that the client chose for a proxy', async () => {
  const [origin, proxy] = [
    await serving((response) => response.end('origin')),
    await serving((response) => response.end('proxy')),
  ];
  const agent = Object.assign(new http.Agent(), {
    createConnection: () => net.connect(proxy.port, '127.0.0.1'),
  });
  expect(await sendOverHttp({ url: new URL(origin.endpoint), headers: new Headers(), agent })).toMatchObject({
    data: 'proxy',
  });
});

test('a list’s remembered request names each project as Google’s client does', async () => {
  const lineFor = (project, filter?) => requestLine('UrlMaps', 'list', { project, filter });
  for (const project of ['one', 'two', 'example.com:three']) {
    // With a filter, the client is always asked.
    const { path, ...asked } = await lineFor(project, 'x');
    expect(await lineFor(project)).toEqual({ ...asked, path: path.replace('?filter=x', '') });
  }
});
