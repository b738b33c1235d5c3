import type { ResourceGraph } from '@/lib/catalog/graph/graph';
import { probeRangesOf } from '@/lib/catalog/rules/backend/prerequisites';
import { linkAt } from '@/lib/catalog/rules/frontend/addressing';
import { ALL_PORTS, holdsPort, type PortRange } from '@/lib/catalog/rules/port-ranges';
import { asObjects, asString } from '@/lib/model/json';
import { lastSegment, regionOf, type Link } from '@/lib/model/link';
import { identityOf, linkOf } from '@/lib/model/resource';
import { Named, named, type Finding } from '../finding';
import {
  admits,
  firewallOf,
  portsIn,
  ruleFor,
  sourcesIn,
  targetsIn,
  type FirewallRule,
  type Packet,
} from '../firewall';
import type { Footprint } from '../footprint';
import { edgesOf, holdsIp, ipRangeOf, type IpRange } from '../ip-ranges';
import { regionOfListener, type Listener } from '../listener';
import type { Backend } from '../service';

/** A backend, and the listener whose requests reach it. */
export type Leg = { footprint: Footprint; listener: Listener; backend: Backend };

/** `destination` is the address that its packets are for. It matters only where a rule has destination ranges. */
type Aimed = Leg & { destination?: bigint };

const FRONT_END_RANGES = ['35.191.0.0/16', '130.211.0.0/22'];
const GOOGLE_RANGES = [...FRONT_END_RANGES, '209.85.152.0/22', '209.85.204.0/22'].flatMap(
  (range) => ipRangeOf(range) ?? [],
);
const BEHIND_FIREWALL = new Set<Backend['kind']>(['instanceGroup', 'instance', 'zonal', 'zonalIp']);

function proxyRangesOf(listener: Listener, graph: ResourceGraph): string[] {
  if (!listener.speaks || !listener.type || listener.type === 'SM') return [];
  if (['GA', 'CA', 'GP', 'CP'].includes(listener.type)) return FRONT_END_RANGES;
  const region = regionOfListener(listener);
  return graph
    .all('subnetworks')
    .filter((subnet) => subnet.role !== 'BACKUP' && linkAt(subnet, 'network') === listener.network)
    .filter((subnet) =>
      region
        ? /^(REGIONAL_MANAGED_PROXY|INTERNAL_HTTPS)/.test(String(subnet.purpose)) &&
          regionOf(identityOf(subnet).scope) === region
        : subnet.purpose === 'GLOBAL_MANAGED_PROXY',
    )
    .flatMap(({ ipCidrRange }) => asString(ipCidrRange) ?? []);
}

function rulesAt({ footprint, destination }: Aimed, network: Link | undefined): FirewallRule[] {
  return firewallOf(footprint.graph, network).filter(
    ({ destinations }) =>
      destination === undefined || destinations.length === 0 || holdsIp(destinations, destination),
  );
}

/** A proxy sends to a VM's own address. A passthrough load balancer's packets, and its probes, keep the frontend's. */
function rangesOf({ footprint: { graph }, listener, backend }: Leg): IpRange[] {
  if (!listener.speaks) return [ipRangeOf(listener.address.ip ?? '') ?? []].flat();
  return graph
    .all('subnetworks')
    .filter((subnet) =>
      backend.subnetwork
        ? linkOf(subnet) === backend.subnetwork
        : linkAt(subnet, 'network') === backend.network &&
          regionOf(identityOf(subnet).scope) === regionOf(backend.scope) &&
          String(subnet.purpose ?? 'PRIVATE').startsWith('PRIVATE'),
    )
    .flatMap((subnet) => [subnet, ...(backend.kind === 'zonal' ? asObjects(subnet.secondaryIpRanges) : [])])
    .flatMap(({ ipCidrRange }) => ipRangeOf(asString(ipCidrRange) ?? '') ?? []);
}

/** Both legs, for an address in each stretch that the backends may be in and that the rules tell apart. */
function aimsOf(before: Leg, after: Leg): [Aimed, Aimed][] {
  const named = [before, after].flatMap(({ footprint }) =>
    firewallOf(footprint.graph, after.backend.network).flatMap(({ destinations }) => destinations),
  );
  if (named.length === 0) return [[before, after]];
  const ranges = rangesOf(after);
  return edgesOf([...named, ...ranges])
    .filter((ip) => ranges.length === 0 || holdsIp(ranges, ip))
    .map((destination) => [
      { ...before, destination },
      { ...after, destination },
    ]);
}

type Flow = { rules: FirewallRule[]; ranges: string[]; port: Backend['port'] };

