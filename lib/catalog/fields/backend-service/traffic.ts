import type { Resource } from '@/lib/model/resource';
import type { Condition } from '../../condition';
import type { Field, Fields, ValueType } from '../../field';
import {
  block,
  choice,
  COUNT,
  duration,
  field,
  hidden,
  keyedBy,
  list,
  object,
  oneOf,
  OUTSIDE_LINK,
  PERCENT,
  seconds,
  TEXT,
  text,
  unique,
} from '../build';
import { isPassthroughService } from '../common';
import {
  ADVANCED_HTTP,
  advisedOnlyIf,
  always,
  anyOf,
  APPLICATION,
  is,
  isNot,
  kindsBut,
  MESH_ONLY,
  needs,
  NOT_PROXYLESS,
  notOn,
  notServerless,
  onlyOn,
  strictly,
  supportedOn,
  typesBut,
  unsettledOn,
  usedOnlyIf,
} from '../conditions';
import { METRIC } from './backend';

const TWO_WEEKS = 1_209_600;

const HAS_ENDPOINTS_TO_CHOOSE = needs(
  { backends: kindsBut('serverless', 'globalInternet') },
  'With serverless or global internet backends, the load balancer does not choose among endpoints.',
);

const ADVANCED = onlyOn(...ADVANCED_HTTP);
const ENVOY = onlyOn(...ADVANCED_HTTP, 'GP', 'RP', 'IP', 'XP');
const BY_PACKET: Condition[] = [
  notOn(...APPLICATION),
  usedOnlyIf({ types: ['EN', 'IN'] }, 'Google describes this affinity only for passthrough load balancers.'),
];

const POLICIES = [
  choice('ROUND_ROBIN', 'Round robin', ENVOY),
  choice('LEAST_REQUEST', 'Least request', ENVOY, NOT_PROXYLESS),
  choice('RANDOM', 'Random', ENVOY, NOT_PROXYLESS),
  choice('RING_HASH', 'Ring hash', ENVOY),
  choice('MAGLEV', 'Maglev', NOT_PROXYLESS),
  choice('WEIGHTED_ROUND_ROBIN', 'Weighted round robin', ADVANCED, NOT_PROXYLESS),
  choice('WEIGHTED_MAGLEV', 'Weighted Maglev', onlyOn('EN')),
  choice(
    'ORIGINAL_DESTINATION',
    'Original destination',
    onlyOn('RA', 'IA', 'XA', 'RP', 'IP', 'XP', 'SM'),
    NOT_PROXYLESS,
  ),
  hidden(
    'WEIGHTED_GCP_RENDEZVOUS',
    'Weighted rendezvous hash',
    always('warn', 'Google’s guides don’t say where this policy works.'),
  ),
];

/** In a list of preferences, a client passes over what it cannot follow. */
const ANY_POLICY = oneOf(...POLICIES.map((policy) => ({ ...policy, when: undefined })));

const usualPolicy = (service: Resource): string =>
  isPassthroughService(service) || (service.sessionAffinity || 'NONE') !== 'NONE' ? 'MAGLEV' : 'ROUND_ROBIN';

const cookie = (maxSeconds?: number): Fields => ({
  name: field('Name', 'The cookie’s name.', TEXT),
  path: field('Path', 'The paths that browsers send it to.', TEXT),
  ttl: field('TTL', 'At 0 it lasts until the browser closes.', duration(maxSeconds), {
    default: { seconds: '0' },
  }),
});

