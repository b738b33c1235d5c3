import { nameCovers } from '@/lib/catalog/rules/frontend/certificate-facts';
import { ALL_PORTS, type PortRange } from '@/lib/catalog/rules/port-ranges';
import { sameJson } from '@/lib/model/json';
import { lastSegment } from '@/lib/model/link';
import { linkOf } from '@/lib/model/resource';
import { Named, named, some, type Harm } from '../finding';
import type { Footprint } from '../footprint';
import { routedHostsOf } from '../host-certificates';
import { isStandIn, reachesAsFar, regionOfListener, shareAddress, type Listener } from '../listener';
import { portsBeyond, takesProtocol, type ListenerPair } from '../pairs';
import type { Passage } from '../passages';
import { servingBackends } from '../service';
import { certificateOf, certificatesFor, type Certificate } from '../tls';
import { waysOf, workloadsOf } from '../ways';
import { isAnswered } from './failures';
import { keepsClientsOut } from './firewall';

/** A harm to a listener's clients, with the port or host that shows it. */
export type ListenerFinding = string | (Harm & { port?: number; host?: string });

export function describePorts(ports: PortRange[]): string {
  if (sameJson(ports, [ALL_PORTS])) return 'all ports';
  const isOne = ports.length === 1 && ports[0].from === ports[0].to;
  return `port${isOne ? '' : 's'} ${some(ports.map(({ from, to }) => (from === to ? `${from}` : `${from}-${to}`)))}`;
}

export const describeAddress = ({ address }: Listener): string =>
  address.ip ?? (address.link ? named(address.link) : 'an ephemeral address');

export const describeReach = (listener: Listener): string =>
  ({
    internet: 'the internet',
    network: 'every region of its network',
    region: `${regionOfListener(listener)} only`,
  })[listener.reach];

type Sides = { before: Footprint; after: Footprint; pairs: ListenerPair[] };

/** Who can connect, and where. */
export function* listenerFindings(
  pair: ListenerPair,
  passages: Passage[],
  sides: Sides,
): Generator<ListenerFinding> {
  const { before: was, after: is } = pair;
  if ([was, is].some((one) => one && isStandIn(one))) return;
  if (was && passages.some(({ before }) => before && isAnswered(sides.before, before)))
    yield* clientsLost(pair, was, sides);
  if (is) yield* clientsGained(pair, is, passages, sides);
}

function* clientsLost(
  { after: is, keepsAddress }: ListenerPair,
  was: Listener,
  { pairs, after }: Sides,
): Generator<ListenerFinding> {
  const stops = (cause: string, fix: string, port?: number): ListenerFinding => ({
    kind: 'traffic-stops',
    topic: 'listener',
    resource: was.link,
    cause,
    fix,
    port,
  });
  const heirs = pairs.flatMap((pair) =>
    pair.before === was && pair.after && takesProtocol(pair.after, was) ? pair.after : [],
  );
  const closed = portsBeyond(
    was.ports,
    heirs.flatMap(({ ports }) => ports),
  );
  if (closed.length > 0 && !(is && after.isUnknown(is.link, 'portRange', 'ports')))
    yield stops(
      `Nothing listens for ${was.protocol} on ${describeAddress(was)}, ${describePorts(closed)}, any more.`,
      'Keep a forwarding rule there until its clients have moved.',
      closed[0].from,
    );
  if (!is) return;
  if (!keepsAddress)
    yield {
      kind: 'address-changes',
      topic: 'address',
      resource: is.link,
      cause: `${Named(was.link)} moves from ${describeAddress(was)} to ${is.address.ip ?? 'a new address'}, so DNS records and clients must be updated.`,
      fix: 'Keep the address, or serve on both until clients have moved.',
    };
  else if (is.resource.IPAddress && !(was.address.ip && is.address.ip) && !shareAddress(was, is))
    yield `Whether ${describeAddress(is)} is the address that ${named(was.link)} has now could not be read.`;
  if (!reachesAsFar(is, was))
    yield stops(
      `${Named(is.link)} accepts clients from ${describeReach(is)} instead of ${describeReach(was)}.`,
      'Make sure that it has no clients elsewhere.',
    );
  else if (is.reach !== 'internet' && was.network && is.network && was.network !== is.network)
    yield stops(
      `${Named(is.link)} moves from network ${lastSegment(was.network)} to ${lastSegment(is.network)}.`,
      'Make sure that its clients can reach the new network.',
    );
  if (was.proxy && is.proxy && Boolean(was.tls) !== Boolean(is.tls) && closed.length === 0)
    yield stops(
      `${Named(is.link)} ${is.tls ? 'now expects' : 'no longer terminates'} TLS on the same port, so its clients cannot connect as they did.`,
      'Offer the new protocol on another port first.',
    );
}

