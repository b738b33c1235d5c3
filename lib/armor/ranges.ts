import ipaddr from 'ipaddr.js';
import { parseRange } from '@/lib/catalog/rules/frontend/addressing';

/** Up to this many bits, the number of addresses is short enough to read. */
const MOST_BITS_COUNTED = 32;

/** A range that is written with an address inside it, such as 198.51.100.77/24, looks like that one address. */
export function widerThanItLooks(text: string): { range: string; meaning: string } | undefined {
  const parsed = parseRange(text);
  if (!parsed) return undefined;
  const { base, bits } = parsed;
  const [family, size] = base.kind() === 'ipv4' ? [ipaddr.IPv4, 32] : [ipaddr.IPv6, 128];
  const start = String(family.networkAddressFromCIDR(`${base}/${bits}`));
  if (start === String(base)) return undefined;
  const free = size - bits;
  const count = free > MOST_BITS_COUNTED ? `2^${free}` : (2 ** free).toLocaleString('en');
  return { range: `${start}/${bits}`, meaning: `${text} means ${start}/${bits}: ${count} addresses.` };
}

const MOST_EXPLAINED = 3;

/** What each such range in a list means, or nothing. */
export function explainRanges(typed: string[]): string {
  const all = [...new Set(typed.flatMap((text) => widerThanItLooks(text.trim())?.meaning ?? []))];
  const more = all.length - MOST_EXPLAINED;
  return more > 1
    ? `${all.slice(0, MOST_EXPLAINED).join(' ')} ${more} more are whole ranges too.`
    : all.join(' ');
}