function flowsOf(leg: Aimed): Record<'health probes' | 'proxies', Flow> {
  const {
    footprint: { graph },
    listener,
    backend,
  } = leg;
  const rules = rulesAt(leg, backend.network);
  const probeRanges = probeRangesOf([listener.type === 'TP' ? 'EN' : (listener.type ?? 'GA')]);
  return {
    'health probes': { rules, ranges: backend.probe ? probeRanges : [], port: backend.probe?.port },
    proxies: { rules, ranges: proxyRangesOf(listener, graph), port: backend.port },
  };
}

const hasUnknownRules = ({ footprint }: Leg): boolean =>
  [...footprint.unknown.keys()].some((link) => link.includes('/firewalls/'));

/** How the firewall shuts Google out of a backend that it let in. `isSure` unless the port is not known. */
export function closures(before: Leg, after: Leg): Closure[] {
  const found = aimsOf(before, after).map((legs) => [...closuresAt(...legs)]);
  if (found.every((some) => some.length > 0)) return found[0];
  return found
    .flat()
    .slice(0, 1)
    .map((closure) => ({
      ...closure,
      text: `${closure.text}, depending on the backends’ addresses`,
      isSure: false,
    }));
}

/** For a group that ran nothing here before, whose tags may be any: it is shut out only if no rule lets Google in. */
export function closuresToNew(before: Leg, after: Leg): Closure[] {
  const isComparable = [before, after].every(({ backend }) => BEHIND_FIREWALL.has(backend.kind));
  if (!isComparable || before.backend.network !== after.backend.network || hasUnknownRules(after)) return [];
  const shutRange = ({ rules, ranges, port }: Flow): string | undefined =>
    ranges.find((range) => {
      const source = ipRangeOf(range)?.from;
      if (source === undefined || typeof port !== 'number') return false;
      return !targetsIn(rules).some((target) => admits(rules, { source, protocol: 'TCP', port, target }));
    });
  const [old, next] = [flowsOf(before), flowsOf(after)];
  return (['health probes', 'proxies'] as const).flatMap((who) => {
    // If the rules that were read did not admit Google to the old backends either, something else admits it.
    const wasOpen = typeof old[who].port === 'number' && old[who].ranges.length > 0 && !shutRange(old[who]);
    const range = wasOpen && shutRange(next[who]);
    return range
      ? { text: `no firewall rule lets ${who} from ${range} in on port ${next[who].port}`, isSure: true }
      : [];
  });
}

type Closure = { rule?: string; text: string; isSure: boolean };

function* closuresAt(before: Aimed, after: Aimed): Generator<Closure> {
  if (!BEHIND_FIREWALL.has(after.backend.kind) || hasUnknownRules(after)) return;
  // No rule of the new backend's network was in view, so their absence says nothing.
  if (firewallOf(before.footprint.graph, after.backend.network).length === 0) return;
  const [old, next] = [flowsOf(before), flowsOf(after)];
  for (const who of ['health probes', 'proxies'] as const) {
    const [was, is] = [old[who], next[who]];
    const all = [...was.rules, ...is.rules];
    const shutAt = ({ rules }: Flow, text: string, port: number, target: string): Packet | undefined => {
      const range = ipRangeOf(text);
      return (range ? sourcesIn(all, [range]).filter((source) => holdsIp([range], source)) : [])
        .map((source) => ({ source, protocol: 'TCP', port, target }))
        .find((packet) => !admits(rules, packet));
    };
    const ports = typeof is.port === 'number' ? [is.port] : portsIn(all, [ALL_PORTS]);
    for (const range of is.ranges) {
      const earlier = was.ranges.includes(range) ? [range] : was.ranges;
      for (const target of targetsIn(was.rules)) {
        const open = ports.filter((port) =>
          earlier.some(
            (one) =>
              !shutAt(was, one, typeof was.port === 'number' && ports.length === 1 ? was.port : port, target),
          ),
        );
        const shut = open.flatMap((port) => shutAt(is, range, port, target) ?? []);
        if (shut.length === 0) continue;
        const where = `${typeof is.port === 'number' ? ` on port ${is.port}` : ''}${target ? ` to VMs with ${target}` : ''}`;
        yield {
          rule: (ruleFor(is.rules, shut[0]) ?? ruleFor(was.rules, shut[0]))?.link,
          text: `the firewall does not let ${who} from ${range} in${where}`,
          isSure: shut.length === open.length,
        };
        return;
      }
    }
  }
}

