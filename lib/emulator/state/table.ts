import ipaddr from 'ipaddr.js';
import { text } from '../json';
import { keyOf } from '../links';
import { referencesOf } from '../references';
import type { Entry } from './entry';

/** The address that a forwarding rule or an address resource holds, in one spelling. */
export function ipOf({ place, body }: Entry): string | undefined {
  const held = { forwardingRules: body.IPAddress, addresses: body.address }[place.collection];
  const [literal] = text(held).split('/');
  return literal && ipaddr.isValid(literal) ? ipaddr.parse(literal).toString() : undefined;
}

export const ipTag = (project: string, ip: string): string => `ip ${project} ${ip}`;
export const collectionTag = (project: string, collection: string): string => `in ${project} ${collection}`;
export const subnetsTag = (networkKey: string): string => `subnets ${networkKey}`;

/** The keys of the resources that an entry names. */
export const namedKeys = ({ place, body }: Entry): Set<string> =>
  new Set(referencesOf(place, body).flatMap(({ target }) => (target ? [keyOf(target)] : [])));

function tagsOf(entry: Entry): string[] {
  const { project, collection } = entry.place;
  const ip = ipOf(entry);
  const named = [...namedKeys(entry)].filter((key) => key !== keyOf(entry.place));
  return [
    collectionTag(project, collection),
    ...(ip ? [ipTag(project, ip)] : []),
    ...named,
    ...(collection === 'subnetworks' ? named.map(subnetsTag) : []),
  ];
}

/** Entries by key, indexed by tags: their collection, their address and each key that they name. */
export class Table {
  private readonly entries = new Map<string, Entry>();
  private readonly tags = new Map<string, string[]>();
  private readonly keysByTag = new Map<string, Set<string>>();
  private readonly sortedByTag = new Map<string, string[]>();

  get(key: string): Entry | undefined {
    return this.entries.get(key);
  }

  all(): Entry[] {
    return [...this.entries.values()];
  }

  put(entry: Entry): void {
    const key = keyOf(entry.place);
    this.entries.set(key, entry);
    this.retag(key, tagsOf(entry));
  }

  remove(key: string): void {
    this.entries.delete(key);
    this.retag(key, []);
    this.tags.delete(key);
  }

  *tagged(tag: string): Generator<Entry> {
    for (const key of this.keysByTag.get(tag) ?? []) yield this.entries.get(key)!;
  }

  sortedKeys(tag: string): readonly string[] {
    const keys = this.keysByTag.get(tag);
    if (!keys) return [];
    const sorted = this.sortedByTag.get(tag) ?? [...keys].sort();
    this.sortedByTag.set(tag, sorted);
    return sorted;
  }

  private retag(key: string, tags: string[]): void {
    const stale = new Set(this.tags.get(key));
    for (const tag of tags) {
      if (stale.delete(tag)) continue;
      this.keysByTag.set(tag, (this.keysByTag.get(tag) ?? new Set<string>()).add(key));
      this.sortedByTag.delete(tag);
    }
    for (const tag of stale) {
      const keys = this.keysByTag.get(tag);
      keys?.delete(key);
      if (!keys?.size) this.keysByTag.delete(tag);
      this.sortedByTag.delete(tag);
    }
    this.tags.set(key, tags);
  }
}
