import type { ReactNode } from 'react';
import { ChangeStatusBadge } from '@/components/change/change-status';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/components/ui/tone';
import type { RolloutSummary } from '@/lib/services/views/rollouts';

const PHASE_WORDS = {
  running: ['Running', 'info'],
  paused: ['Paused', 'warning'],
  aborting: ['Rolling back', 'warning'],
  aborted: ['Aborted', 'danger'],
  finished: ['Finished', 'success'],
} satisfies Record<string, [string, Tone]>;

export function RolloutStatus({
  rollout: { status, waitsFor, isStuck },
}: {
  rollout: RolloutSummary;
}): ReactNode {
  if (status === 'proposed' || status === 'approved' || status === 'rejected' || status === 'withdrawn')
    return <ChangeStatusBadge status={status} waitsFor={waitsFor} />;
  const [words, tone] = isStuck ? (['Rollback failed', 'danger'] as const) : PHASE_WORDS[status];
  return (
    <Badge tone={tone} dot>
      {words}
    </Badge>
  );
}
