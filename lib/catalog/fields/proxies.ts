import type { Field, Fields } from '../field';
import {
  byItem,
  choice,
  field,
  flag,
  list,
  oneOf,
  OUTSIDE_LINK,
  reference,
  seconds,
  unspecified,
} from './build';
import { byLevel, DESCRIPTION, IDENTITY, PROXY_HEADER } from './common';
import {
  allOf,
  always,
  MESH_ONLY,
  needs,
  notOn,
  onlyOn,
  refusing,
  strictly,
  supportedOn,
  typesBut,
  unsettledOn,
} from './conditions';

const URL_MAP = field('URL map', 'Decides where each request goes.', reference('urlMaps'), {
  required: true,
  update: 'setUrlMap',
});

const KEEP_ALIVE: Field = {
  label: 'HTTP keep-alive timeout',
  help: 'How long an idle connection from a client stays open.',
  type: seconds(5, 1200),
  when: [strictly(onlyOn('GA', 'RA', 'IA', 'XA'))],
  default: 610,
  update: byLevel('patch', 'immutable'),
};

const PROXY_BIND = flag(
  'Intercept inbound traffic',
  'Makes Envoy bind to the address and port of the forwarding rule.',
  { when: [MESH_ONLY] },
);

const CERTIFICATES: Field = {
  label: 'Certificates',
  help: 'Presented to clients. The first is used when no other matches the host name.',
  type: byItem(
    list(
      {
        kind: 'reference',
        to: ['sslCertificates'],
        also: /projects\/[^/]+\/locations\/[^/]+\/certificates\/[^/]+$/,
      },
      'ordered',
    ),
  ),
  common: true,
  when: [needs({ types: typesBut('SM') }, 'A mesh takes its certificates from a server TLS policy.')],
  update: 'setSslCertificates',
};

const CERTIFICATE_MAP: Field = {
  label: 'Certificate map',
  help: 'A Certificate Manager map. It is used instead of the certificates listed here.',
  type: OUTSIDE_LINK,
  when: [onlyOn('GA', 'CA', 'GP', 'CP')],
  update: 'setCertificateMap',
};

const SSL_POLICY: Field = {
  label: 'SSL policy',
  help: 'Limits the TLS versions and ciphers that clients may use.',
  type: reference('sslPolicies'),
  common: true,
  when: [unsettledOn('SM')],
  update: byLevel('setSslPolicy', 'patch'),
};

const SERVICE: Field = {
  label: 'Backend service',
  help: 'The service that gets every connection.',
  type: reference('backendServices'),
  common: true,
  update: byLevel('setBackendService', 'immutable'),
};

const CLIENT_ADDRESS_HEADER: Field = {
  label: 'PROXY protocol',
  help: 'Starts each connection to a backend with a line that gives the client’s address. Backends must expect it.',
  type: PROXY_HEADER,
  common: true,
  default: 'NONE',
  update: byLevel('setProxyHeader', 'immutable'),
};

export const HTTP_PROXY: Fields = {
  ...IDENTITY,
  urlMap: URL_MAP,
  httpKeepAliveTimeoutSec: KEEP_ALIVE,
  proxyBind: PROXY_BIND,
  description: DESCRIPTION,
};

export const HTTPS_PROXY: Fields = {
  ...IDENTITY,
  urlMap: URL_MAP,
  sslCertificates: CERTIFICATES,
  certificateMap: CERTIFICATE_MAP,
  sslPolicy: SSL_POLICY,
  serverTlsPolicy: {
    label: 'Client certificates (mTLS)',
    help: 'A server TLS policy that says which client certificates to trust.',
    type: OUTSIDE_LINK,
    update: 'patch',
  },
  quicOverride: {
    label: 'HTTP/3 (QUIC)',
    help: 'Whether the load balancer offers QUIC to clients.',
    type: oneOf(choice('NONE', 'Google decides'), choice('ENABLE', 'On'), choice('DISABLE', 'Off')),
    when: [{ ...onlyOn('GA', 'CA'), acceptedWhere: { types: ['XA'] } }],
    default: 'NONE',
    update: byLevel('setQuicOverride', 'immutable'),
  },
  tlsEarlyData: {
    label: 'TLS early data',
    help: 'Lets a returning client send its request with the handshake. Such a request can be replayed.',
    type: oneOf(
      choice('DISABLED', 'Off'),
      choice('STRICT', 'Safe methods with no query'),
      choice('PERMISSIVE', 'Safe methods'),
      choice('UNRESTRICTED', 'Any request'),
    ),
    when: supportedOn(['GA', 'CA'], ['RA']),
    default: 'DISABLED',
    unsentWhen: allOf({ level: ['regional'] }, { value: 'tlsEarlyData', in: ['DISABLED'] }),
  },
  httpKeepAliveTimeoutSec: KEEP_ALIVE,
  authorizationPolicy: field('Authorization policy', 'A mesh policy on who may call.', OUTSIDE_LINK, {
    when: [MESH_ONLY, always('warn', 'Google says that this field has no effect at present.')],
  }),
  proxyBind: PROXY_BIND,
  description: DESCRIPTION,
};

export const TCP_PROXY: Fields = {
  ...IDENTITY,
  service: SERVICE,
  proxyHeader: CLIENT_ADDRESS_HEADER,
  proxyBind: PROXY_BIND,
  loadBalancingScheme: {
    label: 'Scheme',
    help: 'Needed only where TLS routes choose the backend.',
    type: oneOf(
      choice('EXTERNAL_MANAGED', 'External, managed', onlyOn('GP', 'RP')),
      choice('EXTERNAL', 'External, classic', onlyOn('CP')),
      choice('INTERNAL_MANAGED', 'Internal, managed', onlyOn('IP', 'XP')),
      unspecified('LOAD_BALANCING_SCHEME_UNSPECIFIED'),
    ),
    when: [refusing(notOn('SM'))],
    default: 'LOAD_BALANCING_SCHEME_UNSPECIFIED',
  },
  description: DESCRIPTION,
};

export const SSL_PROXY: Fields = {
  ...IDENTITY,
  service: { ...SERVICE, required: true },
  sslCertificates: CERTIFICATES,
  certificateMap: CERTIFICATE_MAP,
  sslPolicy: SSL_POLICY,
  proxyHeader: CLIENT_ADDRESS_HEADER,
  description: DESCRIPTION,
};

export const GRPC_PROXY: Fields = {
  ...IDENTITY,
  urlMap: { ...URL_MAP, update: 'immutable' },
  validateForProxyless: flag(
    'Proxyless clients',
    'Refuses settings that gRPC clients without a sidecar cannot follow.',
    {
      common: true,
      update: 'immutable',
    },
  ),
  description: DESCRIPTION,
};
