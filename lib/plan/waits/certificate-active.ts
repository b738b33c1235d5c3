import { isIssuedUnattached, managedStatusOf } from '@/lib/catalog/rules/frontend/certificate-facts';
import { partsOf, type Link } from '@/lib/model/link';
import { describeLink, linkOf, type Resource } from '@/lib/model/resource';
import { certificateTrouble, recordsToCreate } from '../certificate-trouble';
import type { Step } from '../types';
import { unchangedSince, type Condition, type Finding, type Sighting } from './condition';

/** Google's procedure: an ACTIVE certificate needs this long to reach all of its front ends. */
export const CERTIFICATE_HOLD_SECONDS = 30 * 60;

/** Google allows 72 hours for DNS to spread, and an hour more to issue. */
export const DEADLINE_SECONDS = 4 * 24 * 3_600;

export const certificateWait = (certificate: Link): Omit<Step, 'after'> => ({
  method: 'wait',
  resource: certificate,
  wait: {
    until: 'certificate-active',
    watches: [certificate],
    holdSeconds: CERTIFICATE_HOLD_SECONDS,
    deadlineSeconds: DEADLINE_SECONDS,
    onDeadline: 'fail',
  },
  traffic: 'unaffected',
  reason: `Waits until ${describeLink(certificate)} has been ACTIVE for 30 minutes. The old certificates keep serving meanwhile.`,
  changes: [],
});

const stateOf = (certificate: Resource): string => `${certificate.id} ${managedStatusOf(certificate)}`;

export const deleted = (link: Link): Finding => ({
  isMet: false,
  trouble: { title: `The ${describeLink(link)} has been deleted.`, isFinal: true, causes: [] },
});

export const certificateActive: Condition = {
  check(link, observation) {
    const certificate = observation.watched.get(link);
    if (!certificate) return deleted(link);
    if (managedStatusOf(certificate) !== 'ACTIVE') {
      // A DNS authorization's record is known only after it is created.
      const records = isIssuedUnattached(certificate)
        ? recordsToCreate(certificate, observation.around)
        : undefined;
      return { isMet: false, trouble: certificateTrouble(certificate, observation.around) ?? records };
    }
    const { since } = unchangedSince(certificate, stateOf, observation);
    return { isMet: true, since, state: stateOf(certificate) };
  },
  describe: (link, isMet) =>
    isMet
      ? `The ${describeLink(link)} is ACTIVE. The old certificates stay attached while it spreads to Google’s front ends.`
      : `It is waiting for a certificate: Google has not issued ${describeLink(link)} yet. The old certificates keep serving.`,
  risk: (resource) => ({
    kind: 'certificate-wait',
    resource,
    message: `Google issues ${describeLink(resource)} only when ${partsOf(resource).api ? 'it finds the DNS records of its domains' : 'its domains point at this load balancer'}. That can take hours. The old certificates serve until then, and for 30 minutes more.`,
  }),
};

/** The certificates that are ACTIVE, and are not known to have been so since `before`. */
export function issuedSince(before: number, history: Sighting[]): Link[] {
  const latest = new Map(history.toReversed().map(({ resource }) => [linkOf(resource), resource]));
  return [...latest.values()]
    .filter((certificate) => managedStatusOf(certificate) === 'ACTIVE')
    .filter((certificate) => unchangedSince(certificate, stateOf, { history, now: before }).since > before)
    .map(linkOf);
}
