import { asObject } from '@/lib/model/json';
import type { Field, Fields } from '../../field';
import {
  byItem,
  choice,
  DECIMAL_PERCENT,
  duration,
  field,
  flag,
  HEADER_NAME,
  integer,
  keyedBy,
  list,
  object,
  oneOf,
  reference,
  REGEX,
  seconds,
  setOf,
  text,
  TEXT,
  TEXTS,
  unique,
} from '../build';
import {
  CACHE_KEY,
  CACHE_MODE,
  cacheKeyPolicy,
  COALESCING,
  lifetimes,
  NEGATIVE_CACHING,
  negativeCachingPolicy,
  staleFor,
} from '../cdn';
import {
  ADVANCED_HTTP,
  advisedOnlyIf,
  MESH_ONLY,
  NOT_GRPC,
  NOT_PROXYLESS,
  onlyOn,
  refusing,
} from '../conditions';

// One name may be added twice, and then the order is that of its values.
const additions = (label: string, help: string): Field => ({
  label,
  help,
  type: byItem(
    list(
      object({
        headerName: field('Header', 'Its name.', HEADER_NAME, { required: true }),
        headerValue: field('Value', 'It may use variables, such as {client_region}.', TEXT, {
          common: true,
        }),
        replace: flag('Replace', 'Discards any value that the header already has.', { common: true }),
      }),
      'ordered',
    ),
    (header) => String(asObject(header).headerName).toLowerCase(),
  ),
});

export const HEADER_ACTION: Field = {
  label: 'Change headers',
  help: 'Changes on a route are applied first, then those of its path matcher and URL map.',
  type: object({
    requestHeadersToAdd: additions('Add to requests', 'Before they go to the backend.'),
    requestHeadersToRemove: {
      label: 'Remove from requests',
      help: 'Headers to remove before the request goes to the backend.',
      type: byItem(setOf(HEADER_NAME)),
    },
    responseHeadersToAdd: additions('Add to responses', 'Before they go to the client.'),
    responseHeadersToRemove: {
      label: 'Remove from responses',
      help: 'Headers to remove before the response goes to the client.',
      type: byItem(setOf(HEADER_NAME)),
    },
  }),
  when: [onlyOn(...ADVANCED_HTTP), NOT_PROXYLESS],
};

export const CACHE_POLICY: Field = {
  label: 'Caching',
  help: 'Turns Cloud CDN on for this route, instead of the backend’s own settings.',
  type: object({
    cacheMode: CACHE_MODE,
    ...lifetimes(duration, (seconds) => ({ seconds: String(seconds) })),
    cacheKeyPolicy: cacheKeyPolicy({
      includeProtocol: CACHE_KEY.protocol,
      includeHost: CACHE_KEY.host,
      includeQueryString: CACHE_KEY.query,
      includedQueryParameters: CACHE_KEY.onlyParameters,
      excludedQueryParameters: CACHE_KEY.exceptParameters,
      includedHeaderNames: CACHE_KEY.headers,
      includedCookieNames: CACHE_KEY.cookies,
    }),
    serveWhileStale: { ...staleFor(duration(604_800)), default: { seconds: '86400' } },
    negativeCaching: { ...NEGATIVE_CACHING, default: true },
    negativeCachingPolicy: negativeCachingPolicy(duration(1800)),
    requestCoalescing: COALESCING,
    cacheBypassRequestHeaderNames: {
      label: 'Bypass cache on request headers',
      help: 'A request with one of these headers goes to the origin.',
      type: unique(setOf(HEADER_NAME, 5)),
    },
  }),
  presenceMatters: true,
  when: [onlyOn('GA')],
};

const ADVANCED = onlyOn(...ADVANCED_HTTP);
const SERVICE = reference('backendServices');
const PATH = text({ maxLength: 1024 });

const WEIGHTED_SERVICES: Field = {
  label: 'Split traffic',
  help: 'Each service gets its weight’s share of the requests, whatever the session affinity.',
  type: keyedBy(
    'backendService',
    {
      backendService: {
        label: 'Backend service',
        help: 'Where this share goes.',
        type: reference('backendServices', 'backendBuckets'),
        required: true,
      },
      weight: field('Weight', 'Its share is this, divided by the sum of all weights.', integer(0, 1000), {
        common: true,
        default: 0,
      }),
      headerAction: HEADER_ACTION,
    },
    10,
  ),
  common: true,
  when: [refusing(ADVANCED)],
};

const URL_REWRITE: Field = {
  label: 'Rewrite the URL',
  help: 'Changes what the backend sees. The client is not told.',
  type: object({
    hostRewrite: field('Host', 'Replaces the Host header.', text({ maxLength: 255 })),
    pathPrefixRewrite: field('Path prefix', 'Replaces the part of the path that matched.', PATH),
    pathTemplateRewrite: {
      label: 'Path template',
      help: 'Builds the path from the variables of a template match, such as /{id}.',
      type: PATH,
      when: [refusing(ADVANCED)],
    },
    regexRewrite: {
      label: 'Path by regular expression',
      help: 'Replaces the parts of the path that match.',
      type: object({
        pathPattern: field('Pattern', 'In RE2 syntax.', REGEX, { required: true }),
        pathSubstitution: field('Replacement', 'What a match becomes.', PATH, { required: true }),
      }),
      when: [refusing(ADVANCED)],
    },
  }),
  when: [NOT_PROXYLESS],
};

