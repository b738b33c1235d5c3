import { asObject, asObjects, asString, asStrings, type JsonObject } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import { Named, named, some, type Finding, type Harm } from '../finding';
import type { Footprint } from '../footprint';
import type { Journey } from '../journey';
import { isStandIn } from '../listener';
import { servingBackends, type Service } from '../service';
import { waysOf, workloadsOf, type Way } from '../ways';
import { cacheSkipsPolicy } from './armor';

/** A service, and the action of the route that leads to it. */
type Stop = { service: Service; action: JsonObject };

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
  protocol: boolean;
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
    protocol: key.includeProtocol !== false,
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

const forcedCache = (link: Link): Harm => ({
  kind: 'exposure-grows',
  topic: 'cache-mode',
  resource: link,
  cause: `Every response from ${named(link)} is cached, even one marked private, so one user’s page can be served to the next.`,
  fix: 'Use USE_ORIGIN_HEADERS or CACHE_ALL_STATIC, unless all of it is public.',
});

const asCached = ({ service, action }: Stop): Service =>
  action.cachePolicy ? { ...service, cache: asObject(action.cachePolicy) } : service;

/** A cache that may give one user's answer to another. A bucket's files are the same for everybody. */
export function* cacheFindings(before: Stop, after: Stop): Generator<Finding> {
  const { link, isBucket, unknown } = after.service;
  const next = cacheAt(after);
  // A service's own cache is compared with its other guards.
  if (after.action.cachePolicy) yield* cacheSkipsPolicy(asCached(before), asCached(after));
  if (!next || isBucket || !before.service.resource || unknown.has('cdnPolicy')) return;
  const old = (!before.service.isBucket && cacheAt(before)) || readCache({});
  const harm = (topic: string, cause: string, fix: string): Harm => ({
    kind: 'exposure-grows',
    topic,
    resource: link,
    cause,
    fix,
  });
  if (next.isForced && !old.isForced) yield forcedCache(link);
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

const stopOf = ({ journey, service }: Way): Stop => ({ service, action: journey.action });

const waysTo = (service: Service, footprint: Footprint): Way[] =>
  workloadsOf(service).flatMap((workload) => waysOf(footprint).get(workload) ?? []);

const isForced = (way: Way): boolean => cacheAt(stopOf(way))?.isForced ?? false;

/** A new group beside old ones is more of the same. A new serverless service is another application. */
function hasOtherBackends(service: Service, earlier: Way[]): boolean {
  const known = new Set(earlier.filter(isForced).flatMap((way) => workloadsOf(way.service)));
  const backends = servingBackends(service);
  const fresh = backends.filter(({ workload }) => !known.has(workload));
  return fresh.length === backends.length
    ? fresh.length > 0
    : fresh.some(({ kind }) => kind === 'serverless');
}

const ignoresProtocol = (way: Way): boolean => cacheAt(stopOf(way))?.protocol === false;

/** Google advises a key without the protocol. It only matters where both kinds of request reach one cache. */
function mixesProtocols(service: Service, footprint: Footprint): boolean {
  const ways = waysTo(service, footprint).filter((way) => way.service.link === service.link);
  const spoken = new Set(ways.filter(ignoresProtocol).map(({ journey }) => journey.listener.speaks));
  return spoken.has('http') && spoken.has('https');
}

/** What a cache does that it did not do before, also for a request that reached no service then. */
export function* newCacheFindings(
  was: Journey | undefined,
  way: Way,
  { before, after }: { before: Footprint; after: Footprint },
): Generator<Finding> {
  const { service } = way;
  const { link, isBucket, unknown } = service;
  if (!cacheAt(stopOf(way)) || isBucket || !service.resource) return;
  // The request's own earlier ways settle most cases. To find all ways takes a pass over every route.
  const own = was?.shares.map((share): Way => ({ journey: was, service: share.service })) ?? [];
  const same = own.find((earlier) => earlier.service.link === link);

  if (service.iap && !(same?.service.iap && cacheAt(stopOf(same))))
    yield {
      kind: own.some((earlier) => earlier.service.iap) ? 'protection-removed' : 'exposure-grows',
      topic: 'iap-cache',
      resource: link,
      cause: `${Named(link)} has both Cloud CDN and Identity-Aware Proxy, which Google does not support. If Google accepts it, do not rely on a sign-in for what is cached.`,
      fix: 'Cache only a separate service or bucket that holds public files.',
    };
  if (unknown.has('cdnPolicy')) return;
  if (isForced(way) && hasOtherBackends(service, own) && hasOtherBackends(service, waysTo(service, before)))
    yield forcedCache(link);

  if (!ignoresProtocol(way) || (same && ignoresProtocol(same))) return;
  if (isStandIn(way.journey.listener))
    yield `The cache key of ${named(link)} leaves out the protocol. Whether both HTTP and HTTPS reach it was not checked.`;
  else if (mixesProtocols(service, after) && !mixesProtocols(service, before))
    yield {
      kind: 'exposure-grows',
      topic: 'cache-protocol',
      resource: link,
      cause: `The cache key of ${named(link)} leaves out the protocol, and both HTTP and HTTPS reach it. An HTTPS response can be served unencrypted, and a cached redirect to HTTPS can loop.`,
      fix: 'Keep the protocol in the key, or let the HTTP frontend only redirect.',
    };
}
