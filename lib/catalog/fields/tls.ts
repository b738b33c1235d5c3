import type { Fields } from '../field';
import {
  byItem,
  choice,
  field,
  matching,
  object,
  oneOf,
  output,
  setOf,
  text,
  TEXTS,
  unique,
  unspecified,
} from './build';
import { DESCRIPTION, IDENTITY } from './common';
import { is, isNot, needs } from './conditions';

const PEM = text({ format: 'pem' });

const OWN_ONLY = needs(isNot('/type', 'MANAGED'), 'Google issues a managed certificate and keeps its key.');

// The API takes the pair at the top or under `selfManaged`, and returns the certificate in both places.
const CERTIFICATE = field('Certificate', 'The chain in PEM form, your own certificate first.', PEM, {
  serverChosen: true,
});

const PRIVATE_KEY = field('Private key', 'In PEM form, with no passphrase. It is never shown again.', PEM, {
  secret: true,
});

export const SSL_CERTIFICATE: Fields = {
  ...IDENTITY,
  type: {
    label: 'Issued by',
    help: 'Google issues and renews a managed certificate once the domains point at the load balancer.',
    type: oneOf(
      choice(
        'MANAGED',
        'Google',
        needs({ level: ['global'] }, 'A regional Compute certificate cannot be managed by Google.', {
          fix: 'Upload a certificate of your own, or use one from Certificate Manager.',
        }),
      ),
      choice('SELF_MANAGED', 'You'),
      unspecified('TYPE_UNSPECIFIED'),
    ),
    common: true,
    default: 'SELF_MANAGED',
  },
  managed: {
    label: 'Managed certificate',
    help: 'What Google is to issue.',
    type: object({
      domains: {
        label: 'Domains',
        help: 'The host names that it covers. Wildcards are not allowed.',
        type: byItem(unique(setOf(text({ format: 'domain' }), 100))),
        required: true,
      },
      status: output('Status'),
      domainStatus: output('Status by domain', { kind: 'map' }),
    }),
    common: true,
    required: true,
    when: [needs(is('type', 'MANAGED'), 'Only a certificate that Google issues takes domains.')],
  },
  // A managed certificate is read back with the chain that Google issued.
  certificate: { ...CERTIFICATE, common: true, when: [{ ...OWN_ONLY, otherwise: 'unused' }] },
  privateKey: { ...PRIVATE_KEY, common: true, when: [OWN_ONLY] },
  selfManaged: {
    label: 'Self-managed certificate',
    help: 'The API also takes the certificate and key here. Give them in only one place.',
    type: object({ certificate: CERTIFICATE, privateKey: PRIVATE_KEY }),
    serverChosen: true,
    when: [OWN_ONLY],
  },
  description: DESCRIPTION,
  expireTime: output('Expires'),
  subjectAlternativeNames: output('Host names', TEXTS),
};

export const SSL_POLICY: Fields = {
  ...IDENTITY,
  profile: {
    label: 'Profile',
    help: 'The set of allowed ciphers. Stricter profiles refuse older clients.',
    type: oneOf(
      choice('COMPATIBLE', 'Compatible'),
      choice('MODERN', 'Modern'),
      choice('RESTRICTED', 'Restricted'),
      choice('FIPS_202205', 'FIPS 140-3'),
      choice('CUSTOM', 'Custom'),
    ),
    common: true,
    default: 'COMPATIBLE',
  },
  minTlsVersion: {
    label: 'Minimum TLS version',
    help: 'Clients that offer only older versions cannot connect.',
    type: oneOf(...[0, 1, 2, 3].map((minor) => choice(`TLS_1_${minor}`, `TLS 1.${minor}`))),
    common: true,
    default: 'TLS_1_0',
  },
  customFeatures: {
    label: 'Allowed ciphers',
    help: 'By name, such as TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256.',
    type: setOf(matching(/^TLS_[A-Z\d_]+$/, 'the name of a cipher suite, starting with TLS_')),
    required: true,
    when: [needs(is('profile', 'CUSTOM'), 'Only the CUSTOM profile takes a list of ciphers.')],
  },
  postQuantumKeyExchange: {
    label: 'Post-quantum key exchange',
    help: 'Whether to agree on X25519MLKEM768 with clients that offer it.',
    type: oneOf(choice('DEFAULT', 'Google decides'), choice('ENABLED', 'On'), choice('DEFERRED', 'Deferred')),
    default: 'DEFAULT',
  },
  description: { ...DESCRIPTION, update: 'immutable' },
  enabledFeatures: output('Enabled ciphers', TEXTS),
  warnings: output('Warnings', TEXTS),
};
