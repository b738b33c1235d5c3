import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import type { ChangeStatus } from '@/lib/services/views/changes';

const STATUSES: Record<ChangeStatus, [Tone, string]> = {
  proposed: ['info', 'Awaiting review'],
  approved: ['accent', 'Approved'],
  queued: ['info', 'Queued'],
  applying: ['info', 'Applying'],
  applied: ['success', 'Applied'],
  failed: ['danger', 'Failed'],
  'rolling-back': ['info', 'Rolling back'],
  'rolled-back': ['neutral', 'Rolled back'],
  stale: ['warning', 'Stale'],
  rejected: ['warning', 'Changes requested'],
  withdrawn: ['neutral', 'Withdrawn'],
  superseded: ['neutral', 'Superseded'],
};

export function ChangeStatusBadge({ status }: { status: ChangeStatus }): ReactNode {
  const [tone, word] = STATUSES[status];
  return (
    <Badge tone={tone} dot>
      {word}
    </Badge>
  );
}
