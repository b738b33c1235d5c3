import type { LookupAddress } from 'node:dns';
import dns from 'node:dns/promises';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import type { LookupFunction } from 'node:net';
import { Refusal } from '../refusal';
import { runtime } from '../runtime';
import { literalAddressOf, objectionTo } from './address-guard';

export const POST_TIMEOUT_SECONDS = 15;

export interface Answer {
  status: number;
  retryAfterSeconds: number;
}

/** Follows no redirect and reads no body, so a receiver can neither steer the console nor write in its log. */
export async function post(url: URL, headers: Record<string, string>, body: string): Promise<Answer> {
  const addresses = await permittedAddresses(url);
  // The connection goes to the addresses that were checked: a second look-up could give others.
  const lookup: LookupFunction = (_host, { all }, found) =>
    all ? found(null, addresses) : found(null, addresses[0].address, addresses[0].family);
  const request = (url.protocol === 'https:' ? https : http).request(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'user-agent': 'Plumbline', ...headers },
    agent: false,
    lookup,
    signal: AbortSignal.timeout(POST_TIMEOUT_SECONDS * 1000),
  });
  const [response] = (await once(request.end(body), 'response')) as [http.IncomingMessage];
  response.destroy();
  return {
    status: response.statusCode ?? 0,
    retryAfterSeconds: Number(response.headers['retry-after']) || 0,
  };
}

async function permittedAddresses(url: URL): Promise<LookupAddress[]> {
  const found = await dns.lookup(literalAddressOf(url) ?? url.hostname, { all: true });
  const objections = found.map(({ address }) =>
    objectionTo(address, url.protocol, runtime().settings.webhookAllowed),
  );
  const permitted = found.filter((_address, index) => !objections[index]);
  if (permitted.length === 0) throw new Refusal('forbidden', `Nothing was sent. ${objections[0]}`);
  return permitted;
}
