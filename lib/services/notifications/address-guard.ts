import ipaddr from 'ipaddr.js';

/**
 * Why a message may not go to this IP address, if it may not. Public addresses take HTTPS; anything else
 * must be in one of the operator's `allowed` addresses or ranges.
 */
export function objectionTo(address: string, protocol: string, allowed: string[]): string | undefined {
  const parsed = ipaddr.process(address);
  if (allowed.some((range) => isInRange(parsed, range))) return undefined;
  if (!isPublic(parsed))
    return `${address} is not a public address. The operator can allow it in PLUMBLINE_WEBHOOK_ALLOW.`;
  return protocol === 'https:' ? undefined : 'A public address must be reached by https, not http.';
}

/** The IP address that a URL names in the place of a host, in whichever notation it was typed. */
export function literalAddressOf(url: URL): string | undefined {
  const host = url.hostname.replace(/^\[|\]$/g, '');
  return ipaddr.isValid(host) ? host : undefined;
}

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const isPublic = (address: Address): boolean =>
  address.range() === 'unicast' && (address.kind() === 'ipv4' || isInRange(address, '2000::/3'));

function isInRange(address: Address, range: string): boolean {
  const cidr = range.includes('/') ? range : `${range}/${range.includes(':') ? 128 : 32}`;
  if (!ipaddr.isValidCIDR(cidr)) return false;
  const [base, bits] = ipaddr.parseCIDR(cidr);
  return base.kind() === address.kind() && address.match(base, bits);
}
