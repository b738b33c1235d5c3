import { anchor, locate } from '@/lib/catalog/keyed-path';
import { matchersOf, priorityOf, routesOf, servicesOf, type Route } from '@/lib/catalog/rules/url-map/routes';
import { diffResources } from '@/lib/diff/diff';
import { sharesOf, splitOf, weightOf, withDestinationKind } from '@/lib/edit/destination';
import { asObject, asObjects, asString, asStrings, sameJson, type JsonObject } from '@/lib/model/json';
import { lastSegment, partsOf, toLink, type Link } from '@/lib/model/link';
import { withValue } from '@/lib/model/path';
import { identityOf, linkOf, type Resource } from '@/lib/model/resource';
import type { RouteMove } from './rollout';

const SPLIT = 'weightedBackendServices';
const MOST_NAMED = 3;

/** A route that sends requests on. `service` is the one that gets them all, and `obstacle` why it can have no rollout. */
export type RouteChoice = { urlMap: Link; route: string; label: string; service?: Link; obstacle?: string };

type Target = Pick<RouteMove, 'route' | 'from' | 'to'>;

const linksOf = (map: Resource, route: Route): Link[] =>
  servicesOf(route).map((text) => toLink(text, identityOf(map).project) ?? text);

export function routeAt(map: Resource, address: string): Route | undefined {
  const path = locate(map, address);
  return path && routesOf(map).find((route) => sameJson([...route.path], [...path]));
}

const few = (items: string[]): string =>
  items.slice(0, MOST_NAMED).join(', ') +
  (items.length > MOST_NAMED ? ` and ${items.length - MOST_NAMED} more` : '');

function labelOf(map: Resource, route: Route): string {
  if (route.level === 'map')
    return asObjects(map.hostRules).length > 0 ? 'the default route for other hosts' : 'all requests';
  const { name } = matchersOf(map)[Number(route.path[1])].value;
  const rules = asObjects(map.hostRules).filter(({ pathMatcher }) => pathMatcher === name);
  const hosts = few(rules.flatMap((rule) => asStrings(rule.hosts))) || `unused matcher ${asString(name)}`;
  if (route.level === 'pathRule') return `${few(asStrings(route.value.paths))} on ${hosts}`;
  if (route.level === 'matcher')
    return route.value.pathRules || route.value.routeRules ? `the default route of ${hosts}` : hosts;
  const paths = asObjects(route.value.matchRules).flatMap(
    ({ prefixMatch, fullPathMatch, regexMatch, pathTemplateMatch }) =>
      asString(fullPathMatch ?? regexMatch ?? pathTemplateMatch) ?? `${asString(prefixMatch) ?? ''}*`,
  );
  return `rule ${priorityOf(route)} (${few(paths) || '*'}) on ${hosts}`;
}

function obstacleTo(map: Resource, route: Route, address: string | undefined): string | undefined {
  const [service, ...others] = linksOf(map, route);
  if (address === undefined) return 'Another rule has the same priority or paths. Make them different first.';
  if (others.length > 0) return 'It splits its requests already. Send them all to one service first.';
  if (splitOf(route).some(({ headerAction }) => headerAction))
    return 'Its weighted service has its own header action. Move that to the rule first.';
  if (partsOf(service).collection !== 'backendServices')
    return 'It leads to a bucket, and Google splits requests only between backend services.';
  if (partsOf(service).project !== identityOf(map).project)
    return 'It leads to a service in another project, whose health Plumbline does not show here.';
  return undefined;
}

export const routeChoicesOf = (map: Resource): RouteChoice[] =>
  routesOf(map).flatMap((route) => {
    const services = linksOf(map, route);
    if (services.length === 0) return [];
    const address = anchor(map, route.path);
    return {
      urlMap: linkOf(map),
      route: address ?? route.path.join('.'),
      label: labelOf(map, route),
      service: services.length === 1 ? services[0] : undefined,
      obstacle: obstacleTo(map, route, address),
    };
  });