export const AFFINITY: Fields = {
  sessionAffinity: {
    label: 'Session affinity',
    help: 'Sends a client’s requests to the same endpoint, as far as health and capacity allow.',
    type: oneOf(
      choice('NONE', 'None'),
      choice('CLIENT_IP', 'Client IP', NOT_PROXYLESS),
      choice('GENERATED_COOKIE', 'Generated cookie', onlyOn(...APPLICATION, 'SM'), NOT_PROXYLESS),
      choice('HTTP_COOKIE', 'HTTP cookie', ADVANCED, NOT_PROXYLESS),
      choice('STRONG_COOKIE_AFFINITY', 'Stateful cookie', ADVANCED, NOT_PROXYLESS),
      choice('HEADER_FIELD', 'Header field', ADVANCED),
      choice('CLIENT_IP_PROTO', 'Client IP and protocol', ...BY_PACKET),
      choice('CLIENT_IP_PORT_PROTO', 'Client IP, port and protocol', ...BY_PACKET),
      choice('CLIENT_IP_NO_DESTINATION', 'Client IP, no destination', onlyOn('IN')),
    ),
    common: true,
    when: [HAS_ENDPOINTS_TO_CHOOSE],
    default: 'NONE',
  },
  affinityCookieTtlSec: {
    label: 'Affinity cookie TTL',
    help: 'At 0 it lasts until the browser closes.',
    type: seconds(0, TWO_WEEKS),
    when: [
      usedOnlyIf(
        is('sessionAffinity', 'GENERATED_COOKIE', 'HTTP_COOKIE'),
        'Only cookie affinity uses this TTL.',
      ),
    ],
    default: 0,
  },
  strongSessionAffinityCookie: {
    label: 'Stateful cookie',
    help: 'It names the endpoint, so affinity survives changes to the group.',
    type: object(cookie(TWO_WEEKS)),
    common: true,
    when: [
      usedOnlyIf(
        is('sessionAffinity', 'STRONG_COOKIE_AFFINITY'),
        'Only STRONG_COOKIE_AFFINITY uses this cookie.',
      ),
    ],
  },
  localityLbPolicy: {
    label: 'Locality policy',
    help: 'How traffic is spread inside a zone. Most kinds of session affinity need Ring hash or Maglev.',
    type: oneOf(...POLICIES),
    // Classic Application services with affinity have been read back with MAGLEV.
    when: [
      strictly(notOn('CP', 'IN')),
      strictly(
        needs(
          anyOf({ types: typesBut('CA') }, isNot('sessionAffinity', 'NONE')),
          'A classic Application Load Balancer has no locality policy.',
        ),
      ),
      { ...notOn('CA', 'CP'), harmless: ['MAGLEV'] },
      strictly(HAS_ENDPOINTS_TO_CHOOSE),
    ],
    default: usualPolicy,
  },
  consistentHash: {
    label: 'Consistent hash',
    help: 'What is hashed to choose an endpoint.',
    type: object({
      httpHeaderName: field('Header', 'Requests with the same value go to the same endpoint.', TEXT, {
        when: [
          usedOnlyIf(is('/sessionAffinity', 'HEADER_FIELD'), 'Only HEADER_FIELD affinity hashes a header.'),
        ],
      }),
      httpCookie: block('Cookie', 'The load balancer sets it if a request does not have it.', cookie(), {
        when: [
          usedOnlyIf(is('/sessionAffinity', 'HTTP_COOKIE'), 'Only HTTP_COOKIE affinity hashes a cookie.'),
        ],
      }),
      minimumRingSize: {
        label: 'Minimum ring size',
        help: 'A larger ring spreads load more evenly.',
        type: { kind: 'int64', min: 1 },
        default: '1024',
      },
    }),
    when: [
      ADVANCED,
      HAS_ENDPOINTS_TO_CHOOSE,
      needs(
        is('localityLbPolicy', 'RING_HASH', 'MAGLEV'),
        'Hashing needs localityLbPolicy to be RING_HASH or MAGLEV.',
      ),
    ].map(strictly),
  },
  customMetrics: {
    label: 'Custom metrics for endpoint weights',
    help: 'Reported by the backends with each response.',
    type: unique(keyedBy('name', METRIC)),
    when: [
      ADVANCED,
      usedOnlyIf(
        is('localityLbPolicy', 'WEIGHTED_ROUND_ROBIN'),
        'Only WEIGHTED_ROUND_ROBIN uses these metrics.',
      ),
    ],
  },
  localityLbPolicies: {
    label: 'Locality policies',
    help: 'In order of preference. A gRPC client uses the first one that it supports.',
    type: list(
      object({
        policy: block('Built-in policy', 'One that gRPC provides.', {
          name: field('Policy', 'How it spreads requests.', ANY_POLICY),
        }),
        customPolicy: block('Custom policy', 'One that is installed in the clients.', {
          name: field('Name', 'The name that it is registered under.', text({ maxLength: 256 })),
          data: field('Settings', 'JSON that is passed to the policy.', TEXT),
        }),
      }),
      'ordered',
    ),
    when: [MESH_ONLY],
  },
  serviceLbPolicy: {
    label: 'Service load balancing policy',
    help: 'Controls how traffic is spread over regions and zones.',
    type: OUTSIDE_LINK,
    when: supportedOn(['GA', 'XA', 'GP', 'XP', 'SM'], ['RA', 'IA']),
  },
  subsetting: {
    label: 'Subsetting',
    help: 'Gives each client or proxy a subset of the backends, so that the service can have more backends.',
    type: object({
      policy: {
        label: 'Policy',
        help: 'How the subsets are chosen.',
        type: oneOf(choice('NONE', 'Off'), choice('CONSISTENT_HASH_SUBSETTING', 'By consistent hash')),
        default: 'NONE',
      },
    }),
    when: [
      onlyOn('IN', 'IA', 'SM'),
      unsettledOn('SM'),
      advisedOnlyIf(
        { types: typesBut('IA') },
        'Subsetting on a regional internal Application Load Balancer is in Preview.',
      ),
    ],
  },
};

const setting = (label: string, help: string, type: ValueType, usual: Field['default']): Field =>
  field(label, help, type, { common: true, default: usual });

