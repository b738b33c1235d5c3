import { asObject, isObject, type Json } from '@/lib/model/json';
import { toLink } from '@/lib/model/link';
import { linkOf, nameOf } from '@/lib/model/resource';
import { parseSecretReference } from '@/lib/model/secret-reference';
import { FORMATS } from '../../syntax';
import { listed, toNumber } from '../../values';
import { error, exclusive, removing, setTo, warning, type Finding, type Findings } from '../finding';
import { frontendsOf, isStandardClassic, perRun, type Rule, type Subject } from '../subject';
import { atRoot, child, isInUse, objectsIn, repeats, stringsIn, type Located } from '../values';

const MAX_KEYS = 3;
/** 16 bytes in Base64 for URLs. */
const KEY = /^[\w-]{22}(==)?$/;
/** Keys are no part of a resource's body. The document keeps them under this key. */
const KEYS_PATH = ['signedUrlKeys'];

const keysByResource = perRun(
  ({ document }) =>
    new Map(Object.entries(document.signedUrlKeys ?? {}).map(([link, keys]) => [toLink(link), keys])),
);

export function* signedUrlKeysAreSound({ resource, level, inputs }: Subject): Findings {
  const keys = keysByResource(inputs).get(linkOf(resource)) ?? [];
  const refuse = (message: string, fix: string): Finding => error('signed-url-key', KEYS_PATH, message, fix);
  if (keys.length > 0 && level !== 'global')
    yield refuse('Only a global service or bucket has signed URL keys.', 'Remove the keys.');
  if (keys.length > MAX_KEYS)
    yield refuse(
      `There are ${keys.length} signed URL keys, and the limit is ${MAX_KEYS}.`,
      'Remove the oldest.',
    );
  for (const { keyName, keyValue } of keys) {
    if (!FORMATS.name.test(keyName))
      yield refuse(`A key's name must be ${FORMATS.name.expected}.`, `Rename “${keyName.slice(0, 80)}”.`);
    else if (keyValue && !parseSecretReference(keyValue) && !KEY.test(keyValue))
      yield refuse(
        `The value of key ${keyName} must be 16 bytes in Base64 for URLs.`,
        'Make one with: head -c 16 /dev/urandom | base64 | tr +/ -_',
      );
  }
  for (const { keyName } of repeats(keys, (key) => key.keyName))
    yield refuse(`Two keys are called ${keyName}.`, 'Give each its own name.');
}

const NEGATIVE_CODES = [300, 301, 302, 307, 308, 404, 405, 410, 421, 451, 501];
const DEFAULT_TTL = 3600;
const DEFAULT_MAX_TTL = 86_400;
const LIFETIMES = [
  ['defaultTtl', 'default TTL'],
  ['clientTtl', 'client TTL'],
];
const QUERY_LISTS = [
  'queryStringBlacklist',
  'queryStringWhitelist',
  'excludedQueryParameters',
  'includedQueryParameters',
];

const NOT_IN_CACHE_KEY =
  /^(accept(-encoding)?|authority|(proxy-)?authorization|cdn-loop|connection|content-(md5|type)|cookie|date|forwarded|from|host|if-(match|modified-since|none-match)|origin|range|referr?er|user-agent|want-digest|x-csrf-?token|x-forwarded-for|x-user-ip)$|^(access-control|sec-(fetch|gfe|google)|x-(amz|gfe|goog|google))-/i;

function* cdnCanBeOn({ resource, inputs }: Subject): Findings {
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
    ).against([key]);
  const standard = frontendsOf(resource, inputs).find(isStandardClassic);
  if (standard)
    yield error(
      'cdn-premium-tier',
      [key],
      `Cloud CDN needs the Premium tier, and forwarding rule ${nameOf(standard.rule)} is in Standard.`,
      'Turn Cloud CDN off, or use a global rule in the Premium tier.',
      setTo([key], false, 'Turn Cloud CDN off'),
    ).across(standard.rule, ['networkTier']);
}

/** A backend counts a lifetime in seconds, and a route as a duration. */
const secondsOf = (ttl: Json | undefined): number | undefined =>
  toNumber(isObject(ttl) ? (ttl.seconds ?? 0) : ttl);

function* lifetimesAreWithinMax({ value, path }: Located): Findings {
  if ((value.cacheMode || 'CACHE_ALL_STATIC') !== 'CACHE_ALL_STATIC') return;
  const max = secondsOf(value.maxTtl) ?? DEFAULT_MAX_TTL;
  for (const [key, words] of LIFETIMES) {
    const given = secondsOf(value[key]);
    if ((given ?? DEFAULT_TTL) <= max) continue;
    const at = [...path, key];
    const found = (given === undefined ? warning : error)(
      'cdn-ttl-order',
      at,
      `The ${words} (${given ?? DEFAULT_TTL}s${given === undefined ? ' unless set' : ''}) is longer than the maximum TTL (${max}s).`,
      `Lower ${key} or raise maxTtl.`,
      setTo(at, isObject(value[key] ?? value.maxTtl) ? { seconds: String(max) } : max, `Set it to ${max}s`),
    );
    yield found.against([...path, 'maxTtl']);
  }
}

function* oneQueryList(policy: Located): Findings {
  const { value, path } = child(policy, 'cacheKeyPolicy');
  const given = QUERY_LISTS.filter((key) => isInUse(value[key]));
  if (given.length > 1)
    yield exclusive(
      'cdn-one-query-list',
      path,
      given,
      'List the parameters to include or those to leave out.',
    );
}

function* keyHeadersAreAllowed(policy: Located): Findings {
  const key = child(policy, 'cacheKeyPolicy');
  for (const { value, path } of [
    ...stringsIn(key, 'includeHttpHeaders'),
    ...stringsIn(key, 'includedHeaderNames'),
  ])
    if (NOT_IN_CACHE_KEY.test(value))
      yield error(
        'cache-key-header',
        path,
        `Cloud CDN does not allow the header ${value} in a cache key.`,
        'Remove it from the list.',
        removing(`Remove ${value}`, path),
      );
}

function* negativeCodesAreSound(policy: Located): Findings {
  const entries = objectsIn(policy, 'negativeCachingPolicy');
  for (const { value, path } of entries)
    if (!NEGATIVE_CODES.includes(toNumber(value.code) ?? NEGATIVE_CODES[0]))
      yield error(
        'cdn-negative-code',
        [...path, 'code'],
        `Cloud CDN cannot cache the status ${value.code}.`,
        `Use ${listed(NEGATIVE_CODES.map(String), 'or')}.`,
        removing('Remove this entry', path),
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

/** A backend's `cdnPolicy` or a route's `cachePolicy`.   */
export function* cachePolicyIsSound(policy: Located): Findings {
  yield* lifetimesAreWithinMax(policy);
  yield* oneQueryList(policy);
  yield* keyHeadersAreAllowed(policy);
  yield* negativeCodesAreSound(policy);
}

export const CDN_RULES: Rule[] = [
  cdnCanBeOn,
  ({ resource }) => cachePolicyIsSound(child(atRoot(resource), 'cdnPolicy')),
  signedUrlKeysAreSound,
];
