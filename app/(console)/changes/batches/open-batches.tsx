import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Time } from '@/components/ui/time';
import { SetTime } from '@/components/windows/set-time';
import { countOf } from '@/lib/model/words';
import type { BatchSummary } from '@/lib/services/views/batches';
import { urls } from '@/lib/urls';
import { BatchStatus } from './batch-status';

/** A batch's changes join the list of changes one by one, as their turn comes. */
export function OpenBatches({ batches }: { batches: BatchSummary[] }): ReactNode {
  if (batches.length === 0) return null;
  return (
    <Card title="Batches" description="Several changes under one review." flush>
      <ul className="divide-y">
        {batches.map((batch) => (
          <li key={batch.id} className="flex flex-wrap items-center gap-x-3 gap-y-1 px-4 py-2.5">
            <Link href={urls.batch(batch.id)} className="link font-medium wrap-anywhere">
              {batch.title}
            </Link>
            <BatchStatus batch={batch} />
            {batch.isEmergency && <Badge tone="danger">Emergency</Badge>}
            {batch.waitsForMe && <Badge tone="info">Waiting for you</Badge>}
            <SetTime applyAt={batch.applyAt} missedBecause={batch.missedBecause} />
            <span className="text-muted ml-auto text-xs">
              {batch.settled} of {countOf(batch.total, 'change')} done · by {batch.authorName} ·{' '}
              <Time at={batch.createdAt} />
            </span>
          </li>
        ))}
      </ul>
    </Card>
  );
}
