import { asString } from './json';
import { formatLink, toLink, type Link } from './link';
import { referencesOf, type Reference } from './references';
import { identityOf, linkOf, type Resource } from './resource';

/** A set of resources, indexed by link and by who refers to whom. Of two with one link, the first counts. */
export class ResourceGraph {
  private readonly byLink = new Map<Link, Resource>();
  private readonly byCollection = new Map<string, Resource[]>();
  private readonly addressesByIp = new Map<string, Resource>();
  private users: Map<Link, Resource[]> | undefined;

  constructor(resources: Iterable<Resource>) {
    for (const resource of resources) {
      const link = linkOf(resource);
      if (this.byLink.has(link)) continue;
      this.byLink.set(link, resource);
      const { project, collection } = identityOf(resource);
      append(this.byCollection, collection, resource);
      if (collection === 'addresses' && typeof resource.address === 'string')
        this.addressesByIp.set(`${project} ${resource.address}`, resource);
    }
  }

  get resources(): Resource[] {
    return [...this.byLink.values()];
  }

  /** The resource that a reference names, however it is spelt. A link without a project needs `from`. */
  get(reference: string | undefined, from?: Resource): Resource | undefined {
    const link = reference && toLink(reference, from && identityOf(from).project);
    return link ? this.byLink.get(link) : undefined;
  }

  all(collection: string): Resource[] {
    return this.byCollection.get(collection) ?? [];
  }

  /** The reserved address of a forwarding rule, whether the rule gives its link, its name or its IP. */
  addressOf(rule: Resource): Resource | undefined {
    const written = asString(rule.IPAddress);
    if (!written) return undefined;
    const { project, scope } = identityOf(rule);
    const byIp = this.addressesByIp.get(`${project} ${written.replace(/\/\d+$/, '')}`);
    // Private ranges repeat across networks, so an internal address must also be in the rule's subnet.
    const elsewhere =
      byIp?.subnetwork && rule.subnetwork && subnetLink(byIp) !== subnetLink(rule) ? byIp : undefined;
    return (
      this.get(written, rule) ??
      this.byLink.get(formatLink({ project, scope, collection: 'addresses', name: written })) ??
      (elsewhere ? undefined : byIp)
    );
  }

  /** All that a resource refers to, present in this graph or not. */
  referencesOf(resource: Resource): Reference[] {
    const written = referencesOf(resource);
    const address = written.some(({ path }) => path[0] === 'IPAddress')
      ? undefined
      : this.addressOf(resource);
    return address ? [...written, { path: ['IPAddress'], link: linkOf(address) }] : written;
  }

  /** The resources that refer to a link directly. */
  usersOf(link: Link): Resource[] {
    if (!this.users) {
      this.users = new Map();
      for (const user of this.byLink.values())
        for (const used of new Set(this.referencesOf(user).map((reference) => reference.link)))
          append(this.users, used, user);
    }
    return this.users.get(link) ?? [];
  }

  /** A resource and all in this graph that it leads to. */
  downstreamOf(start: Resource): Resource[] {
    return reach(start, (resource) =>
      this.referencesOf(resource).flatMap(({ link }) => this.byLink.get(link) ?? []),
    );
  }

  /** A resource and all in this graph that lead to it. */
  upstreamOf(start: Resource): Resource[] {
    return reach(start, (resource) => this.usersOf(linkOf(resource)));
  }
}

const subnetLink = (resource: Resource): Link | undefined =>
  toLink(asString(resource.subnetwork) ?? '', identityOf(resource).project);

function append<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

function reach(start: Resource, next: (resource: Resource) => Resource[]): Resource[] {
  const found = new Set([start]);
  for (const resource of found) for (const neighbour of next(resource)) found.add(neighbour);
  return [...found];
}
