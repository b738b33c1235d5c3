import type { Fields } from '../../field';
import {
  block,
  critical,
  field,
  flag,
  high,
  object,
  output,
  OUTSIDE_LINK,
  setOf,
  TEXT,
  TEXTS,
} from '../build';
import { EDGE_SECURITY_POLICY } from '../cdn';
import { SECURITY_POLICY_LINK } from '../common';
import { is, MESH_ONLY, needs, PROXY_NETWORK, supportedOn } from '../conditions';

const OTHER_TRUST = high('Backends are trusted on different terms.');

export const SECURITY: Fields = {
  securityPolicy: {
    ...SECURITY_POLICY_LINK,
    when: supportedOn(['GA', 'CA', 'RA', 'IA', 'GP', 'CP', 'EN'], ['XA', 'SM']),
  },
  edgeSecurityPolicy: EDGE_SECURITY_POLICY,
  iap: block(
    'Identity-Aware Proxy',
    'Lets through only people who sign in and have been given access.',
    {
      enabled: flag('Require sign-in', 'It cannot be on together with Cloud CDN.', {
        common: true,
        drift: critical(
          'Whether people must sign in has changed.',
          'Anyone can reach the service without signing in.',
          'People must now sign in, and other clients are turned away.',
        ),
      }),
      oauth2ClientId: field('OAuth client id', 'Left empty, a client that Google manages is used.', TEXT),
      oauth2ClientSecret: field(
        'OAuth client secret',
        'The secret of that client. It is never shown again.',
        TEXT,
        { secret: true },
      ),
      oauth2ClientSecretSha256: output('Digest of the secret'),
    },
    {
      when: supportedOn(['GA', 'CA', 'RA', 'IA'], ['XA', ...PROXY_NETWORK, 'SM']),
      drift: critical(
        'Sign-in to the service has changed.',
        'Anyone can reach the service without signing in.',
      ),
    },
  ),
  tlsSettings: block(
    'TLS to the backends',
    'How the load balancer checks the backends, and proves itself to them.',
    {
      sni: field('Server name', 'Sent in the handshake, and expected in the backend’s certificate.', TEXT),
      subjectAltNames: field(
        'Accepted names',
        'The backend’s certificate must hold one of these.',
        setOf(
          object({
            dnsName: field('Host name', 'A DNS name.', TEXT),
            uniformResourceIdentifier: field('URI', 'Such as a SPIFFE id.', TEXT),
          }),
          5,
        ),
      ),
      authenticationConfig: field(
        'Authentication config',
        'Names the roots to trust and the client certificate to present.',
        OUTSIDE_LINK,
      ),
      identity: field('Managed identity', 'A workload identity that provides both in its place.', TEXT),
    },
    {
      when: [
        needs(is('protocol', 'SSL', 'HTTPS', 'HTTP2'), 'TLS settings need the protocol SSL, HTTPS or HTTP2.'),
      ],
      drift: OTHER_TRUST,
    },
  ),
  securitySettings: block(
    'Backend authentication',
    'For mesh clients, and for private storage outside Google Cloud.',
    {
      clientTlsPolicy: field(
        'Client TLS policy',
        'How mesh clients authenticate to the backends.',
        OUTSIDE_LINK,
        { when: [MESH_ONLY] },
      ),
      subjectAltNames: field('Accepted names', 'The backend’s certificate must hold one of these.', TEXTS, {
        when: [MESH_ONLY],
      }),
      awsV4Authentication: block(
        'AWS signature',
        'Signs requests to a private S3-compatible bucket.',
        {
          accessKeyId: field('Access key id', 'Names the key.', TEXT),
          accessKey: field('Access key', 'The secret half. Google needs it again with every update.', TEXT, {
            secret: true,
          }),
          accessKeyVersion: field('Key version', 'A note of your own, to tell keys apart.', TEXT),
          originRegion: field('Origin’s region', 'Such as us-east-1.', TEXT),
        },
        {
          when: [
            needs(
              { backends: ['globalInternet', 'regionalInternet'] },
              'Only requests to internet backends can be signed.',
            ),
          ],
        },
      ),
    },
    {
      when: [
        needs(
          { anyOf: [{ types: ['SM'] }, { backends: ['globalInternet', 'regionalInternet'] }] },
          'Only a mesh, or a service with internet backends, takes these settings.',
        ),
      ],
      drift: OTHER_TRUST,
    },
  ),
};
