import type { ReactNode } from 'react';
import { ChangeStatusBadge } from '@/components/change/change-status';
import { Badge } from '@/components/ui/badge';
import { RUNNING } from '@/lib/change/life';
import type { BatchSummary } from '@/lib/services/views/batches';

export function BatchStatus({ batch: { status, waitsFor, followsId } }: { batch: BatchSummary }): ReactNode {
  const isScheduled = followsId && ['proposed', 'approved', ...RUNNING].includes(status);
  if (status !== 'failed' && !isScheduled) return <ChangeStatusBadge status={status} waitsFor={waitsFor} />;
  return (
    <Badge tone={isScheduled ? 'info' : 'danger'} dot>
      {isScheduled ? 'Scheduled' : 'Stopped'}
    </Badge>
  );
}
