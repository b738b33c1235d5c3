import { lastSegment, type Link } from '@/lib/model/link';
import type { RouteResult } from '@/lib/routing/route';
import type { RequestClass } from './classes';
import type { Journey } from './journey';

/** Where a request goes. Weights are percentages. */
export type Fate = Pick<RouteResult, 'destinations' | 'redirect' | 'rewrite'>;

/** A class of requests that goes somewhere else afterwards. A missing fate means that nothing answers. */
export type Rerouting = Omit<RequestClass, 'sample'> & {
  /** One such request. Its headers are among `conditions`. Empty for a Network load balancer with no known IP. */
  url: string;
  before?: Fate;
  after?: Fate;
};

/** Frontends with the same result. Where there are `gaps`, more may be rerouted than is listed. */
export type FrontendImpact = { frontends: Link[]; reroutings: Rerouting[]; gaps: string[] };

/** The same split compares equal whatever its order and scale. */
export function fateOf(journey: Journey | undefined): Fate | undefined {
  if (!journey) return undefined;
  const destinations = journey.shares
    .map(({ service, percent }) => ({ service: service.link, weight: Number(percent.toFixed(2)) }))
    .sort((a, b) => b.weight - a.weight || a.service.localeCompare(b.service));
  return { destinations, redirect: journey.route?.redirect ?? null, rewrite: journey.route?.rewrite ?? null };
}

type Requests = Pick<RequestClass, 'hosts' | 'path' | 'conditions'>;

/** "shop.example.com/api/*" */
export function describeRequests({ hosts, path }: Requests): string {
  if (hosts.length === 0) return 'Every connection';
  if (hosts[0] === '*') return `${path} on any other host`;
  return path.startsWith('/') ? `${hosts[0]}${path}` : `${hosts[0]} ${path}`;
}

const HOSTS_NAMED = 3;

/** What narrows or widens those requests: "with header x-canary: 1", "also on www.example.com". */
export function describeQualifiers({ hosts, conditions }: Requests): string[] {
  const others = hosts.slice(1).map((host) => (host === '*' ? 'any other host' : host));
  const rest = others.length > HOSTS_NAMED ? ` and ${others.length - HOSTS_NAMED} more` : '';
  return [
    ...conditions.map(({ in: place, name, value }) =>
      place === 'header' ? `with header ${name}: ${value}` : `with ?${name}=${value}`,
    ),
    ...(others.length > 0 ? [`also on ${others.slice(0, HOSTS_NAMED).join(', ')}${rest}`] : []),
  ];
}

/** "api-v1 90%, api-v2 10%" */
export function describeFate(fate: Fate | undefined): string {
  if (!fate) return 'not served';
  if (fate.redirect) return `${fate.redirect.status} redirect to ${fate.redirect.url}`;
  const split = fate.destinations.map(({ service, weight }) => `${lastSegment(service)} ${weight}%`);
  return (split.join(', ') || 'no backend') + (fate.rewrite ? `, as ${fate.rewrite.url}` : '');
}