function* clientsGained(
  { before: was }: ListenerPair,
  is: Listener,
  passages: Passage[],
  sides: Sides,
): Generator<ListenerFinding> {
  const services = [
    ...new Set(passages.flatMap(({ after }) => after?.shares.map(({ service }) => service) ?? [])),
  ];
  if (services.length === 0) return;
  const grows = (cause: string, fix: string, port?: number): ListenerFinding => ({
    kind: 'exposure-grows',
    topic: 'listener',
    resource: is.link,
    cause,
    fix,
    port,
  });
  if (was && !reachesAsFar(was, is))
    yield grows(
      `${Named(is.link)} accepts clients from ${describeReach(is)} instead of ${describeReach(was)}.`,
      'Make sure that they should all reach it.',
    );
  const beyond = (others: Listener[]): PortRange[] =>
    portsBeyond(
      is.ports,
      others.filter((other) => takesProtocol(other, is)).flatMap(({ ports }) => ports),
    );
  if (beyond(was ? [was] : []).length === 0 || sides.after.isUnknown(is.link, 'portRange', 'ports')) return;

  const ways = services.flatMap(workloadsOf).flatMap((workload) => waysOf(sides.before).get(workload) ?? []);
  const earlier = [...new Set([...(was ? [was] : []), ...ways.map(({ journey }) => journey.listener)])];
  if (
    !was &&
    is.reach === 'network' &&
    earlier.length > 0 &&
    earlier.every(({ reach }) => reach === 'region')
  )
    yield grows(
      `${Named(is.link)} accepts clients from ${describeReach(is)}.`,
      'Make sure that they should all reach it.',
    );
  const peers = earlier.filter((other) => other === was || reachesAsFar(other, is));
  const opened = beyond(peers);
  const addsHttps = is.speaks === 'https' && sameJson(opened, [{ from: 443, to: 443 }]);
  if (peers.length === 0 || opened.length === 0 || addsHttps) return;
  const [backend] = services.flatMap(servingBackends);
  if (!is.speaks && backend && keepsClientsOut({ footprint: sides.after, listener: is, backend }, opened))
    yield `${Named(is.link)} opens more ports, which the firewall rules keep closed. Firewall policies were not read.`;
  else
    yield grows(
      `${Named(is.link)} opens ${is.protocol === 'L3_DEFAULT' ? 'every protocol' : is.protocol} on ${describePorts(opened)} to ${describeReach(is)}.`,
      'Open only the ports that clients need.',
      opened[0].from,
    );
}

