import type { Fields } from '../../field';
import { field, flag, object, output, OUTSIDE_LINK, setOf, TEXT, TEXTS } from '../build';
import { EDGE_SECURITY_POLICY } from '../cdn';
import { SECURITY_POLICY_LINK } from '../common';
import { anyOf, is, MESH_ONLY, needs, PROXY_NETWORK, supportedOn } from '../conditions';

export const SECURITY: Fields = {
  securityPolicy: {
    ...SECURITY_POLICY_LINK,
    when: supportedOn(['GA', 'CA', 'RA', 'IA', 'GP', 'CP', 'EN'], ['XA', 'SM']),
  },
  edgeSecurityPolicy: EDGE_SECURITY_POLICY,
  iap: {
    label: 'Identity-Aware Proxy',
    help: 'Lets through only people who sign in and have been given access.',
    type: object({
      enabled: flag('Require sign-in', 'It cannot be on together with Cloud CDN.', {
        common: true,
      }),
      oauth2ClientId: field('OAuth client ID', 'Left empty, a client that Google manages is used.', TEXT),
      oauth2ClientSecret: {
        label: 'OAuth client secret',
        help: 'The secret of that client. It is never shown again.',
        type: TEXT,
        secret: true,
      },
      oauth2ClientSecretSha256: output('Digest of the secret'),
    }),
    when: supportedOn(['GA', 'CA', 'RA', 'IA'], ['XA', ...PROXY_NETWORK, 'SM']),
  },
  tlsSettings: {
    label: 'TLS to the backends',
    help: 'How the load balancer verifies the backends’ certificates, and authenticates to them.',
    type: object({
      sni: field(
        'Server name (SNI)',
        'Sent in the handshake, and expected in the backend’s certificate.',
        TEXT,
      ),
      subjectAltNames: {
        label: 'Subject alternative names',
        help: 'The backend’s certificate must contain one of these.',
        type: setOf(
          object({
            dnsName: field('Host name', 'A DNS name.', TEXT),
            uniformResourceIdentifier: field('URI', 'Such as a SPIFFE ID.', TEXT),
          }),
          5,
        ),
      },
      authenticationConfig: {
        label: 'Authentication config',
        help: 'Names the roots to trust and the client certificate to present.',
        type: OUTSIDE_LINK,
      },
      identity: field(
        'Managed identity',
        'A workload identity that provides the trusted roots and the client certificate instead.',
        TEXT,
      ),
    }),
    when: [
      needs(is('protocol', 'SSL', 'HTTPS', 'HTTP2'), 'TLS settings need the protocol SSL, HTTPS or HTTP2.'),
    ],
  },
  securitySettings: {
    label: 'Backend authentication',
    help: 'For mesh clients, and for private storage outside Google Cloud.',
    type: object({
      clientTlsPolicy: {
        label: 'Client TLS policy',
        help: 'How mesh clients authenticate to the backends.',
        type: OUTSIDE_LINK,
        when: [MESH_ONLY],
      },
      subjectAltNames: field(
        'Subject alternative names',
        'The backend’s certificate must contain one of these.',
        TEXTS,
        {
          when: [MESH_ONLY],
        },
      ),
      awsV4Authentication: {
        label: 'AWS signature',
        help: 'Signs requests to a private S3-compatible bucket.',
        type: object({
          accessKeyId: field('Access key ID', 'Names the key.', TEXT),
          accessKey: field('Access key', 'The secret key. Google needs it again with every update.', TEXT, {
            secret: true,
          }),
          accessKeyVersion: field('Key version', 'A note of your own, to tell keys apart.', TEXT),
          originRegion: field('Origin’s region', 'Such as us-east-1.', TEXT),
        }),
        when: [
          needs(
            { backends: ['globalInternet', 'regionalInternet'] },
            'Only requests to internet backends can be signed.',
          ),
        ],
      },
    }),
    when: [
      needs(
        anyOf({ types: ['SM'] }, { backends: ['globalInternet', 'regionalInternet'] }),
        'Only a mesh, or a service with internet backends, takes these settings.',
      ),
    ],
  },
};
