import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { orNotFound, queryOf, type PageInput } from '@/app/page-input';
import { ChangeStatusBadge } from '@/components/change/change-status';
import { DriftStatusBadge, WatchedBadge } from '@/components/drift/drift-badges';
import { typeName } from '@/components/overview/type-name';
import { ProjectName } from '@/components/project/project-name';
import { Badge } from '@/components/ui/badge';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Tabs } from '@/components/ui/tabs';
import { Time } from '@/components/ui/time';
import { capitalised } from '@/components/ui/words';
import { requireUser } from '@/lib/auth/session';
import { getLoadBalancer } from '@/lib/services/load-balancers/queries';
import type { LoadBalancerView } from '@/lib/services/views/load-balancers';
import { urls } from '@/lib/urls';
import { Configuration } from './configuration';
import { HeaderActions } from './header-actions';
import { History } from './history';
import { Comparison, MomentView } from './moments';
import { OpenDrift } from './open-drift';
import { Overview } from './overview';
import { Settings } from './settings';

export const metadata: Metadata = { title: 'Load balancer' };

/** These have no tab of their own. */
const VIEWS_OF_HISTORY = ['moment', 'compare'];

export default async function LoadBalancerPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const loadBalancer = await orNotFound(getLoadBalancer(user, (await input.params).id));
  const { id, name, type, region, project, deletedAt } = loadBalancer;
  const query = await queryOf(input);
  const tabs = deletedAt
    ? ['history', 'configuration']
    : ['overview', 'history', 'configuration', 'settings'];
  const view = [...tabs, ...VIEWS_OF_HISTORY].find((known) => known === query.tab) ?? tabs[0];
  const asked = Number(query.revision);
  const revision =
    Number.isInteger(asked) && asked > 0 && asked < loadBalancer.revision ? asked : loadBalancer.revision;
  const props = { user, loadBalancer };
  return (
    <>
      <PageHeader
        back={{ label: 'Load balancers', href: urls.loadBalancers() }}
        title={<span className="font-mono">{name}</span>}
        status={<Status loadBalancer={loadBalancer} />}
        description={
          <>
            {!deletedAt && `${typeName(type)} · ${region ?? 'Global'} · `}
            <Link href={urls.project(project.id)} className="hover:underline">
              <ProjectName project={project} />
            </Link>
          </>
        }
        actions={!deletedAt && <HeaderActions loadBalancer={loadBalancer} />}
      />
      <Notices loadBalancer={loadBalancer} />
      <Tabs
        label="Views of this load balancer"
        tabs={tabs.map((key) => ({
          label: capitalised(key),
          href: urls.loadBalancer(id, { tab: key }),
          current: key === (VIEWS_OF_HISTORY.includes(view) ? 'history' : view),
        }))}
      />
      {view === 'overview' && (
        <>
          <OpenDrift {...props} />
          <Overview {...props} />
        </>
      )}
      {view === 'history' && <History {...props} cursor={query.before} />}
      {view === 'moment' && <MomentView {...props} at={query.at} />}
      {view === 'compare' && <Comparison {...props} from={query.from} to={query.to} />}
      {view === 'configuration' && <Configuration {...props} number={revision} />}
      {view === 'settings' && <Settings loadBalancer={loadBalancer} />}
    </>
  );
}

function Status({
  loadBalancer: { deletedAt, forgotten, drift, mode },
}: {
  loadBalancer: LoadBalancerView;
}): ReactNode {
  if (deletedAt) return <Badge dot>{forgotten ? 'Forgotten' : 'Deleted'}</Badge>;
  return (
    <span className="flex flex-wrap gap-1.5">
      <DriftStatusBadge drift={drift} />
      {mode === 'watched' && <WatchedBadge />}
    </span>
  );
}

function Notices({ loadBalancer }: { loadBalancer: LoadBalancerView }): ReactNode {
  const { drift, lastScan, openChanges, deletedAt } = loadBalancer;
  return (
    <>
      {drift.unknownSince && !deletedAt && (
        <Notice
          tone="warning"
          title={
            <>
              Scans have not seen all of it since <Time at={drift.unknownSince} />
            </>
          }
        >
          What this page shows may be out of date. {lastScan?.failures[0]?.message}
        </Notice>
      )}
      {openChanges.map((change) => (
        <Notice key={change.id} tone="neutral" action={<ChangeStatusBadge status={change.status} />}>
          An open change:{' '}
          <Link href={urls.change(change.id)} className="link">
            {change.title}
          </Link>
        </Notice>
      ))}
    </>
  );
}
