import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Mono } from '@/components/ui/mono';
import { Time } from '@/components/ui/time';
import { countOf } from '@/lib/model/words';
import type { RolloutSummary } from '@/lib/services/views/rollouts';
import { urls } from '@/lib/urls';
import { RolloutStatus } from './rollout-status';

export function RolloutList({ rollouts }: { rollouts: RolloutSummary[] }): ReactNode {
  if (rollouts.length === 0) return null;
  return (
    <Card title="Rollouts" flush>
      <ul className="divide-y">
        {rollouts.map((rollout) => {
          const { id, title, loadBalancer, stage, total, authorName, createdAt } = rollout;
          return (
            <li key={id} className="flex flex-wrap items-center gap-x-3 gap-y-1 px-4 py-2.5">
              <Link href={urls.rollout(id)} className="link font-medium wrap-anywhere">
                {title}
              </Link>
              <RolloutStatus rollout={rollout} />
              {rollout.waitsForMe && <Badge tone="info">Waiting for you</Badge>}
              <span className="text-muted text-xs sm:ml-auto">
                <Mono>{loadBalancer.name}</Mono> ·{' '}
                {stage > 0 ? `stage ${stage} of ${total}` : countOf(total, 'stage')} · by {authorName} ·{' '}
                <Time at={createdAt} />
              </span>
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
