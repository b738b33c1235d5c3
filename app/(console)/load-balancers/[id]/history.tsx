import type { ReactNode } from 'react';
import { ExportHistory } from '@/components/drift/export-history';
import { Timeline } from '@/components/overview/timeline';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { ButtonLink } from '@/components/ui/button-link';
import { Card } from '@/components/ui/card';
import { TimePager } from '@/components/ui/pager';
import type { User } from '@/lib/records/accounts';
import { getTimeline } from '@/lib/services/load-balancers/timeline';
import type { LoadBalancerHeading } from '@/lib/services/views/load-balancers';
import { urls } from '@/lib/urls';
import { orExplained } from './or-explained';

type HistoryProps = { user: User; loadBalancer: LoadBalancerHeading; cursor?: string };

export function History({ user, loadBalancer: { id, kind }, cursor }: HistoryProps): Promise<ReactNode> {
  return orExplained(getTimeline(user, id, cursor), ({ entries, next }) => (
    <Card
      title="Applies, drift and health"
      flush
      actions={
        <>
          <ExportHistory loadBalancerId={id} size="sm" />
          <ButtonLink size="sm" href={urls.subject(kind, id, { tab: 'moment' })}>
            View a past time
          </ButtonLink>
          <ButtonLink size="sm" href={urls.subject(kind, id, { tab: 'compare' })}>
            Compare two times
          </ButtonLink>
        </>
      }
    >
      {!cursor && <AutoRefresh everyMs={5000} />}
      <Timeline of={{ id, kind }} entries={entries} />
      <TimePager
        newest={cursor && urls.subject(kind, id, { tab: 'history' })}
        older={next && urls.subject(kind, id, { tab: 'history', before: next })}
      />
    </Card>
  ));
}
