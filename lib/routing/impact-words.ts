import { lastSegment } from '@/lib/model/link';
import type { Fate, Rerouting } from './impact';

/** "shop.example.com/api/*" */
export function describeRequests({ hosts, path }: Rerouting): string {
  if (hosts.length === 0) return 'Every connection';
  return path.startsWith('/') ? `${hosts[0]}${path}` : `${hosts[0]} ${path}`;
}

const HOSTS_NAMED = 3;

/** What narrows or widens those requests: "with header x-canary: 1", "also on www.example.com". */
export function describeQualifiers({ hosts, conditions }: Rerouting): string[] {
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
