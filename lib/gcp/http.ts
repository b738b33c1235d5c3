// Google's client chooses the proxy and sets its headers, and then hands each request to this. Its own way of sending
// costs several times the CPU, and closes connections between two polls.
import http from 'node:http';
import https from 'node:https';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';

/** Longer than the wait between two polls, each of which would otherwise begin with a TLS handshake. */
const KEPT_OPEN = { keepAlive: true, timeout: 15_000 };

const PLAIN = { send: http.request, agent: new http.Agent(KEPT_OPEN) };
const SECURE = { send: https.request, agent: new https.Agent(KEPT_OPEN) };

export interface Prepared {
  url: URL;
  method?: string;
  headers: Headers;
  body?: string;
  signal?: AbortSignal;
  /** A proxy's, where one applies. */
  agent?: http.Agent;
}

export type Reply = { status: number; headers: http.IncomingHttpHeaders; data: string };

/** It follows no redirect: a token must not go to another host. */
export async function sendOverHttp({ url, method, headers, body, signal, agent }: Prepared): Promise<Reply> {
  const way = url.protocol === 'https:' ? SECURE : PLAIN;
  const options = {
    method,
    headers: { accept: '*/*', 'accept-encoding': 'gzip', ...Object.fromEntries(headers) },
    agent: agent ?? way.agent,
  };
  const [reply, bytes] = await new Promise<[http.IncomingMessage, Buffer]>((resolve, reject) => {
    const request = way.send(url, options, (response) => {
      const chunks: Buffer[] = [];
      response.on('data', (chunk: Buffer) => chunks.push(chunk));
      response.on('end', () => resolve([response, Buffer.concat(chunks)])).on('error', reject);
    });
    // A request that is still waiting for a proxy reports no error when it is destroyed.
    const abort = (): void => {
      reject(signal?.reason);
      request.destroy();
    };
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    request.on('error', reject).end(body);
  });
  const isZipped = reply.headers['content-encoding'] === 'gzip' && bytes.length > 0;
  const data = (isZipped ? await promisify(gunzip)(bytes) : bytes).toString();
  return { status: reply.statusCode ?? 0, headers: reply.headers, data };
}
