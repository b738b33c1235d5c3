import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Time } from '@/components/ui/time';
import type { Tone } from '@/components/ui/tone';
import { capitalised, countOf } from '@/components/ui/words';
import type { DriftStatus, Severity } from '@/lib/services/views/drift';

const SEVERITY_TONES: Record<Severity, Tone> = {
  critical: 'danger',
  high: 'danger',
  medium: 'warning',
  low: 'neutral',
};

export function SeverityBadge({ severity }: { severity: Severity }): ReactNode {
  return <Badge tone={SEVERITY_TONES[severity]}>{capitalised(severity)}</Badge>;
}

export function DriftStatusBadge({ drift }: { drift: DriftStatus }): ReactNode {
  return (
    <span className="inline-flex flex-wrap gap-1.5">
      {drift.state === 'in-sync' && (
        <Badge tone="success" dot>
          In sync
        </Badge>
      )}
      {drift.state === 'drifted' && (
        <Badge tone={drift.worst === 'critical' || drift.worst === 'high' ? 'danger' : 'warning'} dot>
          {countOf(drift.count, 'field')} drifted
        </Badge>
      )}
      {(drift.state === 'unknown' || drift.unknownSince) && (
        <Badge dot>
          <span>
            Unknown{' '}
            {drift.unknownSince && (
              <>
                since <Time at={drift.unknownSince} />
              </>
            )}
          </span>
        </Badge>
      )}
    </span>
  );
}
