import type { Fields } from '../field';
import {
  block,
  byItem,
  choice,
  field,
  list,
  object,
  oneOf,
  output,
  OUTSIDE_LINK,
  reference,
  setOf,
  text,
  TEXTS,
  unique,
  unspecified,
} from './build';
import { DESCRIPTION, IDENTITY, isGlobal, LABELS } from './common';
import { needs } from './conditions';

const DOMAIN = text({ format: 'domain' });
const PEM = text({ format: 'pem' });

const COMMON: Fields = {
  description: { ...DESCRIPTION, update: 'patch' },
  labels: { ...LABELS.labels, update: 'patch' },
  createTime: output('Created'),
  updateTime: output('Updated'),
};

export const CERTIFICATE_MAP: Fields = {
  ...IDENTITY,
  ...COMMON,
  gclbTargets: output('Used by', list(object({}), 'set')),
};

export const CERTIFICATE_MAP_ENTRY: Fields = {
  ...IDENTITY,
  hostname: field(
    'Host',
    'A host name, or a wildcard such as *.example.com, which covers one label.',
    DOMAIN,
    {
      common: true,
    },
  ),
  matcher: field(
    'Matcher',
    'The primary entry serves clients that name no host, or a host that is not in the map.',
    oneOf(choice('PRIMARY', 'Primary entry'), unspecified('MATCHER_UNSPECIFIED')),
    { common: true },
  ),
  certificates: field(
    'Certificates',
    'Up to four. Each client gets the best one that it supports.',
    byItem(setOf(reference('certificates'), 4)),
    {
      common: true,
      required: true,
      update: 'patch',
    },
  ),
  ...COMMON,
  state: output('State'),
};

export const CERTIFICATE: Fields = {
  ...IDENTITY,
  managed: block(
    'Issued by Google',
    'Google issues and renews it. Give this or a certificate of your own.',
    {
      domains: field(
        'Domains',
        'The host names that it covers. A wildcard needs a DNS authorization.',
        byItem(unique(setOf(DOMAIN, 100))),
        {
          common: true,
          required: true,
        },
      ),
      dnsAuthorizations: field(
        'DNS authorizations',
        'They prove that the domains are yours. With none, each domain must point at the load balancer first.',
        byItem(setOf(reference('dnsAuthorizations'))),
        { common: true },
      ),
      issuanceConfig: field(
        'Issuance config',
        'Your own certificate authority issues the certificate.',
        OUTSIDE_LINK,
      ),
      state: output('State'),
      provisioningIssue: output('Issue', object({})),
      authorizationAttemptInfo: output('State by domain', list(object({}), 'set')),
    },
    { common: true },
  ),
  selfManaged: block(
    'Self-managed',
    'You upload it, and you must renew it.',
    {
      pemCertificate: field('Certificate', 'The chain in PEM form, your own certificate first.', PEM, {
        common: true,
      }),
      pemPrivateKey: field('Private key', 'In PEM form, with no passphrase. It is never shown again.', PEM, {
        common: true,
        secret: true,
      }),
    },
    { common: true },
  ),
  scope: field(
    'Scope',
    'A cross-region internal load balancer needs All regions.',
    oneOf(
      choice('DEFAULT', 'Its own location'),
      choice(
        'ALL_REGIONS',
        'All regions',
        needs({ level: ['global'] }, 'Only a global certificate can serve all regions.'),
      ),
      choice('EDGE_CACHE', 'Media CDN'),
      choice('CLIENT_AUTH', 'Client authentication (backend mTLS)'),
    ),
    { default: 'DEFAULT' },
  ),
  ...COMMON,
  managedIdentity: output('Managed identity', object({})),
  sanDnsnames: output('Host names', TEXTS),
  pemCertificate: output('Chain'),
  expireTime: output('Expires'),
  usedBy: output('Used by', list(object({ name: output('User') }), 'set')),
};

export const DNS_AUTHORIZATION: Fields = {
  ...IDENTITY,
  domain: field('Domain', 'It covers this domain and its wildcard.', DOMAIN, {
    common: true,
    required: true,
  }),
  type: field(
    'DNS record',
    'A record for each project lets several projects, or another provider, hold certificates for one domain.',
    oneOf(
      choice(
        'FIXED_RECORD',
        '_acme-challenge',
        needs({ level: ['global'] }, 'A regional authorization has a record for each project.'),
      ),
      choice('PER_PROJECT_RECORD', 'One for each project'),
      unspecified('TYPE_UNSPECIFIED'),
    ),
    {
      default: (resource) => (isGlobal(resource) ? 'FIXED_RECORD' : 'PER_PROJECT_RECORD'),
    },
  ),
  ...COMMON,
  dnsResourceRecord: output('Record to create', object({})),
};
