import type { Json } from '@/lib/model/json';
import type { Condition } from '../condition';
import type { Field, Fields, ValueType } from '../field';
import {
  block,
  byItem,
  choice,
  field,
  flag,
  HEADER_NAME,
  integer,
  keyedBy,
  object,
  oneOf,
  output,
  reference,
  seconds,
  setOf,
  text,
  TEXT,
  TEXTS,
  unique,
} from './build';
import { is, isNot, isSet, needs, onlyOn } from './conditions';

export const HAS_CDN = onlyOn('GA', 'CA');

export const YEAR = 31_622_400;

export const CACHE_MODE: Field = {
  label: 'Cache mode',
  help: '“Force cache all content” ignores “private” and “no-store”, so it can show one user’s response to another.',
  type: oneOf(
    choice('CACHE_ALL_STATIC', 'Cache static content'),
    choice('USE_ORIGIN_HEADERS', 'Use origin headers'),
    choice('FORCE_CACHE_ALL', 'Force cache all content'),
  ),
  common: true,
  default: 'CACHE_ALL_STATIC',
};

const NOT_BY_ORIGIN = needs(
  isNot('cacheMode', 'USE_ORIGIN_HEADERS'),
  'With USE_ORIGIN_HEADERS, the origin decides how long to cache.',
);
const STATIC_ONLY = needs(is('cacheMode', 'CACHE_ALL_STATIC'), 'Only CACHE_ALL_STATIC takes a maximum TTL.');

/** The lifetimes of a policy. Backends count them in seconds and routes as durations. */
export function lifetimes(type: (maxSeconds: number) => ValueType, spell: (seconds: number) => Json): Fields {
  // A mode that takes no lifetime reads it back as zero.
  const lifetime = (label: string, help: string, usual: number, when: Condition, modes: string[]): Field =>
    field(label, help, type(YEAR), {
      common: true,
      when: [when],
      default: (_, policy) =>
        spell(modes.some((mode) => mode === (policy.cacheMode || 'CACHE_ALL_STATIC')) ? usual : 0),
    });
  const both = ['CACHE_ALL_STATIC', 'FORCE_CACHE_ALL'];
  return {
    defaultTtl: lifetime(
      'Default TTL',
      'How long to cache a response that sets no max-age.',
      3600,
      NOT_BY_ORIGIN,
      both,
    ),
    maxTtl: lifetime(
      'Maximum TTL',
      'The longest time to cache a response, whatever the origin asks for.',
      86_400,
      STATIC_ONLY,
      ['CACHE_ALL_STATIC'],
    ),
    clientTtl: lifetime(
      'Client TTL',
      'The largest max-age that is sent to clients.',
      3600,
      NOT_BY_ORIGIN,
      both,
    ),
  };
}

export const negativeCachingPolicy = (ttl: ValueType): Field => ({
  label: 'TTLs by status',
  help: 'Once one is given, only the statuses listed here are cached.',
  type: keyedBy('code', {
    code: field('Status', 'A redirect or error status, such as 404.', integer(300, 599), {
      required: true,
    }),
    ttl: field('TTL', 'At most 30 minutes.', ttl, { common: true }),
  }),
  when: [needs(isSet('negativeCaching'), 'TTLs by status need negativeCaching to be on.')],
});

export const NEGATIVE_CACHING = flag(
  'Negative caching',
  'Caches common errors and redirects, so that the origin gets fewer requests.',
);

export const COALESCING = flag(
  'Request coalescing',
  'Combines simultaneous cache misses for one object into one request to the origin.',
  { default: true },
);

export const staleFor = (type: ValueType): Field => ({
  label: 'Serve while stale',
  help: 'How long an expired response may be served while it is refreshed or the origin is down.',
  type,
});

const keyPart = (label: string, help: string, type = TEXTS): Field => field(label, help, type);
const keyFlag = (label: string, help: string): Field => flag(label, help, { default: true });

export const CACHE_KEY = {
  protocol: keyFlag('Include the protocol', 'HTTP and HTTPS are cached separately.'),
  host: keyFlag('Include the host', 'Each host is cached separately.'),
  query: keyFlag('Include the query', 'Each query string is cached separately.'),
  onlyParameters: keyPart('Only these parameters', 'Other query parameters are left out of the key.'),
  exceptParameters: keyPart('Exclude these parameters', 'These query parameters are left out of the key.'),
  headers: keyPart(
    'Include headers',
    'Request headers whose values become part of the key.',
    unique(setOf(HEADER_NAME)),
  ),
  cookies: keyPart('Include cookies', 'Cookies whose values become part of the key.', setOf(TEXT, 5)),
};

export const cacheKeyPolicy = (fields: Fields): Field =>
  block('Cache key', 'The parts of a request that identify a cached response.', fields);

export const cdnPolicy = (cacheKey: Fields): Field => ({
  label: 'Caching',
  help: 'How Cloud CDN caches responses while it is on.',
  type: object({
    cacheMode: CACHE_MODE,
    ...lifetimes(
      (max) => seconds(0, max),
      (value) => value,
    ),
    cacheKeyPolicy: cacheKeyPolicy(cacheKey),
    // What the server fills in for these three depends on how the policy came to be.
    serveWhileStale: { ...staleFor(seconds(0, 604_800)), default: 86_400, serverChosen: true },
    negativeCaching: { ...NEGATIVE_CACHING, default: true, serverChosen: true },
    signedUrlCacheMaxAgeSec: {
      label: 'Maximum cache age for signed URLs',
      help: 'How long a response to a signed request stays fresh.',
      type: { kind: 'int64', min: 0, unit: 'seconds' },
      default: '3600',
      serverChosen: true,
    },
    negativeCachingPolicy: negativeCachingPolicy(seconds(0, 1800)),
    requestCoalescing: COALESCING,
    bypassCacheOnRequestHeaders: {
      label: 'Bypass cache on request headers',
      help: 'A request with one of these headers goes to the origin.',
      type: unique(
        keyedBy(
          'headerName',
          { headerName: field('Header', 'Its name, in any case.', HEADER_NAME, { required: true }) },
          5,
        ),
      ),
    },
    signedUrlKeyNames: output('Signed URL keys', TEXTS),
  }),
  when: [HAS_CDN],
});

export const ENABLE_CDN = flag('Cloud CDN', 'Caches responses at Google’s edge.', {
  common: true,
  when: [HAS_CDN],
});

export const COMPRESSION: Field = {
  label: 'Compression',
  help: 'Compresses text for clients that accept Brotli or gzip.',
  type: oneOf(choice('DISABLED', 'Off'), choice('AUTOMATIC', 'Automatic')),
  when: [{ ...HAS_CDN, otherwise: 'unused' }],
  default: 'DISABLED',
};

export const EDGE_SECURITY_POLICY: Field = {
  label: 'Edge security policy',
  help: 'A Cloud Armor policy that filters requests before the cache.',
  type: reference('securityPolicies'),
  when: [HAS_CDN],
  update: 'setEdgeSecurityPolicy',
};

export const CUSTOM_HEADERS = byItem(setOf(text({ format: 'header' }), 16), (header) =>
  String(header).split(':')[0].toLowerCase(),
);
