import type { ResourceGraph } from '@/lib/catalog/graph/graph';
import {
  domainStatusesOf,
  hasFailed,
  hostNameOf,
  hostsOfCertificate,
  isFailure,
  isIssued,
  managedStatusOf,
} from '@/lib/catalog/rules/frontend/certificate-facts';
import { frontendAddressOf } from '@/lib/diff/frontend-address';
import { asObject, asStrings } from '@/lib/model/json';
import { parentOf } from '@/lib/model/link';
import { collectionOf, describeLink, identityOf, linkOf, type Resource } from '@/lib/model/resource';
import { sharePort } from './frontends';
import type { Cause, Trouble } from './types';

/** Google does not try these again. */
const FINAL = ['PROVISIONING_FAILED_PERMANENTLY', 'RENEWAL_FAILED'];

const AUTHORITIES = ['pki.goog', 'letsencrypt.org'];

/** Why Google cannot issue or renew a managed certificate, and what to do. `around` holds its frontends. */
export function certificateTrouble(certificate: Resource, around: ResourceGraph): Trouble | undefined {
  if (!hasFailed(certificate)) return undefined;
  const status = managedStatusOf(certificate) ?? '';
  const domains = domainStatusesOf(certificate);
  const failed = domains.filter(([, state]) => isFailure(state));
  const suspects = failed.length > 0 ? failed : domains.filter(([, state]) => state !== 'ACTIVE');
  return {
    title: titleOf(describeLink(linkOf(certificate)), status),
    isFinal: FINAL.includes(status),
    causes: suspects.map(([domain, state]) => ({
      subject: domain,
      code: state,
      ...explain(domain, state, certificate, around),
    })),
  };
}

/** For a certificate that Google has yet to issue: the DNS records that each of its domains needs. */
export function recordsToCreate(certificate: Resource, around: ResourceGraph): Trouble | undefined {
  if (!certificate.managed || isIssued(certificate) || asObject(certificate.managed).issuanceConfig)
    return undefined;
  const statuses = new Map(domainStatusesOf(certificate));
  const users = usersOf(certificate, around);
  // A certificate with a DNS authorization is added to its map only after it is issued.
  const rules = rulesAmong(users).length > 0 ? users : around.all('forwardingRules');
  return {
    title: `Google issues ${describeLink(linkOf(certificate))} once it finds these DNS records.`,
    isFinal: false,
    awaitsDns: true,
    causes: (hostsOfCertificate(certificate) ?? []).map((domain) => {
      const proof = authorizationRecords(domain, certificate, around);
      return {
        subject: domain,
        code: statuses.get(domain) ?? 'PROVISIONING',
        message:
          proof.length > 0
            ? 'Create the CNAME record now, and keep it: renewals need it. An address record sends clients here, so if the domain is in use elsewhere, change that one last.'
            : 'Its DNS needs these records, and no other A or AAAA record.',
        records: [...proof, ...addressRecords(domain, rules, around)],
      };
    }),
  };
}

/** A cause as plain text. */
export const causeLines = ({ subject, code, message, records }: Cause): string[] => [
  `${subject} (${code}): ${message}`,
  ...records,
];

function titleOf(subject: string, status: string): string {
  switch (status) {
    case 'PROVISIONING_FAILED_PERMANENTLY':
      return `Google has given up on issuing ${subject}. Fix the cause, then replace it with a new certificate.`;
    case 'RENEWAL_FAILED':
      return `Google could not renew ${subject}, which serves only until it expires. Fix the cause, then replace it with a new certificate.`;
    case 'FAILED':
      return `Google could not issue or renew ${subject}. Fix the cause. If it stays failed, replace it with a new certificate.`;
    case 'ACTIVE':
      return `The ${subject} serves now, but Google cannot renew it until the cause is fixed.`;
    default:
      return `Google cannot issue ${subject} yet. It tries again by itself.`;
  }
}

