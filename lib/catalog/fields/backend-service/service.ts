import { schemeOf } from '@/lib/model/load-balancer-types';
import type { Resource } from '@/lib/model/resource';
import type { Condition } from '../../condition';
import type { Field, Fields } from '../../field';
import {
  choice,
  DECIMAL_PERCENT,
  duration,
  field,
  flag,
  FRACTION,
  HEADER_NAME,
  keyedBy,
  NAME,
  object,
  oneOf,
  OUTSIDE_LINK,
  PORT,
  reference,
  seconds,
  setOf,
  TEXTS,
  unique,
  unspecified,
} from '../build';
import { CACHE_KEY, cdnPolicy, COMPRESSION, CUSTOM_HEADERS, ENABLE_CDN } from '../cdn';
import {
  DESCRIPTION,
  IDENTITY,
  isPassthroughService,
  MIGRATION_STATE,
  PARAMS,
  SCHEME,
  USED_BY,
} from '../common';
import {
  ADVANCED_HTTP,
  allOf,
  always,
  anyOf,
  APPLICATION,
  is,
  isSet,
  kindsBut,
  MESH_ONLY,
  needs,
  NOT_PROXYLESS,
  notOn,
  notServerless,
  onlyOn,
  PROXY_NETWORK,
  typesBut,
  unsettledOn,
  UNTIL_GRPC_FRONTEND,
  unusedOn,
  usedOnlyIf,
} from '../conditions';
import { BACKEND, MANAGED_BY } from './backend';
import { PASSTHROUGH_SETTINGS } from './passthrough';
import { SECURITY } from './security';
import { AFFINITY, RESILIENCE } from './traffic';

const LOGGING_ON = needs(isSet('enable'), 'Logging options need logging to be on.');

const loggedHeaders = (label: string): Field => ({
  label,
  help: 'Their values are written into each entry.',
  type: unique(
    keyedBy('headerName', { headerName: field('Header', 'Its name.', HEADER_NAME, { required: true }) }, 10),
  ),
  when: [LOGGING_ON, onlyOn(...APPLICATION, 'SM')],
});

export const LOGGING: Field = {
  label: 'Logging',
  help: 'Records requests or connections in Cloud Logging.',
  type: object({
    enable: flag('Log traffic', 'Logs are charged by volume.', {
      common: true,
    }),
    sampleRate: field('Sample rate', 'The share of requests or connections that are logged.', FRACTION, {
      common: true,
      when: [{ ...LOGGING_ON, harmless: [0] }],
      // With logging off, the rate is read back as 0, as 1 or not at all.
      default: (_, logging) => (!logging.enable && logging.sampleRate === 0 ? 0 : 1),
    }),
    optionalMode: {
      label: 'Optional fields',
      help: 'Details, such as TLS versions, that log entries leave out by default.',
      type: oneOf(
        choice('EXCLUDE_ALL_OPTIONAL', 'None'),
        choice('INCLUDE_ALL_OPTIONAL', 'All'),
        choice('CUSTOM', 'Custom list'),
      ),
      when: [LOGGING_ON],
      default: 'EXCLUDE_ALL_OPTIONAL',
    },
    optionalFields: field('Fields to include', 'Such as tls.protocol.', TEXTS, {
      when: [
        LOGGING_ON,
        needs(is('optionalMode', 'CUSTOM'), 'A list of fields needs optionalMode to be CUSTOM.'),
      ],
    }),
    loggingHttpRequestHeaders: loggedHeaders('Request headers to log'),
    loggingHttpResponseHeaders: loggedHeaders('Response headers to log'),
  }),
  common: true,
  when: [unsettledOn('SM')],
};

