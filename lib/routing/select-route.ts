import {
  asRoute,
  matchersOf,
  pathRulesOf,
  priorityOf,
  routeRulesOf,
  type Route,
} from '@/lib/catalog/rules/url-map/routes';
import { atRoot } from '@/lib/catalog/rules/values';
import { asObjects, asString, asStrings } from '@/lib/model/json';
import type { Resource } from '@/lib/model/resource';
import { matchRule, type PathMatch } from './match-rule';
import type { ParsedRequest } from './request';

export interface RouteOptions {
  /** A classic load balancer ignores the port when it matches a host. The others match `host:port`. */
  classic?: boolean;
}

export interface Selection {
  route: Route;
  description: string;
  match: PathMatch;
}

interface Matcher {
  route: Route;
  name: string;
  byPath: Map<string, Route>;
  byPriority: Route[];
}

const NO_PREFIX: PathMatch = { length: 0 };

export const routeRulesByPriority = (matcher: Route): Route[] =>
  routeRulesOf(matcher).toSorted((a, b) => priorityOf(a) - priorityOf(b));

/** Indexes a URL map once, and returns the function that picks a request's route by Google's precedence. */
export function routeSelector(
  urlMap: Resource,
  options: RouteOptions,
): (request: ParsedRequest) => Selection {
  const normalise = (host: string): string =>
    (options.classic ? host.replace(/:\d+$/, '') : host).toLowerCase();
  const byName = firstWins(
    matchersOf(urlMap)
      .map(indexMatcher)
      .map((matcher) => [matcher.name, matcher]),
  );
  const byHost = firstWins(
    asObjects(urlMap.hostRules).flatMap((rule) =>
      asStrings(rule.hosts).map(
        (host) => [normalise(host), byName.get(asString(rule.pathMatcher) ?? '')] as const,
      ),
    ),
  );
  return (request) => {
    const matcher = selectMatcher(byHost, normalise(request.host));
    if (!matcher)
      return {
        route: asRoute(atRoot(urlMap), 'map'),
        description: 'Default of the URL map',
        match: NO_PREFIX,
      };
    return (
      selectPathRule(matcher, request.path) ??
      selectRouteRule(matcher, request) ?? {
        route: matcher.route,
        description: `Default of matcher ${matcher.name}`,
        match: NO_PREFIX,
      }
    );
  };
}

const firstWins = <Value>(entries: (readonly [string, Value])[]): Map<string, Value> =>
  new Map(entries.toReversed());

const indexMatcher = (route: Route): Matcher => ({
  route,
  name: asString(route.value.name) ?? '',
  byPath: firstWins(
    pathRulesOf(route).flatMap((rule) => asStrings(rule.value.paths).map((path) => [path, rule] as const)),
  ),
  byPriority: routeRulesByPriority(route),
});

/** The exact host, or else the wildcard with the longest ending. */
function selectMatcher(byHost: Map<string, Matcher | undefined>, host: string): Matcher | undefined {
  let matcher = byHost.get(host);
  for (let start = 0; !matcher && start < host.length; start++)
    if (host[start] === '.' || host[start] === '-') matcher = byHost.get(`*${host.slice(start)}`);
  return matcher ?? byHost.get('*');
}

/** The exact path, or else the longest `/*` prefix, whatever the order of the list. */
function selectPathRule({ byPath, name }: Matcher, path: string): Selection | undefined {
  const select = (pattern: string, length: number): Selection | undefined => {
    const route = byPath.get(pattern);
    return route && { route, description: `Path ${pattern} of matcher ${name}`, match: { length } };
  };
  let selection = path.endsWith('*') ? undefined : select(path, path.length);
  for (let end = path.length; !selection && end > 0; end--)
    if (path[end - 1] === '/') selection = select(`${path.slice(0, end)}*`, end);
  return selection;
}

function selectRouteRule({ byPriority, name }: Matcher, request: ParsedRequest): Selection | undefined {
  for (const route of byPriority) {
    const alternatives = asObjects(route.value.matchRules);
    for (const alternative of alternatives.length > 0 ? alternatives : [{}]) {
      const match = matchRule(alternative, request);
      if (match) return { route, description: `Route rule ${priorityOf(route)} of matcher ${name}`, match };
    }
  }
  return undefined;
}
