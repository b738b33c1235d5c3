import type { Fields } from '../field';
import { choice, field, high, matching, medium, oneOf, output, setOf, TEXTS } from './build';
import { DESCRIPTION, IDENTITY } from './common';
import { is, needs } from './conditions';

export const SSL_POLICY: Fields = {
  ...IDENTITY,
  profile: field(
    'Ciphers',
    'Stricter profiles turn away older clients.',
    oneOf(
      choice('COMPATIBLE', 'Compatible'),
      choice('MODERN', 'Modern'),
      choice('RESTRICTED', 'Restricted'),
      choice('FIPS_202205', 'FIPS 140-3'),
      choice('CUSTOM', 'My own list'),
    ),
    { common: true, default: 'COMPATIBLE', drift: high('Different ciphers are accepted.') },
  ),
  minTlsVersion: field(
    'Oldest TLS version',
    'Clients that offer only older versions cannot connect.',
    oneOf(...[0, 1, 2, 3].map((minor) => choice(`TLS_1_${minor}`, `TLS 1.${minor}`))),
    {
      common: true,
      default: 'TLS_1_0',
      drift: high('Different TLS versions are accepted.'),
    },
  ),
  customFeatures: field(
    'Allowed ciphers',
    'By name, such as TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256.',
    setOf(matching(/^TLS_[A-Z\d_]+$/, 'the name of a cipher suite, starting with TLS_')),
    {
      required: true,
      when: [needs(is('profile', 'CUSTOM'), 'Only the CUSTOM profile takes a list of ciphers.')],
      drift: high('Different ciphers are accepted.'),
    },
  ),
  postQuantumKeyExchange: field(
    'Post-quantum key exchange',
    'Whether to agree on X25519MLKEM768 with clients that offer it.',
    oneOf(choice('DEFAULT', 'Google decides'), choice('ENABLED', 'On'), choice('DEFERRED', 'Not yet')),
    {
      default: 'DEFAULT',
      drift: medium('Clients may agree on keys in another way.'),
    },
  ),
  description: { ...DESCRIPTION, update: 'immutable' },
  enabledFeatures: output('Ciphers in force', TEXTS),
  warnings: output('Warnings', TEXTS),
};
