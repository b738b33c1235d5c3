import type { Draft } from '../draft';
import { object, texts } from '../json';
import { keyOfLink } from '../links';
import { checkChoice, checkPresent, checkRanges, refuseIf } from './values';

const MOST_COMPUTE_CERTIFICATES = 15;
const MOST_DOMAINS = 100;

export function checkProxy({ place, body }: Draft): void {
  if (place.collection === 'targetSslProxies') {
    checkPresent(body, 'service');
    refuseIf(
      !body.sslCertificates && !body.certificateMap,
      body,
      'sslCertificates',
      'At least 1 SSL certificate or a certificate map must be specified.',
    );
  } else if (place.collection !== 'targetTcpProxies') {
    checkPresent(body, 'urlMap');
  }
  checkRanges(body, { httpKeepAliveTimeoutSec: [5, 1200] });
  checkChoice(body, 'proxyHeader', ['NONE', 'PROXY_V1']);
  checkChoice(body, 'quicOverride', ['NONE', 'ENABLE', 'DISABLE']);
  const isRegional = place.scope !== 'global';
  refuseIf(
    isRegional && body.certificateMap,
    body,
    'certificateMap',
    'A regional proxy cannot have a certificate map.',
  );
  const certificates = texts(body.sslCertificates);
  const ofCompute = certificates.filter(keyOfLink).length;
  refuseIf(
    ofCompute && ofCompute < certificates.length,
    body,
    'sslCertificates',
    'Compute and Certificate Manager certificates cannot be mixed.',
  );
  refuseIf(
    ofCompute > MOST_COMPUTE_CERTIFICATES,
    body,
    'sslCertificates',
    `At most ${MOST_COMPUTE_CERTIFICATES} certificates can be specified.`,
  );
}

export function checkCertificate({ place, body }: Draft): void {
  checkChoice(body, 'type', ['MANAGED', 'SELF_MANAGED']);
  if (body.type !== 'MANAGED') return;
  refuseIf(place.scope !== 'global', body, 'type', 'Regional managed certificates are not supported.');
  checkPresent(body, 'managed.domains');
  const domains = texts(object(body.managed).domains);
  refuseIf(
    domains.length > MOST_DOMAINS,
    body,
    'managed.domains',
    `At most ${MOST_DOMAINS} domains can be specified.`,
  );
  refuseIf(
    domains.some((domain) => domain.includes('*')),
    body,
    'managed.domains',
    'Wildcard domains are not supported.',
  );
}

export function checkSslPolicy({ body }: Draft): void {
  const { profile, minTlsVersion, customFeatures } = body;
  checkChoice(body, 'profile', ['COMPATIBLE', 'MODERN', 'RESTRICTED', 'FIPS_202205', 'CUSTOM']);
  checkChoice(body, 'minTlsVersion', ['TLS_1_0', 'TLS_1_1', 'TLS_1_2', 'TLS_1_3']);
  refuseIf(
    (profile === 'CUSTOM') !== Boolean(customFeatures),
    body,
    'customFeatures',
    'Custom features must be given with the CUSTOM profile, and with no other.',
  );
  refuseIf(
    minTlsVersion === 'TLS_1_3' && profile !== 'RESTRICTED',
    body,
    'profile',
    'TLS_1_3 requires the RESTRICTED profile.',
  );
  refuseIf(
    profile === 'FIPS_202205' && minTlsVersion !== 'TLS_1_2',
    body,
    'minTlsVersion',
    'FIPS_202205 requires TLS_1_2.',
  );
}
