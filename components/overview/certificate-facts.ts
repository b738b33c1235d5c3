import type { Tone } from '@/components/ui/tone';
import { capitalised } from '@/components/ui/words';
import { asObject, asString, asStrings, type JsonObject } from '@/lib/model/json';
import type { Resource } from '@/lib/model/resource';

type Standing = { status: string; tone: Tone; advice?: string };
type CertificateFacts = Standing & { managed: boolean; domains: string[]; expiresAt?: string };

const SOON_MS = 30 * 24 * 60 * 60 * 1000;

export function certificateFacts(certificate: Resource, now = Date.now()): CertificateFacts {
  const { domains, status, domainStatus } = asObject(certificate.managed);
  const managed = certificate.type === 'MANAGED';
  const expiresAt = asString(certificate.expireTime);
  const left = expiresAt ? Date.parse(expiresAt) - now : Infinity;
  return {
    managed,
    domains: asStrings(domains ?? certificate.subjectAlternativeNames),
    expiresAt,
    ...(left < 0
      ? { status: 'Expired', tone: 'danger' }
      : managed
        ? managedStanding(asString(status), asObject(domainStatus))
        : ownStanding(left)),
  };
}

const DOMAIN_FAULTS = new Map([
  ['FAILED_NOT_VISIBLE', 'its DNS doesn’t point at this load balancer'],
  ['FAILED_CAA_CHECKING', 'its CAA record could not be read'],
  ['FAILED_CAA_FORBIDDEN', 'its CAA record must allow pki.goog and letsencrypt.org'],
  ['FAILED_RATE_LIMITED', 'the certificate authority’s rate limit was reached'],
]);

function managedStanding(status = 'PROVISIONING', byDomain: JsonObject = {}): Standing {
  if (status === 'ACTIVE') return { status: 'Active', tone: 'success' };
  const faults = Object.entries(byDomain).flatMap(([domain, state]) => {
    const fault = DOMAIN_FAULTS.get(String(state));
    return fault ? `${domain}: ${fault}.` : [];
  });
  return {
    status: capitalised(status.toLowerCase().replaceAll('_', ' ')),
    tone: status === 'PROVISIONING' ? 'info' : 'danger',
    advice: faults.join(' ') || 'Each domain’s DNS must point at this load balancer.',
  };
}

const ownStanding = (left: number): Standing =>
  left < SOON_MS
    ? { status: 'Expires soon', tone: 'warning', advice: 'Nothing renews it. Propose a new one.' }
    : { status: 'Active', tone: 'success' };
