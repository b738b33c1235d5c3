import { Suspense, type ReactNode } from 'react';
import { NotKept } from '@/components/change/not-kept';
import { PathDiagram } from '@/components/load-balancer/diagram';
import { requestPath } from '@/components/load-balancer/request-path';
import { GoogleLink } from '@/components/overview/google-link';
import { LiveRouting } from '@/components/overview/live-routing';
import { BackendTable, FrontendTable } from '@/components/overview/live-tables';
import { Protection } from '@/components/overview/protection';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { Card } from '@/components/ui/card';
import { documentOf } from '@/lib/model/document';
import { isOld, type MemberHealth, type ServiceHealth } from '@/lib/model/health';
import type { User } from '@/lib/records/accounts';
import { domainsOf } from '@/lib/services/certificates/domains';
import { getBackendHealth } from '@/lib/services/load-balancers/health';
import type { LoadBalancerView } from '@/lib/services/views/load-balancers';
import { CertificateTroubles, Domains } from '../../certificates/domains';
import { HealthCard } from './health';
import { TrafficCard } from './traffic';

interface OverviewProps {
  user: User;
  loadBalancer: LoadBalancerView;
  query: Record<string, string | undefined>;
  /** Its open drift. */
  children: ReactNode;
}

export async function Overview({ user, loadBalancer, query, children }: OverviewProps): Promise<ReactNode> {
  const domains = await domainsOf(loadBalancer);
  const { live, surroundings, notKept } = loadBalancer;
  const health = getBackendHealth(user, loadBalancer.id, 'recent');
  return (
    <>
      <AutoRefresh everyMs={30_000} />
      <div className="grid gap-4 lg:grid-cols-[2fr_1fr]">
        <HealthCard user={user} loadBalancer={loadBalancer} health={health} />
        <Protection
          id={loadBalancer.id}
          project={loadBalancer.project}
          live={live}
          surroundings={surroundings}
        />
      </div>
      <TrafficCard user={user} loadBalancer={loadBalancer} query={query} />
      {children}
      <NotKept changes={notKept} query={query} />
      <CertificateTroubles view={domains} />
      <Suspense fallback={<Path loadBalancer={loadBalancer} />}>
        <PathWithHealth loadBalancer={loadBalancer} health={health} />
      </Suspense>
      <Domains subject={loadBalancer} view={domains} query={query} />
      <LiveRouting resources={live} surroundings={surroundings} />
    </>
  );
}

const isInGoogle = ({ project }: LoadBalancerView): boolean => project.connection === 'google';

async function PathWithHealth({
  loadBalancer,
  health,
}: {
  loadBalancer: LoadBalancerView;
  health: Promise<ServiceHealth[]>;
}): Promise<ReactNode> {
  const recent = (await health).filter((service) => !isOld(service));
  return <Path loadBalancer={loadBalancer} health={recent.flatMap(({ members }) => members)} />;
}

function Path({
  loadBalancer,
  health,
}: {
  loadBalancer: LoadBalancerView;
  health?: MemberHealth[];
}): ReactNode {
  const { live, surroundings, openDrift } = loadBalancer;
  const inGoogle = isInGoogle(loadBalancer);
  const nodes = requestPath(documentOf(live), surroundings);
  // Google's console knows a load balancer by what its frontends lead to.
  const main = nodes.at(0)?.next.at(0);
  // A group that two services probe is shown at its worse: of two entries for one key, the later stays.
  const worstLast = (health ?? []).filter(({ error }) => !error).toSorted((a, b) => b.healthy - a.healthy);
  return (
    <>
      <Card
        title="Path of a request"
        description="From the last scan."
        actions={inGoogle && main && <GoogleLink link={main}>Open in Google Cloud console</GoogleLink>}
      >
        <PathDiagram
          nodes={nodes}
          marks={Object.fromEntries(openDrift.map(({ resource }) => [resource, 'drifted']))}
          health={Object.fromEntries(
            worstLast.map(({ member, healthy, total }) => [member, { healthy, total }]),
          )}
        />
      </Card>
      <FrontendTable live={live} surroundings={surroundings} inGoogle={inGoogle} />
      <BackendTable live={live} surroundings={surroundings} health={health} inGoogle={inGoogle} />
    </>
  );
}
