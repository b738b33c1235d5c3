import { asObject } from '@/lib/model/json';
import { nameOf } from '@/lib/model/resource';
import { isBlank } from '../../values';
import { cachePolicyIsSound } from '../backend/cdn';
import { error, removing, setTo, type Findings } from '../finding';
import type { Subject } from '../subject';
import { child, isGiven } from '../values';
import { actionOf, routesOf, servicesOf } from './routes';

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
        'Choose what to cache.',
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