function explain(
  domain: string,
  state: string,
  certificate: Resource,
  around: ResourceGraph,
): Pick<Cause, 'message' | 'records'> {
  const name = `${bare(domain)}.`;
  const caa = AUTHORITIES.map((authority) => `${name} CAA 0 issue "${authority}"`);
  switch (state) {
    case 'FAILED_CAA_CHECKING':
      return {
        message: 'Its CAA records could not be read. Make sure that its name servers answer with these.',
        records: caa,
      };
    case 'FAILED_CAA':
    case 'FAILED_CAA_FORBIDDEN':
      return {
        message: 'Its CAA records forbid the certificate authorities that Google uses. Add these.',
        records: caa,
      };
    case 'FAILED_RATE_LIMITED':
      return {
        message:
          'The certificate authority has had too many requests for it. No DNS record fixes that: replace the certificate later, or contact Google Cloud Support.',
        records: [],
      };
    default: {
      const records = authorizationRecords(domain, certificate, around);
      if (records.length === 0) return explainUnseen(domain, state, certificate, around);
      return { message: 'Google needs this record, and no other record of that name.', records };
    }
  }
}

const bare = (domain: string): string => hostNameOf(domain).replace(/^\*\./, '');

function authorizationRecords(domain: string, certificate: Resource, around: ResourceGraph): string[] {
  return asStrings(asObject(certificate.managed).dnsAuthorizations).flatMap((link) => {
    const authorization = around.get(link, certificate);
    const { name, type, data } = asObject(authorization?.dnsResourceRecord);
    return data && bare(String(authorization?.domain)) === bare(domain) ? `${name} ${type} ${data}` : [];
  });
}

/** All that leads to a certificate, directly or through a map. */
export function usersOf(certificate: Resource, around: ResourceGraph): Resource[] {
  const users = around.upstreamOf(certificate);
  const proxies = users
    .flatMap((user) => parentOf(identityOf(user)) ?? [])
    .flatMap((map) => around.usersOf(map).filter(({ certificateMap }) => certificateMap));
  return [...new Set([...users, ...proxies.flatMap((proxy) => around.upstreamOf(proxy))])];
}

const rulesAmong = (resources: Resource[]): Resource[] =>
  resources.filter((one) => collectionOf(one) === 'forwardingRules');

const isOn443 = (rule: Resource): boolean => sharePort(rule, { ...rule, portRange: '443', ports: [] });

function addressRecords(domain: string, users: Resource[], around: ResourceGraph): string[] {
  const rules = rulesAmong(users);
  const ips = (rules.some(isOn443) ? rules.filter(isOn443) : rules).flatMap(
    (rule) => frontendAddressOf(rule, [around]).ip ?? [],
  );
  return [...new Set(ips)]
    .map((ip) => `${hostNameOf(domain)}. ${ip.includes(':') ? 'AAAA' : 'A'} ${ip}`)
    .sort();
}

function explainUnseen(
  domain: string,
  state: string,
  certificate: Resource,
  around: ResourceGraph,
): Pick<Cause, 'message' | 'records'> {
  const users = usersOf(certificate, around);
  const records = addressRecords(domain, users, around);
  const sentences = [
    state === 'FAILED_NOT_VISIBLE' || state === 'FAILED_CONFIG'
      ? 'The domain’s DNS does not point to this load balancer.'
      : 'Google gives no cause. Check its DNS and CAA records.',
    !identityOf(certificate).api &&
      users.some(({ certificateMap }) => certificateMap) &&
      'The proxy has a certificate map, so Google ignores the certificates in its list. Detach the map.',
    !rulesAmong(users).some(isOn443) && 'No forwarding rule on port 443 uses the certificate. Add one.',
    records.length > 0 && 'Its DNS needs these records, and no other A or AAAA record.',
  ];
  return { message: sentences.filter(Boolean).join(' '), records };
}