/** The new service's percentage. Nothing where the route is gone, or leads to anything but the two. */
export function shareOn(map: Resource, { route: address, from, to }: Target): number | undefined {
  const route = routeAt(map, address);
  const services = route ? linksOf(map, route) : [];
  if (!route || services.length === 0 || services.some((link) => link !== from && link !== to))
    return undefined;
  const shares = splitOf(route).length > 0 ? sharesOf(splitOf(route).map(weightOf)) : [100];
  return shares.reduce((sum, share, index) => sum + (services[index] === to ? share : 0), 0);
}

function withDestination(route: Route, service: Link | undefined, split: JsonObject[]): JsonObject {
  const { keys } = route;
  const plain = withValue(withDestinationKind(route, 'service'), [keys.service], service);
  return split.length > 0 ? withValue(plain, [keys.action, SPLIT], split) : plain;
}

const withRoute = (map: Resource, { path }: Route, value: JsonObject): Resource =>
  (path.length === 0 ? value : withValue(map, path, value)) as Resource;

/** At 0 the route gets the destination that it first had, and at 100 the new service alone. */
export function atShare(
  map: Resource,
  move: Target & Pick<RouteMove, 'original'>,
  percent: number,
): Resource {
  const route = routeAt(map, move.route)!;
  if (percent === 100) return withRoute(map, route, withDestination(route, move.to, []));
  if (percent === 0) {
    const [service, split] = [move.original[route.keys.service], splitOf({ ...route, value: move.original })];
    return withRoute(map, route, withDestination(route, asString(service), split));
  }
  const whole = Number.isInteger(percent) ? 100 : 1000;
  const weight = Math.round((percent * whole) / 100);
  const split = [
    { backendService: move.from, weight: whole - weight },
    { backendService: move.to, weight },
  ];
  return withRoute(map, route, withDestination(route, undefined, split));
}

/** A route's own fields. A default stands in its map or its matcher, beside all the other routes. */
export function ownFieldsOf({ value, level, keys }: Route): JsonObject {
  if (level === 'pathRule' || level === 'routeRule') return value;
  const own = [...Object.values(keys), 'headerAction', ...(level === 'matcher' ? ['name'] : [])];
  return Object.fromEntries(Object.entries(value).filter(([key]) => own.includes(key)));
}

/** A map of nothing but the route, without its destination. As a resource, it can be compared like any other. */
export function restOf(map: Resource, address: string): Resource {
  const route = routeAt(map, address)!;
  const value = ownFieldsOf({ ...route, value: withDestination(route, undefined, []) });
  const frame = { kind: map.kind, selfLink: linkOf(map) };
  if (route.level === 'map') return { ...frame, ...value };
  const { name } = asObject(matchersOf(map)[Number(route.path[1])].value);
  const matcher = route.level === 'matcher' ? value : { name, [String(route.path[2])]: [value] };
  return { ...frame, pathMatchers: [matcher] };
}

export const isRestEdited = (map: Resource, { route, rest }: Pick<RouteMove, 'route' | 'rest'>): boolean =>
  diffResources([rest], [restOf(map, route)], { intent: 'neither' }).length > 0;

/** Where the route leads now, as the end of a sentence. */
export function destinationInWords(map: Resource | undefined, address: string): string {
  const route = map && routeAt(map, address);
  if (!route) return 'no longer exists, or matches other paths';
  const [names, shares] = [linksOf(map, route).map(lastSegment), sharesOf(splitOf(route).map(weightOf))];
  if (names.length === 0) return 'leads to no service';
  return `sends ${names.map((name, index) => `${shares[index] ?? 100}% to ${name}`).join(' and ')}`;
}

/** Monitoring counts a service's requests for the whole load balancer, and not for each route. */
export function servesOthers(
  maps: Resource[],
  move: Pick<RouteMove, 'urlMap' | 'route'>,
  service: Link,
): boolean {
  return maps.some((map) => {
    const own = linkOf(map) === move.urlMap && routeAt(map, move.route);
    return routesOf(map).some((route) => route !== own && linksOf(map, route).includes(service));
  });
}
