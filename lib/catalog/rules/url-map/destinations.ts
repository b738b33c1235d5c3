import { asObject, isObject } from '@/lib/model/json';
import { collectionOf, linkOf, nameOf } from '@/lib/model/resource';
import { isBlank, listed, toNumber } from '../../values';
import { cachePolicyIsSound } from '../backend/cdn';
import { error, exclusive, removing, setTo, warning, type Findings } from '../finding';
import type { Rule, Subject } from '../subject';
import { child, isGiven, isInUse, objectsIn, repeats, stringsIn } from '../values';
import { actionOf, routesOf, servicesOf, weightedServicesOf } from './routes';

function* oneDestination({ resource }: Subject): Findings {
  for (const route of routesOf(resource)) {
    const { service, action, redirect } = route.keys;
    const redirects = isObject(route.value[redirect]);
    const splits = weightedServicesOf(route).length > 0;
    const serves = Boolean(route.value[service]);
    if (redirects ? !serves && !isInUse(route.value[action]) : serves !== splits) continue;
    const path = [...route.path, redirects ? redirect : service];
    const given = [
      serves && { words: 'a service', path: [...route.path, service] },
      splits && { words: 'weighted services', path: [...route.path, action, 'weightedBackendServices'] },
      redirects && { words: 'a redirect', path: [...route.path, redirect] },
    ].filter((destination) => destination !== false);
    if (given.length === 0)
      yield error(
        'one-destination',
        path,
        'This route has no destination.',
        'Choose a service, weighted services or a redirect.',
      );
    else if (given.length > 1)
      yield error(
        'one-destination',
        path,
        `A route can have only one destination, and this one has ${listed(
          given.map(({ words }) => words),
          'and',
        )}.`,
        'Keep one of them.',
      ).against(...(redirects ? given.slice(0, -1) : given.slice(1)).map((other) => other.path));
    else
      yield error(
        'redirect-without-action',
        [...route.path, action],
        'A redirected request reaches no backend, so it takes no route action.',
        'Remove the route action, or send the request to a service.',
        removing('Remove the route action', [...route.path, action]),
      ).against(path);
  }
}

function* someWeightIsPositive({ resource }: Subject): Findings {
  for (const route of routesOf(resource)) {
    const split = weightedServicesOf(route);
    if (split.length === 0 || split.some(({ value }) => (toNumber(value.weight) ?? 0) !== 0)) continue;
    const path = [...split[0].path, 'weight'];
    yield (split.length === 1 ? error : warning)(
      'weights-not-all-zero',
      path,
      'No service here has a weight above 0, so none would get the traffic.',
      'Give at least one a weight above 0.',
      split.length === 1 ? setTo(path, 100) : undefined,
    );
  }
}

function* redirectChangesThePathOneWay({ resource }: Subject): Findings {
  for (const route of routesOf(resource)) {
    const { value, path } = child(route, route.keys.redirect);
    if (value.pathRedirect && value.prefixRedirect)
      yield exclusive('redirect-path-or-prefix', path, ['prefixRedirect', 'pathRedirect']);
  }
}

function* redirectLeadsElsewhere({ resource }: Subject): Findings {
  for (const route of routesOf(resource)) {
    const redirect = route.value[route.keys.redirect];
    if (isObject(redirect) && !isInUse({ ...redirect, redirectResponseCode: undefined }))
      yield warning(
        'redirect-loop',
        [...route.path, route.keys.redirect],
        'This redirect changes nothing in the URL, so clients get a redirect loop.',
        'Give a host or a path, or redirect to HTTPS.',
      );
  }
}

function* httpsRedirectIsBehindHttp({ resource, graph }: Subject): Findings {
  const proxy = graph.usersOf(linkOf(resource)).find((user) => collectionOf(user) === 'targetHttpsProxies');
  if (!proxy) return;
  for (const route of routesOf(resource)) {
    const redirect = child(route, route.keys.redirect);
    const path = [...redirect.path, 'httpsRedirect'];
    if (redirect.value.httpsRedirect === true)
      yield warning(
        'https-redirect-behind-http',
        path,
        `HTTPS proxy ${nameOf(proxy)} uses this map. Its clients get a redirect loop if they reach a redirect that changes only the scheme.`,
        'Turn it off here, and give the HTTP frontend a map of its own that redirects.',
        removing('Keep the scheme of the request', path),
      );
  }
}

function* rewriteChangesThePathOneWay({ resource }: Subject): Findings {
  for (const route of routesOf(resource)) {
    const { value, path } = child(actionOf(route), 'urlRewrite');
    const given = ['pathTemplateRewrite', 'regexRewrite', 'pathPrefixRewrite'].filter((key) =>
      isInUse(value[key]),
    );
    if (given.length > 1) yield exclusive('one-path-rewrite', path, given);
  }
}

function* errorPagesAreSound({ resource }: Subject): Findings {
  for (const route of routesOf(resource)) {
    const policy = child(route, route.keys.errorPages);
    const rules = objectsIn(policy, 'errorResponseRules');
    if (route.level === 'map' && rules.length > 0 && !policy.value.errorService)
      yield error(
        'error-pages-bucket',
        [...policy.path, 'errorService'],
        "The map's error pages need a backend bucket.",
        'Choose the bucket that holds them.',
      );
    const codes = rules.flatMap((rule) => stringsIn(rule, 'matchResponseCodes'));
    for (const { value, path } of repeats(codes, (code) => code.value))
      yield error(
        'error-pages-code-once',
        path,
        `${value} already has a page in this policy.`,
        'List each status once.',
        removing(`Remove ${value}`, path),
      );
  }
}

export const DESTINATION_RULES: Rule[] = [
  oneDestination,
  someWeightIsPositive,
  redirectChangesThePathOneWay,
  redirectLeadsElsewhere,
  httpsRedirectIsBehindHttp,
  rewriteChangesThePathOneWay,
  errorPagesAreSound,
];

/** The parts of a cache key that mean nothing to a bucket. */
const FOR_SERVICES = [
  'includeProtocol',
  'includeHost',
  'includeQueryString',
  'excludedQueryParameters',
  'includedCookieNames',
];

export function* routeCachingIsSound({ resource, graph }: Subject): Findings {
  for (const route of routesOf(resource)) {
    if (!asObject(route.value[route.keys.action]).cachePolicy) continue;
    const policy = child(actionOf(route), 'cachePolicy');
    const links = servicesOf(route);
    const guarded = links
      .map((link) => graph.get(link, resource))
      .find((service) => asObject(service?.iap).enabled === true);
    yield* cachePolicyIsSound(policy);
    if (!Object.values(policy.value).some(isGiven))
      yield error(
        'route-cache-empty',
        policy.path,
        'A route’s caching needs at least one setting.',
        'Choose a cache mode.',
        setTo([...policy.path, 'cacheMode'], 'CACHE_ALL_STATIC', 'Cache static content'),
      );
    if (guarded)
      yield error(
        'iap-or-cdn',
        policy.path,
        `This route cannot be cached: backend service ${nameOf(guarded)} has Identity-Aware Proxy on.`,
        'Turn one of them off.',
        removing('Stop caching this route', policy.path),
      );
    if (links.length === 0 || !links.every((link) => link.includes('/backendBuckets/'))) continue;
    const key = child(policy, 'cacheKeyPolicy');
    for (const name of FOR_SERVICES.filter((part) => !isBlank(key.value[part])))
      yield error(
        'bucket-cache-key',
        [...key.path, name],
        `A route to a bucket takes no ${name} in its cache key.`,
        'Remove it.',
        removing('Remove it', [...key.path, name]),
      );
  }
}
