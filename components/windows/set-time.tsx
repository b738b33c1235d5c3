import type { ReactNode } from 'react';
import { Time } from '@/components/ui/time';
import type { ChangeSummary } from '@/lib/services/views/changes';

/** Beside the status of a change or a batch, in a list. */
export function SetTime({
  applyAt,
  missedBecause,
}: Pick<ChangeSummary, 'applyAt' | 'missedBecause'>): ReactNode {
  if (missedBecause) return <p className="text-warning text-xs">Missed its scheduled time</p>;
  return (
    applyAt && (
      <p className="text-muted text-xs">
        Scheduled for <Time at={applyAt} />
      </p>
    )
  );
}
