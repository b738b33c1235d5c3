import type { Condition } from '../../condition';
import type { Field, Fields, ValueType } from '../../field';
import {
  choice,
  COUNT,
  field,
  flag,
  FRACTION,
  keyedBy,
  matching,
  object,
  oneOf,
  reference,
  TEXT,
  unique,
  unspecified,
} from '../build';
import { DESCRIPTION, isPassthroughService } from '../common';
import {
  ADVANCED_HTTP,
  anyOf,
  APPLICATION,
  is,
  isNot,
  kindsBut,
  needs,
  notOn,
  onlyOn,
  PASSTHROUGH,
  PROXY_NETWORK,
  supportedOn,
  typesBut,
  unsettledOn,
  unusedOn,
  usedOnlyIf,
} from '../conditions';

const HAS_CAPACITY = needs(
  { backends: kindsBut('serverless', 'globalInternet', 'regionalInternet', 'psc') },
  'Serverless, internet and Private Service Connect backends take no balancing mode or capacity.',
);

const BEHIND_PROXY = needs(
  { types: typesBut(...PASSTHROUGH) },
  'A passthrough load balancer spreads connections by hash, and takes no capacity.',
);

const OVER_HTTP = onlyOn(...APPLICATION, 'SM');
const RATE: ValueType = { kind: 'float', min: 0 };

const PER_INSTANCE = needs(
  { backends: ['instanceGroup'] },
  'Only an instance group has a capacity for each instance.',
  { reportedByRule: true },
);
const PER_ENDPOINT = needs(
  { backends: kindsBut('instanceGroup') },
  'Only an endpoint group has a capacity for each endpoint.',
  { reportedByRule: true },
);

/** A capacity for the whole group, for each instance and for each endpoint. */
function capacities(key: string, label: string, partType: ValueType, ...when: Condition[]): Fields {
  const capacity = (suffix: string, help: string, type: ValueType, ...own: Condition[]): Field =>
    field(label + suffix, help, type, {
      common: true,
      when: [HAS_CAPACITY, BEHIND_PROXY, ...when, ...own],
    });
  return {
    [`${key}PerInstance`]: capacity(
      ' per instance',
      'The target capacity of one VM.',
      partType,
      PER_INSTANCE,
    ),
    [`${key}PerEndpoint`]: capacity(
      ' per endpoint',
      'The target capacity of one endpoint.',
      partType,
      PER_ENDPOINT,
    ),
    [key]: {
      ...capacity(' per group', 'The target capacity of the whole group, whatever its size.', COUNT),
      common: false,
    },
  };
}

export const METRIC: Fields = {
  name: {
    label: 'Metric',
    help: 'The name under which backends report it.',
    type: matching(
      /^[a-z]([-_.a-z\d]*[a-z\d])?$/,
      'lower-case letters, digits, hyphens, dots and underscores, starting with a letter',
      64,
    ),
    required: true,
  },
  dryRun: flag('Dry run', 'Records the metric without balancing by it.'),
};

export const MANAGED_BY: Field = {
  label: 'Managed by',
  help: 'Set by a system that manages this for you.',
  type: object({
    resourceUri: field('Manager', 'The link of the managing resource.', TEXT),
  }),
};