const RETRY_POLICY: Field = {
  label: 'Retries',
  help: 'Tries a failed request again before the client sees the failure.',
  type: object({
    retryConditions: {
      label: 'Retry on',
      help: 'Any one of these causes a retry.',
      type: setOf(
        oneOf(
          choice('5xx', 'Any 5xx, or no answer', NOT_PROXYLESS),
          choice('gateway-error', '502, 503 or 504', NOT_PROXYLESS),
          choice('connect-failure', 'A failure to connect', NOT_PROXYLESS),
          choice('retriable-4xx', '409', NOT_PROXYLESS),
          choice('refused-stream', 'A refused stream', NOT_PROXYLESS),
          choice('cancelled', 'gRPC cancelled'),
          choice('deadline-exceeded', 'gRPC deadline exceeded'),
          choice('internal', 'gRPC internal'),
          choice('resource-exhausted', 'gRPC resource exhausted'),
          choice('unavailable', 'gRPC unavailable'),
        ),
      ),
    },
    numRetries: field('Retries', 'How many times to try again.', integer(1), { default: 1 }),
    perTryTimeout: field('Timeout of each try', 'Left empty, the route’s timeout.', duration(), {
      when: [NOT_PROXYLESS],
    }),
  }),
  presenceMatters: true,
  when: [ADVANCED],
};

const SHARE = field('Share of requests', 'How many are affected.', DECIMAL_PERCENT, { default: 0 });

const FAULT_INJECTION: Field = {
  label: 'Inject faults',
  help: 'Makes real requests slow or fail on purpose, to test clients.',
  type: object({
    delay: {
      label: 'Delay',
      help: 'Delays requests before sending them to the backend.',
      type: object({
        fixedDelay: field('Delay', 'How long each request is delayed.', duration()),
        percentage: SHARE,
      }),
      presenceMatters: true,
    },
    abort: {
      label: 'Abort',
      help: 'Returns an error without sending the request to the backend.',
      type: object({
        httpStatus: field('Status', 'What the client gets.', integer(200, 599)),
        percentage: SHARE,
      }),
      presenceMatters: true,
    },
  }),
  when: [ADVANCED],
};

const CORS_POLICY: Field = {
  label: 'Cross-origin requests (CORS)',
  help: 'Tells browsers which other sites may call this one.',
  type: object({
    allowOrigins: field('Origins', 'Such as https://app.example.com.', TEXTS, { common: true }),
    allowOriginRegexes: field('Origins by regular expression', 'In RE2 syntax.', setOf(REGEX), {
      when: [
        advisedOnlyIf(
          { types: ['SM'] },
          'Google’s API reference allows these regular expressions only in a mesh.',
        ),
      ],
    }),
    allowMethods: field('Methods', 'The methods that other sites may use.', TEXTS, { common: true }),
    allowHeaders: field('Request headers', 'The headers that other sites may send.', TEXTS),
    exposeHeaders: field('Response headers', 'The headers that other sites may read.', TEXTS),
    maxAge: field('Max age', 'How long a browser may cache the preflight response.', seconds(0), {
      default: 0,
    }),
    allowCredentials: flag('Allow credentials', 'Lets other sites send cookies.'),
    disabled: flag('Disabled', 'Keeps the policy without applying it.'),
  }),
  presenceMatters: true,
  when: [ADVANCED, NOT_GRPC],
};

export const ROUTE_ACTION: Fields = {
  weightedBackendServices: WEIGHTED_SERVICES,
  urlRewrite: URL_REWRITE,
  timeout: {
    label: 'Timeout',
    help: 'For the whole request, retries included. It overrides the service’s.',
    type: duration(),
    when: [ADVANCED, NOT_PROXYLESS],
  },
  retryPolicy: RETRY_POLICY,
  requestMirrorPolicy: {
    label: 'Mirror requests',
    help: 'Sends a copy of requests to another service, and ignores its responses.',
    type: object({
      backendService: field('Backend service', 'Where the copies go.', SERVICE, {
        required: true,
      }),
      mirrorPercent: field('Share mirrored', 'How many requests are copied.', DECIMAL_PERCENT, {
        common: true,
        default: 100,
      }),
    }),
    when: [ADVANCED, NOT_PROXYLESS],
  },
  faultInjectionPolicy: FAULT_INJECTION,
  corsPolicy: CORS_POLICY,
  cachePolicy: CACHE_POLICY,
  maxStreamDuration: field(
    'Maximum stream duration',
    'A stream is closed after this, retries included.',
    duration(),
    {
      when: [MESH_ONLY],
    },
  ),
};
