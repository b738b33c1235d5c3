// Google's client takes several times the CPU to send a request, and closes connections between two polls. undici is
// no cheaper than this, and compiling its parser slows a cold command down.
import http from 'node:http';
import https from 'node:https';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { RequestLine } from './generated-client';
import { routeTo, type Route } from './proxy';

/** Longer than the wait between two polls, each of which would otherwise begin with a TLS handshake. */
const KEPT_OPEN = { keepAlive: true, timeout: 15_000 };

export type Reply = { status: number; headers: http.IncomingHttpHeaders; data: string };

/** By origin. */
const routes = new Map<string, Promise<Route>>();

async function openRoute(origin: string): Promise<Route> {
  const { agent, headers } = await routeTo(origin);
  return {
    // A proxy's agent is made without these options, and reads them from both places.
    agent: agent
      ? Object.assign(agent, { keepAlive: true, options: { ...agent.options, ...KEPT_OPEN } })
      : new (moduleFor(origin).Agent)(KEPT_OPEN),
    headers: { accept: '*/*', 'accept-encoding': 'gzip', ...headers },
  };
}

const moduleFor = (origin: string): typeof http | typeof https =>
  origin.startsWith('https:') ? https : http;

/** It follows no redirect: a token must not go to another host. */
export async function sendOverHttp(
  origin: string,
  { verb, path, headers, body }: RequestLine & { body?: string },
  signal: AbortSignal,
): Promise<Reply> {
  if (!routes.has(origin)) routes.set(origin, openRoute(origin));
  const route = await routes.get(origin)!;
  signal.throwIfAborted();
  const options = { method: verb, headers: { ...route.headers, ...headers }, agent: route.agent };
  const [reply, bytes] = await new Promise<[http.IncomingMessage, Buffer]>((resolve, reject) => {
    const request = moduleFor(origin).request(origin + path, options, (response) => {
      const chunks: Buffer[] = [];
      response.on('data', (chunk: Buffer) => chunks.push(chunk));
      response.on('end', () => resolve([response, Buffer.concat(chunks)])).on('error', reject);
    });
    // A request that is still waiting for a proxy reports no error when it is destroyed.
    signal.addEventListener('abort', () => {
      reject(signal.reason);
      request.destroy();
    });
    request.on('error', reject).end(body);
  });
  const isZipped = reply.headers['content-encoding'] === 'gzip' && bytes.length > 0;
  const data = (isZipped ? await promisify(gunzip)(bytes) : bytes).toString();
  return { status: reply.statusCode ?? 0, headers: reply.headers, data };
}
