import { holdsPort } from '@/lib/catalog/rules/port-ranges';
import { actionOf, weightedServicesOf } from '@/lib/catalog/rules/url-map/routes';
import { asObjects, asStrings, type JsonObject } from '@/lib/model/json';
import { remembered } from '@/lib/model/remembered';
import type { Resource } from '@/lib/model/resource';
import { chooseFrontend } from '@/lib/routing/entry';
import {
  formatUrl,
  parseRequest,
  parseUrl,
  RouteError,
  type ParsedRequest,
  type RouteRequest,
} from '@/lib/routing/request';
import { resultOf, WHOLE_WEIGHT, type RouteResult } from '@/lib/routing/route';
import type { Footprint } from './footprint';
import { isStandIn, shareAddress, type Listener } from './listener';
import type { Service } from './service';

export type Share = { service: Service; percent: number };

/** What happens to one request, from its listener to its backends or its redirect. */
export type Journey = {
  listener: Listener;
  request: ParsedRequest;
  /** The rule of the URL map that takes it. A Network load balancer has none. */
  route?: RouteResult;
  /** That rule's action: faults, CORS, mirror, cache and so on. */
  action: JsonObject;
  /** Empty for a redirect. */
  shares: Share[];
  /** False where the proxy, the URL map or the rule's service is not known. */
  isKnown: boolean;
};

/** A request and the redirects that its client then follows. */
export type Trail = {
  journeys: Journey[];
  /** `elsewhere`: the last redirect names a host that is not known to be served here. */
  end: 'arrives' | 'loops' | 'no-listener' | 'elsewhere';
};

/** Browsers give up at about this many. */
const MOST_REDIRECTS = 20;

export function journeyThrough(footprint: Footprint, listener: Listener, request: ParsedRequest): Journey {
  const map = footprint.mapOf(listener);
  if (!map) {
    const { next } = listener;
    const shares =
      next && !next.includes('/urlMaps/')
        ? [{ service: footprint.service(next), percent: WHOLE_WEIGHT }]
        : [];
    return { listener, request, action: {}, shares, isKnown: shares.length > 0 };
  }
  const selection = footprint.select(listener, map, request);
  const route = resultOf(map, selection, request);
  const total = route.destinations.reduce((sum, { weight }) => sum + weight, 0);
  const percents = new Map<string, number>();
  for (const { service, weight } of route.destinations)
    if (weight > 0) percents.set(service, (percents.get(service) ?? 0) + (WHOLE_WEIGHT * weight) / total);
  const named = Math.max(1, weightedServicesOf(selection.route).length);
  return {
    listener,
    request,
    route,
    action: actionOf(selection.route).value,
    shares: [...percents].map(([link, percent]) => ({ service: footprint.service(link), percent })),
    isKnown: route.redirect !== null || route.destinations.length >= named,
  };
}

/**
 * Where a URL goes. Its scheme and port choose the listener, so a redirect on port 80 is the first journey.
 * Throws `RouteError` where no listener takes it, or several do and lead to different places.
 */
export function trailOf(footprint: Footprint, request: RouteRequest): Trail {
  const listener = listenerFor(footprint, request);
  return follow(footprint, journeyThrough(footprint, listener, parseRequest(request)));
}

function listenerFor(footprint: Footprint, request: RouteRequest): Listener {
  const { listeners, graph } = footprint;
  if (listeners.length === 0) {
    const standIns = footprint.standIns();
    if (standIns.length === 1) return standIns[0];
    throw new RouteError('There is no forwarding rule to take the request. Give one, or a single URL map.');
  }
  // Among several load balancers, the one that names the host takes it.
  const url = parseUrl(request.url);
  const naming = listeners.filter((listener) => namesHost(footprint, listener, parseRequest(request).host));
  const near = listeners.filter((one) => naming.some((other) => one === other || shareAddress(one, other)));
  const rules = (near.some((one) => takes(one, url)) ? near : listeners).map(({ resource }) => resource);
  const rule = chooseFrontend(rules, url, graph);
  return listeners.find(({ resource }) => resource === rule) as Listener;
}

const takes = ({ speaks, ports }: Listener, { protocol, port }: URL): boolean =>
  (speaks === protocol.slice(0, -1) || !speaks?.startsWith('http')) &&
  holdsPort(ports, Number(port) || (protocol === 'https:' ? 443 : 80));

/** Whether anything listens on a URL's scheme and port. */
export const listensFor = ({ listeners }: Footprint, url: string): boolean =>
  listeners.some((listener) => takes(listener, parseUrl(url)));

/** The hosts in a map's host rules, without `*`. */
export const hostsOf = remembered(
  (map: Resource): Set<string> =>
    new Set(
      asObjects(map.hostRules)
        .flatMap(({ hosts }) => asStrings(hosts))
        .map((host) => host.toLowerCase())
        .filter((host) => host !== '*'),
    ),
);

/** The ways in which a host rule can name a host: as it is, or with a wildcard. */
export const patternsFor = (host: string): string[] => [
  host,
  ...[...host.matchAll(/[.-]/g)].map(({ index }) => `*${host.slice(index)}`),
];

function namesHost(footprint: Footprint, listener: Listener, host: string): boolean {
  const map = footprint.mapOf(listener);
  const named = map ? hostsOf(map) : new Set<string>();
  return (
    patternsFor(host).some((pattern) => named.has(pattern)) ||
    (listener.tls?.certificates.some(({ hosts }) => hosts?.includes(host)) ?? false)
  );
}

/** Follows redirects for as long as they stay on these load balancers. */
export function follow(footprint: Footprint, first: Journey): Trail {
  const journeys = [first];
  const seen = new Set([formatUrl(first.request)]);
  for (let last = first; last.route?.redirect; journeys.push(last)) {
    const { url } = last.route.redirect;
    if (!URL.canParse(url)) return { journeys, end: 'elsewhere' };
    const headers = [...last.request.headers].filter(([name]) => name !== 'host' && !name.startsWith(':'));
    const request = parseRequest({ url, headers });
    if (seen.has(formatUrl(request)) || seen.size > MOST_REDIRECTS) return { journeys, end: 'loops' };
    seen.add(formatUrl(request));
    const next = nextListener(footprint, last, request);
    if (typeof next === 'string') return { journeys, end: next };
    last = journeyThrough(footprint, next, request);
  }
  return { journeys, end: 'arrives' };
}

function nextListener(
  footprint: Footprint,
  { listener, request }: Journey,
  next: ParsedRequest,
): Listener | 'no-listener' | 'elsewhere' {
  const url = new URL(formatUrl(next));
  const isSameHost = request.host.replace(/:\d+$/, '') === url.hostname;
  if (isStandIn(listener))
    return isSameHost || namesHost(footprint, listener, next.host) ? listener : 'elsewhere';
  const isUnplaced = ({ address }: Listener): boolean => !address.ip && !address.link;
  const beside = (one: Listener): Listener[] =>
    footprint.listeners.filter((other) => one === other || shareAddress(one, other));
  const naming = footprint.listeners.filter((one) => namesHost(footprint, one, next.host));
  const hosting = isSameHost
    ? [
        ...beside(listener),
        ...(isUnplaced(listener) ? footprint.listeners : footprint.listeners.filter(isUnplaced)),
      ]
    : [...beside(listener).filter((one) => naming.includes(one)), ...naming.flatMap(beside)];
  if (hosting.length === 0) return 'elsewhere';
  return hosting.find((one) => takes(one, url)) ?? 'no-listener';
}
