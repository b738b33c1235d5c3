import { CircleCheck, History } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { queryOf, type PageInput } from '@/app/page-input';
import { DriftChart } from '@/components/drift/drift-chart';
import { DriftList } from '@/components/drift/drift-list';
import { DriftCounts, LastScans, MostChanged } from '@/components/drift/drift-overview';
import { HandEdit } from '@/components/drift/hand-edit';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Tabs } from '@/components/ui/tabs';
import { countOf } from '@/components/ui/words';
import { requireUser } from '@/lib/auth/session';
import { getDriftDashboard, listDriftHistory } from '@/lib/services/drift/queries';
import { listLoadBalancers } from '@/lib/services/load-balancers/queries';
import { urls } from '@/lib/urls';
import { handEditAction, revertAction } from './actions';
import { ScanButton } from './scan-button';

export const metadata: Metadata = { title: 'Drift' };

export default async function DriftPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const history = (await queryOf(input)).show === 'history';
  const [dashboard, loadBalancers] = await Promise.all([
    getDriftDashboard(user),
    listLoadBalancers(user, {}),
  ]);
  const drifts = history ? await listDriftHistory(user, {}) : dashboard.open;
  const inSandbox = loadBalancers.filter(({ project }) => project.connection === 'sandbox');
  return (
    <>
      <AutoRefresh everyMs={5000} />
      <PageHeader
        title="Drift"
        description="What is live, against what was last applied. Nothing reverts on its own."
        actions={
          <>
            {inSandbox.length > 0 && (
              <HandEdit
                loadBalancers={inSandbox.map(({ id, name }) => ({ id, name }))}
                edit={handEditAction}
              />
            )}
            <ScanButton />
          </>
        }
      />
      {dashboard.unknown.length > 0 && (
        <Notice
          tone="warning"
          title={`The last scan could not see all of ${countOf(dashboard.unknown.length, 'load balancer')}`}
        >
          Their state is unknown until a scan completes. The cause is under “Last scans”.
        </Notice>
      )}
      <div className="grid gap-5 lg:grid-cols-[2fr_3fr]">
        <Card title="Load balancers" flush className="grid grid-rows-[auto_1fr]">
          <DriftCounts counts={dashboard.counts} />
        </Card>
        <Card title="Last 30 days">
          <DriftChart days={dashboard.days} />
        </Card>
      </div>
      <Tabs
        label="Which drift"
        tabs={[
          {
            label: 'Open',
            href: urls.drift(),
            current: !history,
            badge: <Badge>{dashboard.open.length}</Badge>,
          },
          { label: 'History', href: urls.drift({ show: 'history' }), current: history },
        ]}
      />
      <Card flush>
        {drifts.length > 0 ? (
          <DriftList drifts={drifts} revert={revertAction} />
        ) : (
          <EmptyState
            icon={history ? History : CircleCheck}
            title={history ? 'No drift has been found yet' : 'No open drift'}
          >
            A field that changes outside Plumbline appears here after the next scan, with its value before and
            after.
          </EmptyState>
        )}
      </Card>
      <div className="grid items-start gap-5 lg:grid-cols-2">
        <MostChanged mostChanged={dashboard.mostChanged} />
        <LastScans scans={dashboard.scans} />
      </div>
    </>
  );
}
