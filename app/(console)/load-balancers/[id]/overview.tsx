import { Suspense, type ReactNode } from 'react';
import { NotKept } from '@/components/change/not-kept';
import { DriftList } from '@/components/drift/drift-list';
import { RequestPathDiagram } from '@/components/load-balancer/diagram';
import { CertificateTable } from '@/components/overview/certificate-table';
import { FrontendTable } from '@/components/overview/frontend-table';
import { ActionButton } from '@/components/ui/action-button';
import { Card } from '@/components/ui/card';
import { documentOf } from '@/lib/model/document';
import { getBackendHealth } from '@/lib/services/load-balancers/health';
import type { User } from '@/lib/services/views/accounts';
import type { BackendHealth, LoadBalancerView } from '@/lib/services/views/load-balancers';
import { revertAction } from '../../drift/actions';

type OverviewProps = { user: User; loadBalancer: LoadBalancerView };

export function Overview({ user, loadBalancer }: OverviewProps): ReactNode {
  const { id, live, surroundings, openDrift, notKept } = loadBalancer;
  const revertAll = revertAction.bind(
    null,
    id,
    openDrift.map((drift) => drift.id),
  );
  return (
    <>
      {openDrift.length > 0 && (
        <Card
          title="Open drift"
          className="border-warning/40"
          actions={
            openDrift.length > 1 && (
              <ActionButton size="sm" action={revertAll}>
                Revert all…
              </ActionButton>
            )
          }
          flush
        >
          <DriftList drifts={openDrift} revert={revertAction} />
        </Card>
      )}
      <NotKept changes={notKept} />
      <Card title="Path of a request" description="What is live now.">
        <Suspense fallback={<LiveDiagram loadBalancer={loadBalancer} health={[]} />}>
          <DiagramWithHealth user={user} loadBalancer={loadBalancer} />
        </Suspense>
      </Card>
      <FrontendTable live={live} surroundings={surroundings} />
      <CertificateTable resources={[...live, ...surroundings]} />
    </>
  );
}

async function DiagramWithHealth({ user, loadBalancer }: OverviewProps): Promise<ReactNode> {
  return <LiveDiagram loadBalancer={loadBalancer} health={await getBackendHealth(user, loadBalancer.id)} />;
}

function LiveDiagram({
  loadBalancer,
  health,
}: {
  loadBalancer: LoadBalancerView;
  health: BackendHealth[];
}): ReactNode {
  const { live, surroundings, openDrift } = loadBalancer;
  const unread = health.find(({ error }) => error);
  // A group that two services probe is shown at its worse: of two entries for one key, the later stays.
  const worstLast = health.filter(({ error }) => !error).toSorted((a, b) => b.healthy - a.healthy);
  return (
    <>
      <RequestPathDiagram
        document={documentOf(live)}
        surroundings={surroundings}
        marks={Object.fromEntries(openDrift.map(({ resource }) => [resource, 'drifted']))}
        health={Object.fromEntries(
          worstLast.map(({ member, healthy, total }) => [member, { healthy, total }]),
        )}
      />
      {unread && (
        <p className="text-warning mt-3 text-xs">
          The health of some backends could not be read. {unread.error}
        </p>
      )}
    </>
  );
}