const PASSTHROUGH_PROTOCOLS = 'The service of a passthrough load balancer takes TCP, UDP or UNSPECIFIED.';
const NOT_FOR_GRPC = needs(
  { notBehind: 'grpcProxy' },
  'A service behind a gRPC proxy speaks GRPC.',
  UNTIL_GRPC_FRONTEND,
);
const OVER_HTTP: Condition[] = [
  onlyOn(...APPLICATION, 'SM', 'EN'),
  // Google stores an external regional service with an HTTP protocol, though no rule can then use it.
  needs(anyOf({ types: typesBut('EN') }, { notBehind: 'forwardingRule' }), PASSTHROUGH_PROTOCOLS),
  usedOnlyIf({ types: typesBut('EN') }, PASSTHROUGH_PROTOCOLS),
  NOT_FOR_GRPC,
];
const NOT_TO_INTERNET = needs(
  { backends: kindsBut('globalInternet') },
  'A global internet backend takes HTTP, HTTPS or HTTP2.',
);
const BY_PACKET = onlyOn('EN', 'IN');

const PROTOCOLS = oneOf(
  choice('HTTP', 'HTTP', ...OVER_HTTP),
  choice('HTTPS', 'HTTPS', ...OVER_HTTP),
  choice('HTTP2', 'HTTP/2', ...OVER_HTTP),
  choice('H2C', 'HTTP/2 without TLS', onlyOn(...ADVANCED_HTTP), NOT_FOR_GRPC, NOT_TO_INTERNET),
  choice('GRPC', 'gRPC', MESH_ONLY, NOT_TO_INTERNET),
  choice('TCP', 'TCP', notOn(...APPLICATION), NOT_FOR_GRPC, NOT_TO_INTERNET),
  choice('SSL', 'SSL', onlyOn('GP', 'CP')),
  choice('UDP', 'UDP', BY_PACKET),
  choice('UNSPECIFIED', 'Any', BY_PACKET),
);

/** The server fills in a port and a port name on every scheme but this one. */
const unlessInternal =
  (value: string | number) =>
  (service: Resource): string | number | undefined =>
    schemeOf(service) === 'INTERNAL' ? undefined : value;

/** The scheme changes in place only at the last stage of a migration, or the first of its reversal. */
const schemeUpdate = (current: Resource, next = current): string =>
  (schemeOf(current) === 'EXTERNAL' ? current : next).externalManagedMigrationState === 'TEST_ALL_TRAFFIC'
    ? 'update'
    : 'immutable';

const HEADERS_ON_SERVICE: Condition[] = [
  {
    ...onlyOn('GA', 'CA', 'SM'),
    fix: 'Remove them here. On an Application load balancer, a header action in the URL map does the same.',
  },
  unsettledOn('SM'),
];

