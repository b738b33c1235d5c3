import type { Field, Fields, ValueType } from '../../field';
import { block, COUNT, duration, field, high, medium, PERCENT, seconds } from '../build';
import {
  is,
  kindsBut,
  needs,
  NOT_PROXYLESS,
  notServerless,
  strictly,
  supportedOn,
  typesBut,
} from '../conditions';

const setting = (label: string, help: string, type: ValueType, usual: Field['default']): Field =>
  field(label, help, type, { common: true, default: usual });

const bySuccessRate = (label: string, help: string, type: ValueType, usual: number): Field =>
  field(label, help, type, {
    default: usual,
    when: [strictly(notServerless('Serverless backends cannot be ejected by their success rate.'))],
  });

const OUTLIER_DETECTION = block(
  'Eject unhealthy endpoints',
  'Stops sending traffic for a while to endpoints that keep failing real requests.',
  {
    consecutiveErrors: setting(
      'Errors in a row',
      'This many 5xx responses mark an endpoint. Alone it ejects nothing: the chance below starts at 0%.',
      COUNT,
      5,
    ),
    enforcingConsecutiveErrors: setting(
      'Chance of ejection for errors',
      'How often an endpoint marked for errors is really ejected.',
      PERCENT,
      0,
    ),
    consecutiveGatewayFailure: setting(
      'Gateway failures in a row',
      'This many 502, 503 or 504 responses mark an endpoint.',
      COUNT,
      3,
    ),
    enforcingConsecutiveGatewayFailure: setting(
      'Chance of ejection for gateway failures',
      'How often an endpoint marked for gateway failures is really ejected.',
      PERCENT,
      100,
    ),
    interval: setting(
      'Time between sweeps',
      'Endpoints are ejected and brought back at each sweep.',
      duration(),
      { seconds: '1' },
    ),
    baseEjectionTime: setting(
      'Ejection time',
      'Multiplied by the number of times that the endpoint has been ejected.',
      duration(),
      { seconds: '30' },
    ),
    maxEjectionPercent: setting(
      'Most endpoints ejected',
      'The largest share that may be out at once.',
      PERCENT,
      50,
    ),
    enforcingSuccessRate: bySuccessRate(
      'Chance of ejection for success rate',
      'How often an endpoint that does much worse than the rest is really ejected.',
      PERCENT,
      100,
    ),
    successRateMinimumHosts: bySuccessRate(
      'Fewest endpoints to compare',
      'With fewer busy endpoints, success rates are not compared.',
      COUNT,
      5,
    ),
    successRateRequestVolume: bySuccessRate(
      'Fewest requests to compare',
      'An endpoint with fewer requests in a sweep is left out.',
      COUNT,
      100,
    ),
    successRateStdevFactor: bySuccessRate(
      'Distance from the mean',
      'In thousandths of a standard deviation: 1900 is 1.9.',
      COUNT,
      1900,
    ),
  },
  {
    common: true,
    presenceMatters: true,
    when: [
      needs({ types: typesBut('CA', 'CP') }, 'The classic scheme (EXTERNAL) has no outlier detection.', {
        fix: 'Remove it, or move the service to the EXTERNAL_MANAGED scheme.',
      }),
      ...supportedOn(['GA', 'RA', 'IA', 'XA', 'SM'], ['GP', 'XP']),
      needs(
        { anyOf: [{ level: ['global'] }, is('protocol', 'HTTP', 'HTTPS', 'HTTP2', 'H2C')] },
        'On a regional service, outlier detection needs an HTTP protocol.',
      ),
      needs(
        { anyOf: [{ level: ['global'] }, { backends: kindsBut('serverless') }] },
        'A regional service with serverless backends has no outlier detection.',
      ),
      needs(
        { backends: kindsBut('globalInternet', 'regionalInternet') },
        'Internet backends have no outlier detection.',
      ),
      NOT_PROXYLESS,
    ],
    drift: high(
      'Failing endpoints are ejected by different rules.',
      'Failing endpoints keep getting traffic.',
      'Endpoints that keep failing are now ejected.',
    ),
  },
);

const limit = (label: string, help: string, usual?: number): Field =>
  field(label, help, COUNT, { default: usual, when: [strictly(NOT_PROXYLESS)] });

const CIRCUIT_BREAKERS = block(
  'Circuit breakers',
  'Limits beyond which requests fail at once and spare the backends. Unset means no limit.',
  {
    maxRequests: field('Requests at once', 'To the whole service.', COUNT),
    maxConnections: limit('Connections at once', 'To the whole service.'),
    maxPendingRequests: limit('Requests waiting', 'For a free connection.'),
    maxRequestsPerConnection: limit('Requests on one connection', '1 turns keep-alive off.'),
    maxRetries: limit('Retries at once', 'To the whole service.', 1),
  },
  {
    when: [
      ...supportedOn(['RA', 'IA', 'XA', 'RP', 'SM'], ['IP', 'XP']),
      notServerless('Serverless backends have no circuit breakers.'),
    ].map(strictly),
    drift: medium(
      'Requests are turned away at a different load.',
      'Nothing limits the load on the backends.',
    ),
  },
);

export const RESILIENCE: Fields = {
  outlierDetection: OUTLIER_DETECTION,
  circuitBreakers: CIRCUIT_BREAKERS,
  connectionDraining: block(
    'Connection draining',
    'Lets requests finish on a backend that is being removed.',
    {
      drainingTimeoutSec: field(
        'Draining time',
        'How long they have. 0 cuts them off at once.',
        seconds(0, 3600),
        {
          default: 0,
          drift: medium(
            'Requests on a removed backend have a different time to finish.',
            'Requests on a removed backend are cut off at once.',
          ),
        },
      ),
    },
    { drift: medium('Requests on a removed backend have a different time to finish.') },
  ),
};