/** The hosts that a listener serves over TLS and has no certificate for, where that is new. */
export function* certificateFindings(
  { before: was, after: is }: ListenerPair,
  { before, after }: Sides,
  isAwaited: (certificate: string) => boolean,
): Generator<ListenerFinding> {
  if (!is?.tls || !is.proxy || after.isUnknown(linkOf(is.proxy), 'sslCertificates', 'certificateMap')) return;
  const { tls } = is;
  const proxy = linkOf(is.proxy);
  const [old, next] = [new Set(routedHostsOf(before, was?.tls && was)), new Set(routedHostsOf(after, is))];
  // A shared map also holds the hosts of other load balancers.
  const sharing = was?.tls?.map ? before.listeners.filter((other) => other.tls?.map === was.tls?.map) : [];
  const ofOthers = new Set(sharing.flatMap((other) => routedHostsOf(before, other)));
  const wasCovered = (host: string): boolean =>
    was?.tls !== undefined && certificatesFor(was.tls, host).length > 0;
  // A certificate's name is served too, unless its host rule goes with it or host rules say which hosts a wildcard is for.
  const certified = (was?.tls?.certificates ?? [])
    .flatMap(({ hosts }) => hosts ?? [])
    .filter(
      (name) =>
        !old.has(name) &&
        !ofOthers.has(name) &&
        !(name.startsWith('*') && [...old, ...next].some((host) => nameCovers(name, host))),
    );
  const hosts = [...new Set([...next, ...certified])];
  const uncovered = hosts.filter((host) => certificatesFor(tls, host).length === 0);
  const unreadIn = (listener: Listener | undefined): string[] =>
    listener?.tls?.certificates.filter((one) => !one.hosts).map(({ link }) => lastSegment(link)) ?? [];
  const [unreadBefore, unread] = [unreadIn(was), unreadIn(is)];

  const isPendingBefore = (host: string): boolean => !wasCovered(host) && certified.includes(host);
  const gaps = uncovered.filter((host) => wasCovered(host) || (!old.has(host) && !isPendingBefore(host)));
  const pending = tls.certificates.filter((one) =>
    gaps.some((host) => one.pending.some((name) => nameCovers(name, host))),
  );
  const open = gaps.filter(
    (host) =>
      !pending.some((one) => isAwaited(one.link) && one.pending.some((name) => nameCovers(name, host))),
  );
  if (unreadBefore.some((name) => !unread.includes(name)) || (open.length > 0 && unread.length > 0))
    yield `Which hosts ${some([...unreadBefore, ...unread])} covers could not be read, so the certificates of ${named(proxy)} were not compared.`;
  if (open.length > 0 && unread.length === 0)
    yield {
      kind: 'certificate-gap',
      topic: 'certificate',
      resource: proxy,
      host: open[0].replace('*', 'other'),
      cause: `No ${pending.length > 0 ? 'active ' : ''}certificate of ${named(proxy)} covers ${some(open)}, so clients get a TLS error.`,
      fix:
        pending.length > 0
          ? 'Keep the old certificate attached until the new one is active.'
          : 'Attach a certificate for each host first. A wildcard covers one label, and not the bare domain.',
    };
  const placeOf = ({ link, entry }: Certificate): string => `${link} ${entry?.host}`;
  const earlier = new Map(was?.tls?.certificates.map((one) => [placeOf(one), one.hosts]));
  const isNew = (one: Certificate): boolean =>
    one.isUnissued && !isAwaited(one.link) && !sameJson(earlier.get(placeOf(one)), one.hosts);
  const waiting = hosts.filter(
    (host) => wasCovered(host) && !uncovered.includes(host) && certificatesFor(tls, host).every(isNew),
  );
  // Terraform does not know a certificate's status. One that exists already may be active.
  const mayBeActive = ({ link, hosts: own }: Certificate): boolean => {
    const existing = before.graph.get(link);
    return existing !== undefined && sameJson(certificateOf(existing).hosts, own);
  };
  const doubtful = waiting.filter((host) => certificatesFor(tls, host).some(mayBeActive));
  const down = waiting.filter((host) => !doubtful.includes(host));
  if (doubtful.length > 0)
    yield `Whether the managed certificate that now covers ${some(doubtful)} is active. If it is not, clients get a TLS error.`;
  if (down.length > 0)
    yield {
      kind: 'certificate-gap',
      topic: 'certificate-not-issued',
      resource: proxy,
      host: down[0].replace('*', 'other'),
      cause: `Only a new managed certificate covers ${some(down)}. Until Google has issued it, which can take an hour, clients get a TLS error.`,
      fix: 'Keep the old certificate attached until the new one is active.',
    };
}
