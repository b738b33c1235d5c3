import { isObject, object, objects, text, texts, type Body } from '../json';
import { matchRule, type Match, type Request } from './match';

export type Destination = { service: string; action: Body; redirect: Body | undefined };

/** Where a request ends up: the services that may get it or a redirect's status, and the URL that goes on. */
export type Outcome = { services: string[]; redirectCode?: number; url: string };

const REDIRECT_CODES: Record<string, number> = {
  FOUND: 302,
  SEE_OTHER: 303,
  TEMPORARY_REDIRECT: 307,
  PERMANENT_REDIRECT: 308,
};

export function destinationOf(level: Body, isDefault: boolean): Destination {
  const [service, action, redirect] = isDefault
    ? [level.defaultService, level.defaultRouteAction, level.defaultUrlRedirect]
    : [level.service, level.routeAction, level.urlRedirect];
  return {
    service: text(service),
    action: object(action),
    redirect: isObject(redirect) ? redirect : undefined,
  };
}

/** The candidate with the highest score. A negative score is no match. */
function best<T>(candidates: T[], score: (candidate: T) => number): T | undefined {
  let [winner, highest]: [T | undefined, number] = [undefined, -1];
  for (const candidate of candidates) {
    const points = score(candidate);
    if (points > highest) [winner, highest] = [candidate, points];
  }
  return winner;
}

function matcherFor(map: Body, host: string): Body | undefined {
  const patterns = objects(map.hostRules).flatMap((rule) =>
    texts(rule.hosts).map((pattern) => ({ rule, pattern })),
  );
  const names = [host.toLowerCase(), host.toLowerCase().replace(/:\d+$/, '')];
  const winner = best(patterns, ({ pattern }) => {
    const wanted = pattern.toLowerCase();
    if (names.includes(wanted)) return Number.MAX_SAFE_INTEGER - names.indexOf(wanted);
    return wanted.startsWith('*') && names.some((name) => name.endsWith(wanted.slice(1)))
      ? wanted.length
      : -1;
  });
  return winner && objects(map.pathMatchers).find(({ name }) => name === winner.rule.pathMatcher);
}

function ruleFor(matcher: Body, request: Request): { rule: Body; match: Match } | undefined {
  const patterns = objects(matcher.pathRules).flatMap((rule) =>
    texts(rule.paths).map((pattern) => ({ rule, pattern })),
  );
  const winner = best(patterns, ({ pattern }) => {
    if (pattern === request.path) return Infinity;
    return pattern.endsWith('*') && request.path.startsWith(pattern.slice(0, -1)) ? pattern.length : -1;
  });
  if (winner) return { rule: winner.rule, match: { prefix: winner.pattern.replace(/\*$/, '') } };
  for (const rule of objects(matcher.routeRules).sort(
    (a, b) => Number(a.priority ?? 0) - Number(b.priority ?? 0),
  )) {
    for (const condition of rule.matchRules ? objects(rule.matchRules) : [{}]) {
      const match = matchRule(condition, request);
      if (match) return { rule, match };
    }
  }
  return undefined;
}

function outcomeOf(
  { service, action, redirect }: Destination,
  { prefix, variables }: Match,
  request: Request,
): Outcome {
  const withPrefix = (replacement: string): string =>
    replacement ? replacement + request.path.slice(prefix.length) : request.path;
  const query = request.query && !redirect?.stripQuery ? `?${request.query}` : '';
  if (redirect) {
    const path = text(redirect.pathRedirect) || withPrefix(text(redirect.prefixRedirect));
    const url = `${redirect.httpsRedirect ? 'https' : 'http'}://${redirect.hostRedirect || request.host}${path}${query}`;
    return { services: [], redirectCode: REDIRECT_CODES[text(redirect.redirectResponseCode)] ?? 301, url };
  }
  const { hostRewrite, pathPrefixRewrite, pathTemplateRewrite } = object(action.urlRewrite);
  const path =
    text(pathTemplateRewrite).replace(/\{(\w+)}/g, (_, name: string) => variables?.get(name) ?? '') ||
    withPrefix(text(pathPrefixRewrite));
  const weighted = objects(action.weightedBackendServices).map(({ backendService }) => text(backendService));
  return {
    services: service ? [service] : weighted,
    url: `http://${hostRewrite || request.host}${path}${query}`,
  };
}

export function route(map: Body, request: Request): Outcome {
  const matcher = matcherFor(map, request.host);
  const found = matcher && ruleFor(matcher, request);
  if (found) return outcomeOf(destinationOf(found.rule, false), found.match, request);
  const hasDefault =
    matcher && (matcher.defaultService ?? matcher.defaultRouteAction ?? matcher.defaultUrlRedirect);
  const fallback = destinationOf(hasDefault ? matcher : map, true);
  // A default matches no prefix. A redirect's prefix goes before the path, and a rewrite replaces its first slash.
  return outcomeOf(fallback, { prefix: fallback.redirect ? '' : '/' }, request);
}
