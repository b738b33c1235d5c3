import { asObject, asObjects, asString, asStrings, type JsonObject } from '@/lib/model/json';
import { parseLink, partsOf, toLink } from '@/lib/model/link';
import { matchesWhole } from '@/lib/routing/regex';
import { Named, named, some, type Finding, type Harm } from '../finding';
import type { Journey } from '../journey';
import type { Service } from '../service';

/** A service, and the action of the route that leads to it. */
export type Stop = { service: Service; action: JsonObject };

/** These only say where a visitor came from. */
const TRACKING = /^(utm_\w+|gclid|gbraid|wbraid|dclid|fbclid|msclkid)$/;

/** A route's own cache policy takes the place of its service's. The two spell the same things differently. */
function cacheAt({ service, action }: Stop): ReturnType<typeof readCache> | undefined {
  const policy = action.cachePolicy ? asObject(action.cachePolicy) : service.cache;
  return policy && readCache(policy);
}

function readCache(policy: JsonObject): {
  isForced: boolean;
  host: boolean;
  only?: string[];
  except: string[];
  parts: string[];
  bypass: string[];
} {
  const key = asObject(policy.cacheKeyPolicy);
  const only = asStrings(key.queryStringWhitelist ?? key.includedQueryParameters);
  const bypass = asObjects(policy.bypassCacheOnRequestHeaders).flatMap(
    ({ headerName }) => asString(headerName) ?? [],
  );
  return {
    isForced: policy.cacheMode === 'FORCE_CACHE_ALL',
    host: key.includeHost !== false,
    only: key.includeQueryString === false ? [] : only.length > 0 ? only : undefined,
    except: asStrings(key.queryStringBlacklist ?? key.excludedQueryParameters),
    parts: [
      ...asStrings(key.includeHttpHeaders ?? key.includedHeaderNames).map(
        (name) => `the header ${name.toLowerCase()}`,
      ),
      ...asStrings(key.includeNamedCookies ?? key.includedCookieNames).map((name) => `the cookie ${name}`),
    ],
    bypass: [...bypass, ...asStrings(policy.cacheBypassRequestHeaderNames)].map((name) => name.toLowerCase()),
  };
}

/** A cache that may give one user's answer to another. A bucket's files are the same for everybody. */
export function* cacheFindings(before: Stop, after: Stop): Generator<Finding> {
  const { link, isBucket, unknown } = after.service;
  const next = cacheAt(after);
  if (!next || isBucket || !before.service.resource || unknown.has('cdnPolicy')) return;
  const old = (!before.service.isBucket && cacheAt(before)) || readCache({});
  const harm = (topic: string, cause: string, fix: string): Harm => ({
    kind: 'exposure-grows',
    topic,
    resource: link,
    cause,
    fix,
  });
  if (next.isForced && !old.isForced)
    yield harm(
      'cache-mode',
      `Every response from ${named(link)} is cached, even one marked private, so one user’s page can be served to the next.`,
      'Use USE_ORIGIN_HEADERS or CACHE_ALL_STATIC, unless all of it is public.',
    );
  const holds = (cache: typeof old, name: string): boolean =>
    (cache.only?.includes(name) ?? true) && !cache.except.includes(name);
  const parameters = [...(old.only ?? []), ...next.except].filter(
    (name) => holds(old, name) && !holds(next, name) && !TRACKING.test(name),
  );
  const dropped = [
    ...(old.host && !next.host ? ['the host'] : []),
    ...(!old.only && next.only
      ? [next.only.length > 0 ? 'most of the query' : 'the query']
      : parameters.map((name) => `the parameter ${name}`)),
    ...old.parts.filter((part) => !next.parts.includes(part)),
  ];
  if (dropped.length > 0)
    yield harm(
      'cache-key',
      `The cache key of ${named(link)} leaves out ${some(dropped)}, so different requests get the same cached response.`,
      'Keep everything that the response depends on in the cache key.',
    );
  const cached = old.bypass.filter((name) => !next.bypass.includes(name));
  if (cached.length > 0)
    yield harm(
      'cache-bypass',
      `Requests with the header ${some(cached)} no longer bypass the cache of ${named(link)}.`,
      'Keep the bypass if their responses are personal.',
    );
}

