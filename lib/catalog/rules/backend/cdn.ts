import { asObject } from '@/lib/model/json';
import { nameOf } from '@/lib/model/resource';
import { listed, toNumber } from '../../values';
import { error, removing, setTo, type Findings } from '../finding';
import { frontendsOf, isStandardClassic } from '../frontends';
import type { Rule, Subject } from '../subject';
import { atRoot, child, isInUse, objectsIn, repeats } from '../values';
import { signedUrlKeysAreSound } from './signed-url-keys';

const NEGATIVE_CODES = [300, 301, 302, 307, 308, 404, 405, 410, 421, 451, 501];
const DEFAULT_MAX_TTL = 86_400;

function* cdnCanBeOn({ resource, estate }: Subject): Findings {
  // Services and buckets spell the switch differently.
  const key = ['enableCDN', 'enableCdn'].find((name) => resource[name] === true);
  if (!key) return;
  if (asObject(resource.iap).enabled === true)
    yield error(
      'iap-or-cdn',
      ['iap'],
      'Identity-Aware Proxy and Cloud CDN cannot both be on.',
      'Turn one of them off.',
      setTo([key], false, 'Turn Cloud CDN off'),
    );
  const standard = frontendsOf(resource, estate).find(isStandardClassic);
  if (standard)
    yield error(
      'cdn-premium-tier',
      [key],
      `Cloud CDN needs the Premium tier, and forwarding rule ${nameOf(standard.rule)} is in Standard.`,
      'Turn Cloud CDN off, or use a global rule in the Premium tier.',
      setTo([key], false, 'Turn Cloud CDN off'),
    );
}

function* defaultTtlIsWithinMax({ resource }: Subject): Findings {
  const { cacheMode = 'CACHE_ALL_STATIC', defaultTtl, maxTtl } = asObject(resource.cdnPolicy);
  const max = toNumber(maxTtl) ?? DEFAULT_MAX_TTL;
  if (cacheMode === 'CACHE_ALL_STATIC' && (toNumber(defaultTtl) ?? 0) > max)
    yield error(
      'cdn-ttl-order',
      ['cdnPolicy', 'defaultTtl'],
      `The default TTL (${defaultTtl}s) is longer than the maximum (${max}s).`,
      'Shorten the default or lengthen the maximum.',
      setTo(['cdnPolicy', 'defaultTtl'], max, `Set the default to ${max}s`),
    );
}

function* oneQueryList({ resource }: Subject): Findings {
  const { value, path } = child(child(atRoot(resource), 'cdnPolicy'), 'cacheKeyPolicy');
  if (isInUse(value.queryStringWhitelist) && isInUse(value.queryStringBlacklist))
    yield error(
      'cdn-one-query-list',
      [...path, 'queryStringBlacklist'],
      'The cache key lists the query parameters to include (queryStringWhitelist) or to leave out, not both.',
      'Keep one of the lists.',
    );
}

function* negativeCodesAreSound({ resource }: Subject): Findings {
  const entries = objectsIn(child(atRoot(resource), 'cdnPolicy'), 'negativeCachingPolicy');
  for (const { value, path } of entries)
    if (!NEGATIVE_CODES.includes(toNumber(value.code) ?? NEGATIVE_CODES[0]))
      yield error(
        'cdn-negative-code',
        [...path, 'code'],
        `Cloud CDN cannot cache the status ${value.code}.`,
        `Use ${listed(NEGATIVE_CODES.map(String), 'or')}.`,
      );
  for (const { value, path } of repeats(entries, (entry) => toNumber(entry.value.code)))
    yield error(
      'cdn-negative-code-once',
      [...path, 'code'],
      `Status ${value.code} already has a TTL.`,
      'List each status once.',
      removing('Remove this entry', path),
    );
}

export const CDN_RULES: Rule[] = [
  cdnCanBeOn,
  defaultTtlIsWithinMax,
  oneQueryList,
  negativeCodesAreSound,
  signedUrlKeysAreSound,
];
