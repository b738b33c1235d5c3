import ipaddr from 'ipaddr.js';

/** Set on every request by the server itself, over anything that the client sent under this name. */
export const CLIENT_ADDRESS_HEADER = 'x-plumbline-client';

export const clientAddress = (headers: Headers): string => headers.get(CLIENT_ADDRESS_HEADER) ?? 'unknown';

/** Each proxy adds its own client to X-Forwarded-For. What comes before theirs is whatever the client chose to say. */
export function addressBehind(trustedProxies: number, forwardedFor: string, peer: string): string {
  const chain = [
    ...forwardedFor
      .split(',')
      .map((hop) => hop.trim())
      .filter(Boolean),
    peer,
  ];
  const claimed = chain[Math.max(0, chain.length - 1 - trustedProxies)];
  return ipaddr.isValid(claimed) ? ipaddr.process(claimed).toString() : peer;
}