/** The packets of clients that these rules tell apart. */
function clientPackets(
  rules: FirewallRule[],
  { protocol }: Listener,
  ports: PortRange[],
  targets: string[],
): Packet[] {
  const sources = sourcesIn(rules, GOOGLE_RANGES).filter((source) => !holdsIp(GOOGLE_RANGES, source));
  return (protocol === 'L3_DEFAULT' ? ['TCP', 'UDP'] : [protocol]).flatMap((one) =>
    portsIn(rules, ports).flatMap((port) =>
      targets.flatMap((target) => sources.map((source) => ({ source, protocol: one, port, target }))),
    ),
  );
}

/** Whether the rules in view keep every client of a passthrough load balancer from these ports. */
export function keepsClientsOut(leg: Leg, ports: PortRange[]): boolean {
  const { listener, backend } = leg;
  const lets = (open: PortRange[]): boolean =>
    aimsOf(leg, leg)
      .map(([aimed]) => rulesAt(aimed, backend.network))
      .some((rules) =>
        clientPackets(rules, listener, open, targetsIn(rules)).some((packet) => admits(rules, packet)),
      );
  return lets(listener.ports) && !lets(ports);
}

/** Stands for any client on the internet. */
const STRANGER = ipRangeOf('100.0.0.1/32') as IpRange;

/** A rule that opens the backends' own port to everybody bypasses the proxy and its guards. */
export function* bypassFindings(before: Leg, after: Leg): Generator<Finding> {
  const { kind, network, port } = after.backend;
  if (!BEHIND_FIREWALL.has(kind) || typeof port !== 'number' || hasUnknownRules(after)) return;
  const [rule] = aimsOf(before, after).flatMap((legs) => {
    const [was, is] = legs.map((leg) => rulesAt(leg, network));
    const opened = targetsIn(targetsIn(was).includes('') ? is : was)
      .map((target) => ({ source: STRANGER.from, protocol: 'TCP', port, target }))
      .find((packet) => !admits(was, packet) && admits(is, packet));
    return (opened && ruleFor(is, opened)) ?? [];
  });
  if (rule)
    yield `${Named(rule.link)} opens port ${port} to the internet. A backend with an external IP can then be reached without the load balancer, and Plumbline does not see which have one.`;
}

/** With no proxy in between, the firewall decides which clients get in. */
export function clientFindings(before: Leg, after: Leg): Finding[] {
  const found = aimsOf(before, after).map((legs) => [...clientFindingsAt(...legs)]);
  if (found.every((some) => some.length > 0) || found.flat().length === 0) return found[0];
  return [
    `Which clients the firewall lets reach ${named(after.listener.link)} depends on its address, which is not known.`,
  ];
}

function* clientFindingsAt(before: Aimed, after: Aimed): Generator<Finding> {
  if (hasUnknownRules(after)) return;
  const [was, is] = [before, after].map((leg) => rulesAt(leg, after.backend.network));
  const text = (rules: FirewallRule[]): string =>
    JSON.stringify(rules, (_, value) => (typeof value === 'bigint' ? String(value) : value));
  if (was.length === 0 || text(was) === text(is)) return;
  const packets = clientPackets([...was, ...is], after.listener, after.listener.ports, targetsIn(was)).filter(
    ({ port }) => holdsPort(before.listener.ports, port),
  );
  // A deny for a small range is meant for those clients.
  const isAimed = (rule: FirewallRule | undefined): boolean =>
    rule?.sources.every(({ bits }) => bits > 8) ?? false;
  const lost = packets.find(
    (packet) => admits(was, packet) && !admits(is, packet) && !isAimed(ruleFor(is, packet)),
  );
  const losing = lost && (ruleFor(is, lost) ?? ruleFor(was, lost))?.link;
  if (lost && losing)
    yield {
      kind: 'traffic-stops',
      topic: 'firewall',
      resource: losing,
      cause: `With the change to ${named(losing)}, clients that reached port ${lost.port} of the backends are dropped.`,
      fix: 'A passthrough load balancer keeps the client’s address, so allow the clients’ ranges.',
    };
  // Inside a network, one more range is routine. Opening to every address is not.
  const gained = packets
    .map((packet) => (after.listener.reach === 'internet' ? packet : { ...packet, source: STRANGER.from }))
    .find((packet) => !admits(was, packet) && admits(is, packet));
  const gaining = gained && ruleFor(is, gained)?.link;
  if (gained && gaining)
    yield {
      kind: 'exposure-grows',
      topic: 'firewall',
      resource: gaining,
      cause: `${Named(gaining)} lets more clients reach port ${gained.port} through ${lastSegment(after.listener.link)}.`,
      fix: 'Allow only the ranges that need it.',
    };
}