/** The origins whose scripts may call with the user's cookies. */
function trustedBy(action: JsonObject): { origins: string[]; patterns: string[] } {
  const { allowCredentials, disabled, allowOrigins, allowOriginRegexes } = asObject(action.corsPolicy);
  return allowCredentials === true && disabled !== true
    ? { origins: asStrings(allowOrigins), patterns: asStrings(allowOriginRegexes) }
    : { origins: [], patterns: [] };
}

/** `example.com`, or `example.co.uk` where a country has a second level that anybody can register under. */
function domainOf(origin: string): string {
  const host = origin.replace(/^\w+:\/\/|:\d+$/g, '');
  return host
    .split('.')
    .slice(/\.[a-z]{2,3}\.[a-z]{2}$/.test(host) ? -3 : -2)
    .join('.');
}

/** What a route's action shares with other sites and other projects. */
export function* actionFindings(before: Journey | undefined, after: Journey): Generator<Finding> {
  const map = after.route?.resource;
  if (!map) return;
  const harm = (topic: string, cause: string, fix: string): Harm => ({
    kind: 'exposure-grows',
    topic,
    resource: map,
    cause,
    fix,
  });

  const [old, next] = [trustedBy(before?.action ?? {}), trustedBy(after.action)];
  if (next.origins.length + next.patterns.length > 0 && !old.origins.includes('*')) {
    const own = domainOf(after.request.host);
    const trusts = ({ origins, patterns }: typeof old, origin: string): boolean =>
      origins.includes('*') ||
      origins.includes(origin) ||
      patterns.some((pattern) => matchesWhole(pattern, origin));
    const strangers = ['stranger.test', 'stranger.com', `${own}.stranger.test`, `stranger${own}`].map(
      (host) => `https://${host}`,
    );
    const known = old.origins.map(domainOf);
    const added = next.origins.filter((origin) => !trusts(old, origin) && domainOf(origin) !== own);
    const others = added.filter((origin) => !known.includes(domainOf(origin)));
    const isOpen = strangers.some((origin) => trusts(next, origin) && !trusts(old, origin));
    if (isOpen || others.length > 0)
      yield harm(
        'cors',
        `CORS lets scripts of ${isOpen ? 'any site' : some(others)} call with a signed-in user’s credentials, and read the response.`,
        'Name only origins that you trust, or turn off allowCredentials.',
      );
    // Hosts under one domain can have different owners, as on a hosting platform.
    else if (added.length > 0)
      yield `${Named(map)} allows credentials from ${some(added)} too. Who owns that was not checked.`;
    else if (next.patterns.some((pattern) => !old.patterns.includes(pattern)))
      yield `${Named(map)} allows credentials from origins that match a new pattern. Only examples were tried against it.`;
  }

  const { project } = partsOf(map);
  const mirrorOf = (journey: Journey | undefined): string | undefined => {
    const { backendService, mirrorPercent } = asObject(journey?.action.requestMirrorPolicy);
    return mirrorPercent === 0 ? undefined : toLink(asString(backendService) ?? '', project);
  };
  const mirror = mirrorOf(after);
  const elsewhere = parseLink(mirror ?? '')?.project;
  const projects = [
    project,
    ...[mirrorOf(before), ...after.shares.map(({ service }) => service.link)].map(
      (link) => parseLink(link ?? '')?.project,
    ),
  ];
  if (mirror && !projects.includes(elsewhere))
    yield harm(
      'mirror',
      `Requests are copied, with their cookies and bodies, to ${named(mirror)} in project ${elsewhere}.`,
      'Mirror within the project, or make sure that the other may hold this data.',
    );
}