export const BACKEND_SERVICE: Fields = {
  ...IDENTITY,
  backends: field('Backends', 'The groups that serve the traffic.', keyedBy('group', BACKEND), {
    common: true,
  }),
  protocol: {
    label: 'Protocol to the backends',
    help: 'The protocol from the load balancer to the backends. It can differ from the clients’ protocol.',
    type: PROTOCOLS,
    common: true,
    default: (service) => (isPassthroughService(service) ? 'TCP' : 'HTTP'),
    alsoFilledAs: ['HTTP'],
    required: [{ types: PROXY_NETWORK }],
  },
  portName: {
    label: 'Named port',
    help: 'Traffic goes to the port that has this name in each instance group.',
    type: NAME,
    common: true,
    when: [
      notServerless('A service with serverless backends takes no named port.'),
      unusedOn('EN', 'IN'),
      usedOnlyIf({ backends: ['instanceGroup'] }, 'Only instance groups have named ports.'),
    ],
    default: unlessInternal('http'),
    unsentWhen: { backends: ['serverless'] },
  },
  healthChecks: {
    label: 'Health check',
    help: 'Decides which endpoints get traffic.',
    type: setOf(reference('healthChecks', 'httpHealthChecks', 'httpsHealthChecks'), 1),
    common: true,
    when: [
      needs(
        anyOf(
          { backends: kindsBut('serverless', 'psc', 'globalInternet') },
          allOf({ types: ['SM'] }, { backends: ['globalInternet'] }),
        ),
        'Serverless, Private Service Connect and global internet backends take no health check.',
        { otherwise: 'refuse', reportedByRule: true },
      ),
    ],
  },
  timeoutSec: {
    label: 'Timeout',
    help: 'How long a backend has to answer. For TCP and SSL, how long a connection may be idle.',
    type: seconds(1),
    common: true,
    when: [
      notServerless('A service with serverless backends has a fixed timeout.'),
      NOT_PROXYLESS,
      unusedOn('EN', 'IN'),
    ],
    default: 30,
  },
  loadBalancingScheme: field('Scheme', 'The type of load balancer that the service is for.', SCHEME, {
    default: 'EXTERNAL',
    update: schemeUpdate,
  }),
  enableCDN: ENABLE_CDN,
  cdnPolicy: cdnPolicy({
    includeProtocol: CACHE_KEY.protocol,
    includeHost: CACHE_KEY.host,
    includeQueryString: CACHE_KEY.query,
    queryStringWhitelist: CACHE_KEY.onlyParameters,
    queryStringBlacklist: CACHE_KEY.exceptParameters,
    includeHttpHeaders: CACHE_KEY.headers,
    includeNamedCookies: CACHE_KEY.cookies,
  }),
  compressionMode: COMPRESSION,
  ...SECURITY,
  logConfig: LOGGING,
  ...RESILIENCE,
  ...AFFINITY,
  customRequestHeaders: {
    label: 'Custom request headers',
    help: 'Write each as Name: value. A value may use variables, such as {client_region}.',
    type: CUSTOM_HEADERS,
    when: HEADERS_ON_SERVICE,
  },
  customResponseHeaders: field('Custom response headers', 'Write each as Name: value.', CUSTOM_HEADERS, {
    when: HEADERS_ON_SERVICE,
  }),
  ...PASSTHROUGH_SETTINGS,
  ipAddressSelectionPolicy: {
    label: 'IP version to the backends',
    help: 'For backends that have both kinds of address.',
    type: oneOf(
      choice('IPV4_ONLY', 'IPv4'),
      choice('PREFER_IPV6', 'Prefer IPv6'),
      choice('IPV6_ONLY', 'IPv6'),
      unspecified('IP_ADDRESS_SELECTION_POLICY_UNSPECIFIED'),
    ),
    when: [notOn('CA', 'CP', 'EN', 'IN')],
    default: 'IPV4_ONLY',
  },
  maxStreamDuration: field(
    'Maximum stream duration',
    'A stream is closed after this, retries included.',
    duration(),
    {
      when: [MESH_ONLY],
    },
  ),
  serviceBindings: {
    label: 'Service bindings',
    help: 'Service Directory services to use instead of backends.',
    type: setOf(OUTSIDE_LINK),
    when: [MESH_ONLY],
  },
  externalManagedMigrationState: {
    label: 'Migration',
    help: 'How far the service has moved from the classic to the global external type.',
    type: MIGRATION_STATE,
    when: [onlyOn('CA', 'GA')],
  },
  externalManagedMigrationTestingPercentage: {
    label: 'Traffic migrated',
    help: 'The share of requests that the global external type serves.',
    type: DECIMAL_PERCENT,
    when: [
      onlyOn('CA'),
      needs(
        allOf(
          isSet('externalManagedMigrationState'),
          is('externalManagedMigrationState', 'TEST_BY_PERCENTAGE'),
        ),
        'A share applies only while testing with a share of traffic.',
      ),
    ],
  },
  port: field('Port (deprecated)', 'Replaced by the named port.', PORT, {
    when: [always('unused', 'Google has replaced this field with portName.')],
    default: unlessInternal(80),
  }),
  description: DESCRIPTION,
  metadatas: {
    label: 'Deployment metadata',
    help: 'Written by GKE’s controllers.',
    type: { kind: 'map' },
  },
  orchestrationInfo: MANAGED_BY,
  params: PARAMS,
  usedBy: USED_BY,
};
