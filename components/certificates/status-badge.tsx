import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import type { CertificateStatus } from '@/lib/journey/host-certificates';
import type { DomainView } from '@/lib/services/views/certificates';

type Status = CertificateStatus | 'none' | 'unchecked' | 'spreading';

const WORDS: Record<Status, [word: string, tone: Tone, advice?: string]> = {
  active: ['Active', 'success'],
  provisioning: ['Provisioning', 'info', 'Google is looking for its DNS records.'],
  spreading: ['Propagating', 'info', 'Not all of Google’s front ends serve it yet.'],
  'held-up': ['Blocked', 'warning', 'Google cannot issue it yet.'],
  expiring: ['Expires soon', 'warning', 'It does not renew automatically. Upload a new one.'],
  overdue: ['Renewal overdue', 'warning', 'Google should have renewed it. Check its DNS records.'],
  'cannot-renew': ['Cannot renew', 'warning', 'It serves until it expires.'],
  failed: ['Failed', 'danger', 'Google could not issue it.'],
  expired: ['Expired', 'danger'],
  none: ['No certificate', 'danger', 'Clients get a TLS error.'],
  unchecked: ['Not checked', 'neutral'],
};

export function statusOfDomain({ state, certificate }: DomainView): Status {
  if (state === 'unchecked' || !certificate) return state === 'none' ? 'none' : 'unchecked';
  return state === 'pending' && certificate.status === 'active' ? 'spreading' : certificate.status;
}

export function CertificateBadge({ status }: { status: Status }): ReactNode {
  const [word, tone, advice] = WORDS[status];
  return (
    <>
      <Badge tone={tone} dot>
        {word}
      </Badge>
      {advice && <p className="text-muted mt-1 text-xs">{advice}</p>}
    </>
  );
}
