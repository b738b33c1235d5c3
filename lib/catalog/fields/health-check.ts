import type { JsonObject } from '@/lib/model/json';
import type { Condition } from '../condition';
import type { Field, Fields } from '../field';
import {
  block,
  choice,
  field,
  flag,
  integer,
  matching,
  NAME,
  object,
  oneOf,
  PORT,
  seconds,
  setOf,
  TEXT,
} from './build';
import { DESCRIPTION, IDENTITY, PROXY_HEADER } from './common';
import {
  allOf,
  always,
  anyOf,
  is,
  isNot,
  isSet,
  isUnset,
  needs,
  PASSTHROUGH,
  typesBut,
  usedOnlyIf,
} from './conditions';

/** An unset specification follows whichever of the two is given, and `port` wins. */
const impliedSpecification = (probe: JsonObject): string =>
  probe.portName && !probe.port ? 'USE_NAMED_PORT' : 'USE_FIXED_PORT';

const NOT_PASSTHROUGH = needs(
  { types: typesBut(...PASSTHROUGH) },
  'A passthrough load balancer has no serving or named port to probe.',
  {
    fix: 'Use USE_FIXED_PORT and give the port.',
  },
);

const NAMED_PORT: Condition[] = [
  NOT_PASSTHROUGH,
  needs({ backends: ['instanceGroup'] }, 'Only instance groups have named ports.', {
    fix: 'Use USE_SERVING_PORT to probe each endpoint’s own port, or USE_FIXED_PORT.',
  }),
  {
    ...always('warn', 'Google now calls USE_NAMED_PORT unsupported.'),
    fix: 'Prefer USE_SERVING_PORT, which probes the named port of the backend service.',
  },
];

const portSpecification = (namedPort: Condition[]): Field => ({
  label: 'Port to probe',
  help: 'Left unset, it follows the port or the port name that you give.',
  type: oneOf(
    choice('USE_FIXED_PORT', 'A fixed port'),
    choice('USE_SERVING_PORT', 'The port that serves traffic', NOT_PASSTHROUGH),
    choice('USE_NAMED_PORT', 'A named port', ...namedPort),
  ),
  common: true,
  default: (_, probe) => impliedSpecification(probe),
});

const SERVING_PORT_DECIDES = needs(
  isNot('portSpecification', 'USE_SERVING_PORT'),
  'USE_SERVING_PORT probes the port that serves traffic, so it takes no port or port name.',
);

const port = (usual: number | undefined): Field =>
  field('Port', 'The port that probes connect to.', PORT, {
    common: true,
    when: [
      SERVING_PORT_DECIDES,
      needs(
        isNot('portSpecification', 'USE_NAMED_PORT'),
        'A check that probes a named port takes no port number.',
      ),
    ],
    default: (_, probe) =>
      (probe.portSpecification || impliedSpecification(probe)) === 'USE_FIXED_PORT' ? usual : undefined,
  });

const PORT_NAME = field('Port name', 'A named port of the instance groups.', NAME, {
  common: true,
  required: [is('portSpecification', 'USE_NAMED_PORT')],
  when: [
    SERVING_PORT_DECIDES,
    usedOnlyIf(
      anyOf(is('portSpecification', 'USE_NAMED_PORT'), allOf(isUnset('portSpecification'), isUnset('port'))),
      'A check that probes a fixed port ignores the port name.',
    ),
    needs(
      anyOf(isSet('portSpecification'), isUnset('portName')),
      'Google now calls a health check’s port name unsupported.',
      {
        otherwise: 'warn',
        fix: 'Give a port, or use USE_SERVING_PORT.',
      },
    ),
  ],
});

const ports = (usual?: number): Fields => ({
  portSpecification: portSpecification(NAMED_PORT),
  port: port(usual),
  portName: PORT_NAME,
});

const ASCII = matching(/^\p{ASCII}*$/u, 'ASCII text', 1024);

const HOST = field('Host header', 'Left empty, probes send the address that they connect to.', TEXT);

const REQUEST_PATH: Field = {
  label: 'Path',
  help: 'A backend is healthy while this path answers 200.',
  type: matching(/^\/\S*$/, 'a path that starts with / and has no spaces'),
  common: true,
  default: '/',
};

