import { notFound, notReady } from '../errors';
import { text, type Json } from '../json';
import { keyOf, keyOfLink, type Place } from '../links';
import type { Entry } from './entry';
import { ipOf, ipTag, subnetsTag, Table } from './table';

/** The resources that exist, and those that unfinished operations are about to leave behind. */
export class Store {
  readonly live = new Table();
  private readonly coming = new Table();
  private readonly busy = new Set<string>();
  readonly projects = new Set<string>();

  put(entry: Entry): void {
    this.live.put(entry);
    this.projects.add(entry.place.project);
  }

  find(link: Json | undefined): Entry | undefined {
    return this.live.get(keyOfLink(text(link)) ?? '');
  }

  require(place: Place): Entry {
    const entry = this.live.get(keyOf(place));
    if (!entry) throw notFound(keyOf(place));
    return entry;
  }

  /** The resource, provided that no operation is still changing it. */
  requireIdle(place: Place): Entry {
    if (this.isBusy(place)) throw notReady(keyOf(place));
    return this.require(place);
  }

  isBusy(place: Place): boolean {
    return this.busy.has(keyOf(place));
  }

  /** Holds a resource, and what its next version names, while an operation runs. */
  reserve(place: Place, next: Entry | undefined): void {
    this.busy.add(keyOf(place));
    if (next) this.coming.put(next);
  }

  release(place: Place): void {
    this.busy.delete(keyOf(place));
    this.coming.remove(keyOf(place));
  }

  /** The resources that name this one, now or when their operation ends. */
  usersOf(place: Place): Iterable<Entry> {
    return this.tagged(keyOf(place));
  }

  subnetsOf(networkKey: string): Entry[] {
    return [...this.tagged(subnetsTag(networkKey))];
  }

  isAddressTaken(project: string, ip: string): boolean {
    return !this.tagged(ipTag(project, ip)).next().done;
  }

  /** Other rules and address resources on the same address. Each network has its own private addresses. */
  neighboursOf(entry: Entry, collection: 'forwardingRules' | 'addresses'): Entry[] {
    const ip = ipOf(entry);
    if (!ip) return [];
    const network = this.networkOf(entry);
    return [...this.tagged(ipTag(entry.place.project, ip))].filter((other) => {
      if (other.place.collection !== collection || keyOf(other.place) === keyOf(entry.place)) return false;
      const otherNetwork = this.networkOf(other);
      return !network || !otherNetwork || network === otherNetwork;
    });
  }

  networkOf({ body }: Entry): string | undefined {
    return keyOfLink(text(body.network ?? this.find(body.subnetwork)?.body.network));
  }

  private *tagged(tag: string): Generator<Entry> {
    yield* this.live.tagged(tag);
    yield* this.coming.tagged(tag);
  }
}
