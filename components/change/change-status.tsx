import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import type { ChangeStatus } from '@/lib/change/life';
import type { Lack } from '@/lib/change/team-rules';
import { statusInWords } from '@/lib/services/views/change-words';

const TONES: Record<ChangeStatus, Tone> = {
  proposed: 'info',
  approved: 'accent',
  rejected: 'warning',
  queued: 'info',
  applying: 'info',
  applied: 'success',
  failed: 'danger',
  'rolling-back': 'info',
  'rolled-back': 'neutral',
  stale: 'warning',
  withdrawn: 'neutral',
  superseded: 'neutral',
  published: 'info',
  'partly-applied': 'warning',
  matched: 'success',
  diverged: 'warning',
};

export function ChangeStatusBadge({
  status,
  waitsFor,
}: {
  status: ChangeStatus;
  waitsFor?: Lack;
}): ReactNode {
  return (
    <Badge tone={waitsFor ? 'warning' : TONES[status]} dot>
      {statusInWords({ status, waitsFor })}
    </Badge>
  );
}
