import { subscribe } from 'node:diagnostics_channel';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { addressBehind, CLIENT_ADDRESS_HEADER } from '@/lib/auth/client-address';
import { isReadable, isReadableQuery } from '@/lib/auth/malformed-address';
import { log } from '@/lib/log';
import { processMetrics } from '@/lib/services/upkeep/metrics';
import type { Settings } from '@/lib/settings';

const PROBES = ['health', 'healthz', 'metrics'];

/**
 * Next.js owns the HTTP server and hides its sockets, so Node's own hook marks, times and counts the requests.
 * Returns what waits, for a while, until none is in flight.
 */
export function watchRequests({ port, trustedProxies, only }: Settings): (mostMs: number) => Promise<void> {
  let inFlight = 0;
  subscribe('http.server.request.start', (message) => {
    const { request, response } = message as { request: IncomingMessage; response: ServerResponse };
    const { headers, method, socket } = request;
    if (socket.localPort !== port) return;
    const client = addressBehind(
      trustedProxies,
      String(headers['x-forwarded-for'] ?? ''),
      socket.remoteAddress ?? '',
    );
    headers[CLIENT_ADDRESS_HEADER] = client;
    // The rest of an address can be a secret, as in a share link.
    const section = /^\/([\w-]{0,30})/.exec(request.url ?? '')?.[1] ?? '';
    // The API does not pass through proxy.ts, which turns requests away from a console that runs jobs only.
    if (only === 'jobs' && section === 'api') request.url = '/';
    // Next.js would fail on a broken escape before the API could name the id at fault, so it is passed on as text.
    else if (section === 'api')
      request.url = request.url?.replace(/^[^?]*/, (path) =>
        isReadable(path) ? path : path.replaceAll('%', '%25'),
      );
    // Next.js would turn a query's broken escape into U+FFFD. A NUL gets through, and is refused in the same words.
    request.url = request.url?.replace(/\?.*/, (query) => (isReadableQuery(query) ? query : '?q=%00'));

    const kind = PROBES.includes(section)
      ? 'probe'
      : section === 'api'
        ? 'api'
        : method === 'POST'
          ? 'action'
          : 'page';
    const finish = processMetrics().requests.startTimer({ kind });
    inFlight += 1;
    response.once('close', () => {
      inFlight -= 1;
      const status = response.statusCode;
      log.debug(
        { method, section, status, client, ms: Math.round(finish({ status }) * 1000) },
        'Answered a request.',
      );
    });
  });
  return async (mostMs) => {
    const deadline = Date.now() + mostMs;
    while (inFlight > 0 && Date.now() < deadline) await sleep(25);
  };
}