const REPLY: Fields = {
  response: field('Expected response', 'Text that a healthy backend’s response must contain.', ASCII),
  proxyHeader: field('Proxy header', 'For backends that expect the PROXY protocol.', PROXY_HEADER, {
    default: 'NONE',
  }),
};

const httpProbe = (usualPort: number): Fields => ({
  ...ports(usualPort),
  requestPath: REQUEST_PATH,
  host: HOST,
  ...REPLY,
});

const streamProbe = (usualPort: number): Fields => ({
  ...ports(usualPort),
  request: field('Text to send', 'Sent once the connection is open.', ASCII),
  ...REPLY,
});

const GRPC_SERVICE = field('gRPC service', 'Left empty, the probe asks about the whole server.', ASCII);

const PROTOCOLS = {
  HTTP: 'HTTP',
  HTTPS: 'HTTPS',
  HTTP2: 'HTTP/2',
  TCP: 'TCP',
  SSL: 'SSL',
  GRPC: 'gRPC',
  GRPC_WITH_TLS: 'gRPC with TLS',
};

const probe = (type: keyof typeof PROTOCOLS, fields: Fields): Field =>
  block(`${PROTOCOLS[type]} probe`, 'What each probe does.', fields, {
    common: true,
    when: [
      needs(is('type', type), `These settings are for a check whose protocol is ${PROTOCOLS[type]}.`, {
        reportedByRule: true,
      }),
    ],
  });

const PERIOD = seconds(1, 300);
const THRESHOLD = integer(1, 10);

const TIMING: Fields = {
  checkIntervalSec: field('Interval', 'The time between probes.', PERIOD, {
    common: true,
    default: 5,
  }),
  timeoutSec: field('Timeout', 'How long a probe waits. It cannot be longer than the interval.', PERIOD, {
    common: true,
    default: 5,
  }),
  healthyThreshold: field(
    'Healthy threshold',
    'How many probes in a row must pass to mark a backend healthy.',
    THRESHOLD,
    {
      default: 2,
    },
  ),
  unhealthyThreshold: {
    label: 'Unhealthy threshold',
    help: 'How many probes in a row must fail to mark a backend unhealthy.',
    type: THRESHOLD,
    default: 2,
  },
};

export const HEALTH_CHECK: Fields = {
  ...IDENTITY,
  type: {
    label: 'Protocol',
    help: 'It can differ from the protocol that serves traffic.',
    type: oneOf(...Object.entries(PROTOCOLS).map(([value, label]) => choice(value, label))),
    required: true,
    update: 'immutable',
  },
  httpHealthCheck: probe('HTTP', httpProbe(80)),
  httpsHealthCheck: probe('HTTPS', httpProbe(443)),
  http2HealthCheck: probe('HTTP2', httpProbe(443)),
  tcpHealthCheck: probe('TCP', streamProbe(80)),
  sslHealthCheck: probe('SSL', streamProbe(443)),
  grpcHealthCheck: probe('GRPC', { ...ports(), grpcServiceName: GRPC_SERVICE }),
  grpcTlsHealthCheck: probe('GRPC_WITH_TLS', {
    portSpecification: portSpecification([always('refuse', 'A gRPC check with TLS has no port name.')]),
    port: port(undefined),
    grpcServiceName: GRPC_SERVICE,
  }),
  ...TIMING,
  logConfig: {
    label: 'Logging',
    help: 'Records each change of a backend’s health.',
    type: object({ enable: flag('Log changes of health', 'Writes them to Cloud Logging.') }),
  },
  sourceRegions: {
    label: 'Source regions',
    help: 'Exactly three regions. Such a check is for Cloud DNS, and a backend service cannot use it.',
    type: setOf(TEXT, 3),
    when: [needs({ level: ['global'] }, 'Only a global check can choose where probes come from.')],
  },
  description: DESCRIPTION,
};

export const legacyHealthCheck = (usualPort: number): Fields => ({
  ...IDENTITY,
  port: field('Port', 'The port that probes connect to.', PORT, {
    common: true,
    default: usualPort,
  }),
  requestPath: REQUEST_PATH,
  host: HOST,
  ...TIMING,
  description: DESCRIPTION,
});