const bySuccessRate = (label: string, help: string, type: ValueType, usual: number): Field =>
  field(label, help, type, {
    default: usual,
    when: [strictly(notServerless('Serverless backends cannot be ejected by their success rate.'))],
  });

const OUTLIER_DETECTION: Field = {
  label: 'Eject unhealthy endpoints',
  help: 'Outlier detection: stops sending traffic for a while to endpoints that keep failing real requests.',
  type: object({
    consecutiveErrors: setting(
      'Errors in a row',
      'After this many 5xx responses, an endpoint can be ejected. Also set the chance of ejection, which is 0% by default.',
      COUNT,
      5,
    ),
    enforcingConsecutiveErrors: setting(
      'Chance of ejection for errors',
      'The chance that an endpoint with that many errors is ejected.',
      PERCENT,
      0,
    ),
    consecutiveGatewayFailure: setting(
      'Gateway failures in a row',
      'After this many 502, 503 or 504 responses, an endpoint can be ejected.',
      COUNT,
      3,
    ),
    enforcingConsecutiveGatewayFailure: setting(
      'Chance of ejection for gateway failures',
      'The chance that an endpoint with that many gateway failures is ejected.',
      PERCENT,
      100,
    ),
    interval: setting('Analysis interval', 'How often endpoints are ejected or brought back.', duration(), {
      seconds: '1',
    }),
    baseEjectionTime: setting(
      'Base ejection time',
      'Multiplied by the number of times that the endpoint has been ejected.',
      duration(),
      { seconds: '30' },
    ),
    maxEjectionPercent: setting(
      'Maximum share ejected',
      'The largest share of endpoints that may be ejected at once.',
      PERCENT,
      50,
    ),
    enforcingSuccessRate: bySuccessRate(
      'Chance of ejection for success rate',
      'The chance that an endpoint with a much lower success rate than the rest is ejected.',
      PERCENT,
      100,
    ),
    successRateMinimumHosts: bySuccessRate(
      'Minimum endpoints to compare',
      'With fewer busy endpoints, success rates are not compared.',
      COUNT,
      5,
    ),
    successRateRequestVolume: bySuccessRate(
      'Minimum requests to compare',
      'An endpoint with fewer requests in an interval is not compared.',
      COUNT,
      100,
    ),
    successRateStdevFactor: bySuccessRate(
      'Standard deviation factor',
      'In thousandths of a standard deviation: 1900 is 1.9.',
      COUNT,
      1900,
    ),
  }),
  common: true,
  presenceMatters: true,
  when: [
    needs({ types: typesBut('CA', 'CP') }, 'The classic scheme (EXTERNAL) has no outlier detection.', {
      fix: 'Remove it, or move the service to the EXTERNAL_MANAGED scheme.',
    }),
    ...supportedOn(['GA', 'RA', 'IA', 'XA', 'SM'], ['GP', 'XP']),
    needs(
      anyOf({ level: ['global'] }, is('protocol', 'HTTP', 'HTTPS', 'HTTP2', 'H2C')),
      'On a regional service, outlier detection needs an HTTP protocol.',
    ),
    needs(
      anyOf({ level: ['global'] }, { backends: kindsBut('serverless') }),
      'A regional service with serverless backends has no outlier detection.',
    ),
    needs(
      { backends: kindsBut('globalInternet', 'regionalInternet') },
      'Internet backends have no outlier detection.',
    ),
    NOT_PROXYLESS,
  ],
};

const limit = (label: string, help: string, usual?: number): Field =>
  field(label, help, COUNT, { default: usual, when: [strictly(NOT_PROXYLESS)] });

const CIRCUIT_BREAKERS: Field = {
  label: 'Circuit breakers',
  help: 'Above these limits, requests fail at once, to protect the backends. Unset means no limit.',
  type: object({
    maxRequests: field('Maximum parallel requests', 'To the whole service.', COUNT),
    maxConnections: limit('Maximum parallel connections', 'To the whole service.'),
    maxPendingRequests: limit('Maximum pending requests', 'Requests that wait for a free connection.'),
    maxRequestsPerConnection: limit('Maximum requests per connection', '1 turns keep-alive off.'),
    maxRetries: limit('Maximum parallel retries', 'To the whole service.', 1),
  }),
  when: [
    ...supportedOn(['RA', 'IA', 'XA', 'RP', 'SM'], ['IP', 'XP']),
    notServerless('Serverless backends have no circuit breakers.'),
  ].map(strictly),
};

export const RESILIENCE: Fields = {
  outlierDetection: OUTLIER_DETECTION,
  circuitBreakers: CIRCUIT_BREAKERS,
  connectionDraining: {
    label: 'Connection draining',
    help: 'Lets requests finish on a backend that is being removed.',
    type: object({
      drainingTimeoutSec: {
        label: 'Draining timeout',
        help: 'How long open requests have to finish. 0 ends them at once.',
        type: seconds(0, 3600),
        default: 0,
      },
    }),
  },
};