export const BACKEND: Fields = {
  group: {
    label: 'Group',
    help: 'An instance group or a network endpoint group.',
    type: reference('instanceGroups', 'networkEndpointGroups'),
    required: true,
  },
  balancingMode: {
    label: 'Balancing mode',
    help: 'How the load balancer measures whether this backend is full.',
    type: oneOf(
      choice(
        'UTILIZATION',
        'Utilization',
        notOn(...PASSTHROUGH),
        needs({ backends: ['instanceGroup'] }, 'Only instance groups report their CPU use.'),
      ),
      choice('RATE', 'Rate', OVER_HTTP),
      choice(
        'CONNECTION',
        'Connection',
        notOn(...APPLICATION),
        needs(
          anyOf({ types: typesBut('SM') }, is('/protocol', 'TCP')),
          'A mesh service that speaks HTTP or gRPC does not balance by connections.',
        ),
        unsettledOn('SM'),
      ),
      choice('IN_FLIGHT', 'In-flight requests', onlyOn(...ADVANCED_HTTP)),
      choice(
        'CUSTOM_METRICS',
        'Custom metrics',
        ...supportedOn([...APPLICATION, 'SM'], PROXY_NETWORK),
        needs(
          anyOf({ types: typesBut(...PROXY_NETWORK) }, { backends: ['instanceGroup'] }),
          'Endpoint groups behind a proxy Network load balancer balance by connections.',
        ),
      ),
    ),
    common: true,
    when: [HAS_CAPACITY],
    required: [{ backends: ['zonal', 'hybrid'] }],
    default: (service) => (isPassthroughService(service) ? 'CONNECTION' : 'UTILIZATION'),
  },
  maxUtilization: field(
    'Maximum utilization',
    'Above this CPU use, traffic goes to other backends first.',
    FRACTION,
    {
      common: true,
      when: [
        HAS_CAPACITY,
        BEHIND_PROXY,
        usedOnlyIf(
          is('balancingMode', 'UTILIZATION'),
          'Only the UTILIZATION mode looks at CPU use. Google ignores this now, and plans to refuse it.',
        ),
      ],
      default: (service, backend) =>
        !isPassthroughService(service) && (backend.balancingMode || 'UTILIZATION') === 'UTILIZATION'
          ? 0.8
          : undefined,
    },
  ),
  ...capacities(
    'maxRate',
    'Maximum RPS',
    RATE,
    // Where the mode itself is RATE, the error is the mode's.
    needs(
      anyOf({ types: [...APPLICATION, 'SM'] }, is('balancingMode', 'RATE')),
      'Only load balancers that route HTTP count requests.',
    ),
    needs(isNot('balancingMode', 'CONNECTION', 'IN_FLIGHT'), 'This balancing mode takes no rate.'),
  ),
  ...capacities(
    'maxConnections',
    'Maximum connections',
    COUNT,
    needs(isNot('balancingMode', 'RATE', 'IN_FLIGHT'), 'This balancing mode takes no number of connections.'),
    { ...notOn(...APPLICATION), otherwise: 'unused' },
  ),
  ...capacities(
    'maxInFlightRequests',
    'Maximum in-flight requests',
    COUNT,
    onlyOn(...ADVANCED_HTTP),
    needs(
      isNot('balancingMode', 'RATE', 'CONNECTION'),
      'This balancing mode takes no number of requests in flight.',
    ),
    usedOnlyIf(
      anyOf(is('balancingMode', 'IN_FLIGHT'), is('trafficDuration', 'LONG')),
      'Requests in flight are counted only where requests are long.',
    ),
  ),
  capacityScaler: {
    label: 'Capacity scaler',
    help: 'Scales the capacity down. At 0% the backend is drained.',
    type: FRACTION,
    common: true,
    when: [HAS_CAPACITY, { ...BEHIND_PROXY, harmless: [0] }],
    default: 1,
  },
  trafficDuration: {
    label: 'Traffic duration',
    help: 'Long requests take over a second, and are balanced by how many are in flight.',
    type: oneOf(
      choice(
        'SHORT',
        'Short',
        needs(isNot('balancingMode', 'IN_FLIGHT'), 'The IN_FLIGHT mode is for long requests.'),
      ),
      choice('LONG', 'Long'),
      unspecified('TRAFFIC_DURATION_UNSPECIFIED'),
    ),
    when: [HAS_CAPACITY, onlyOn(...ADVANCED_HTTP)],
    required: [is('balancingMode', 'IN_FLIGHT')],
    default: 'SHORT',
  },
  customMetrics: {
    label: 'Custom metrics',
    help: 'Reported by the backends with each response.',
    type: unique(
      keyedBy('name', {
        ...METRIC,
        maxUtilization: field(
          'Maximum utilization',
          'The value at which the backend counts as full.',
          FRACTION,
          {
            common: true,
          },
        ),
      }),
    ),
    when: [HAS_CAPACITY, BEHIND_PROXY],
    required: [is('balancingMode', 'CUSTOM_METRICS')],
  },
  preference: {
    label: 'Preference',
    help: 'Preferred backends are filled before any other gets traffic.',
    type: oneOf(
      choice('DEFAULT', 'Normal'),
      choice('PREFERRED', 'Preferred'),
      unspecified('PREFERENCE_UNSPECIFIED'),
    ),
    when: [unusedOn('CA', 'CP', 'EN', 'IN'), unsettledOn('RA', 'IA', 'RP', 'IP')],
    default: 'DEFAULT',
  },
  failover: flag('Failover backend', 'Gets traffic only when too few of the other backends are healthy.', {
    common: true,
    when: [onlyOn('EN', 'IN')],
  }),
  description: DESCRIPTION,
  orchestrationInfo: MANAGED_BY,
};
