import { asList, asObject, asObjects, asStrings } from '@/lib/model/json';
import { valueAt, withValue, type Path } from '@/lib/model/path';
import type { Resource } from '@/lib/model/resource';

export interface NewRoute {
  hosts: string[];
  /** Exact paths, or prefixes that end in `/*`. With none, the whole of the hosts goes to the service. */
  paths: string[];
  service: string;
  /** A route rule can go on to match headers and query parameters. A matcher with rules keeps its own kind. */
  kind: 'pathRules' | 'routeRules';
}

const DEFAULTS = ['defaultService', 'defaultRouteAction', 'defaultUrlRedirect'];
const PRIORITY_STEP = 10;

/** Adds a rule, with the host rule and matcher that it needs. */
export function addRoute(start: Resource, { hosts, paths, service, kind }: NewRoute): Resource {
  const { urlMap, path } = withMatcherFor(start, hosts);
  const matcher = asObject(valueAt(urlMap, path));
  if (paths.length === 0) {
    const rest = Object.entries(matcher).filter(([key]) => !DEFAULTS.includes(key));
    const action = withValue(asObject(matcher.defaultRouteAction), ['weightedBackendServices'], undefined);
    const kept = Object.keys(action).length > 0 && { defaultRouteAction: action };
    return withValue(urlMap, path, { ...Object.fromEntries(rest), ...kept, defaultService: service });
  }
  const list = ['routeRules', 'pathRules'].find((key) => asList(matcher[key]).length > 0) ?? kind;
  const at = [...path, list, asList(matcher[list]).length];
  if (list === 'pathRules') return withValue(urlMap, at, { paths, service });
  const last = asObjects(matcher.routeRules).reduce(
    (most, rule) => Math.max(most, Number(rule.priority) || 0),
    0,
  );
  const matchRules = paths.map((text) =>
    text.endsWith('/*') ? { prefixMatch: text.slice(0, -1) } : { fullPathMatch: text },
  );
  return withValue(urlMap, at, { priority: last + PRIORITY_STEP, matchRules, service });
}

/** The matcher that exactly these hosts use. A new one starts from the map's own default. */
function withMatcherFor(urlMap: Resource, hosts: string[]): { urlMap: Resource; path: Path } {
  const matchers = asList(urlMap.pathMatchers).map(asObject);
  const key = (list: string[]): string => list.toSorted().join();
  const hostRule = asObjects(urlMap.hostRules).find((rule) => key(asStrings(rule.hosts)) === key(hosts));
  const index = hostRule ? matchers.findIndex(({ name }) => name === hostRule.pathMatcher) : -1;
  if (index >= 0) return { urlMap, path: ['pathMatchers', index] };

  const names = new Set(matchers.map((matcher) => matcher.name));
  const stem =
    hosts[0]
      .toLowerCase()
      .replace(/^[^a-z]+/, '')
      .replace(/[^a-z0-9]+/g, '-')
      .slice(0, 56)
      .replace(/-$/, '') || 'all-hosts';
  let name = stem;
  for (let attempt = 2; names.has(name); attempt++) name = `${stem}-${attempt}`;
  const inherited = Object.entries(urlMap).filter(([field]) => DEFAULTS.includes(field));
  return {
    urlMap: {
      ...urlMap,
      hostRules: [
        ...asList(urlMap.hostRules).filter((rule) => rule !== hostRule),
        { hosts, pathMatcher: name },
      ],
      pathMatchers: [...asList(urlMap.pathMatchers), { name, ...Object.fromEntries(inherited) }],
    },
    path: ['pathMatchers', matchers.length],
  };
}

/** Removes a rule, a host rule or a matcher, with the matcher or host rules that existed only for it. */
export function removeRoute(urlMap: Resource, path: Path): Resource {
  const removed = asObject(valueAt(urlMap, path));
  const rest = withValue(urlMap, path, undefined);
  if (path.length > 2) return rest;
  const hostRules = asObjects(rest.hostRules);
  if (path[0] === 'pathMatchers')
    return { ...rest, hostRules: hostRules.filter((rule) => rule.pathMatcher !== removed.name) };
  if (hostRules.some((rule) => rule.pathMatcher === removed.pathMatcher)) return rest;
  const index = asList(rest.pathMatchers)
    .map(asObject)
    .findIndex(({ name }) => name === removed.pathMatcher);
  const matcher = asObject(valueAt(rest, ['pathMatchers', index]));
  const holdsRules = asList(matcher.pathRules).length + asList(matcher.routeRules).length > 0;
  return index < 0 || holdsRules ? rest : withValue(rest, ['pathMatchers', index], undefined);
}
