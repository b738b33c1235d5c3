import type { Metadata } from 'next';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { orNotFound, queryOf, type PageInput } from '@/app/page-input';
import { StateBadges } from '@/components/drift/drift-badges';
import { HealthStateBadge } from '@/components/load-balancer/health-badge';
import { DraftList } from '@/components/overview/draft-list';
import { ProjectName } from '@/components/project/project-name';
import { RolloutList } from '@/components/rollout/rollout-list';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Tabs } from '@/components/ui/tabs';
import { requireUser } from '@/lib/auth/session';
import { healthRank } from '@/lib/model/health';
import { typeName } from '@/lib/model/load-balancer-types';
import { capitalised } from '@/lib/model/words';
import { listDraftsOf } from '@/lib/services/drafts';
import { getLoadBalancer, getLoadBalancerHeading } from '@/lib/services/load-balancers/queries';
import { listRollouts } from '@/lib/services/rollouts/queries';
import { urls } from '@/lib/urls';
import { Configuration } from './configuration';
import { Failures } from './failures';
import { HeaderActions } from './header-actions';
import { History } from './history';
import { Comparison, MomentView } from './moments';
import { DrainNotices } from '../../on-call/drain-list';
import { Notices } from './notices';
import { OpenDrift } from './open-drift';
import { Overview } from './overview';
import { Settings } from './settings';

export const metadata: Metadata = { title: 'Load balancer' };

/** These have no tab of their own. */
const VIEWS_OF_HISTORY = ['moment', 'compare'];

export default async function LoadBalancerPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const [{ id }, query] = [await input.params, await queryOf(input)];
  // These refresh themselves, and need none of the documents.
  const isLight = query.tab === 'history' || query.tab === 'failures';
  const whole = isLight ? undefined : await orNotFound(getLoadBalancer(user, id));
  const loadBalancer = whole ?? (await orNotFound(getLoadBalancerHeading(user, id)));
  if (loadBalancer.kind !== 'load-balancer') redirect(urls.subject(loadBalancer.kind, id, query));
  const { name, title, type, region, project, health, deletedAt } = loadBalancer;
  const tabs = deletedAt
    ? ['history', 'configuration']
    : ['overview', 'failures', 'history', 'configuration', 'settings'];
  const view = [...tabs, ...VIEWS_OF_HISTORY].find((known) => known === query.tab) ?? tabs[0];
  const asked = Number(query.revision);
  const revision =
    Number.isInteger(asked) && asked > 0 && asked < loadBalancer.revision ? asked : loadBalancer.revision;
  const props = whole && { user, loadBalancer: whole };
  return (
    <>
      <PageHeader
        back={{ label: 'Load balancers', href: urls.loadBalancers() }}
        title={<span className="font-mono">{title}</span>}
        status={
          <span className="flex flex-wrap gap-1.5">
            {!deletedAt && healthRank(health.state) < healthRank('unknown') && (
              <HealthStateBadge health={health} />
            )}
            <StateBadges {...loadBalancer} />
          </span>
        }
        description={
          <>
            {title !== name && <span className="font-mono wrap-anywhere">{name} · </span>}
            {!deletedAt && `${typeName(type)} · `}
            {!deletedAt && !typeName(type).startsWith('Global') && `${region ?? 'Global'} · `}
            <Link href={urls.project(project.id)} className="hover:underline">
              <ProjectName project={project} />
            </Link>
          </>
        }
        actions={!deletedAt && <HeaderActions loadBalancer={loadBalancer} view={view} />}
      />
      <Notices loadBalancer={loadBalancer} />
      {view === 'overview' && (
        <RolloutList rollouts={await listRollouts(user, { loadBalancerId: id, open: true })} />
      )}
      <DrainNotices user={user} loadBalancerId={loadBalancer.id} />
      {view === 'overview' && <DraftList drafts={await listDraftsOf(user, id)} />}
      <Tabs
        label="Views of this load balancer"
        tabs={tabs.map((key) => ({
          label: capitalised(key),
          href: urls.loadBalancer(id, { tab: key }),
          current: key === (VIEWS_OF_HISTORY.includes(view) ? 'history' : view),
        }))}
      />
      {props && view === 'overview' && (
        <Overview {...props} query={query}>
          {props.loadBalancer.drift.count > props.loadBalancer.openDrift.length &&
            loadBalancer.otherProjects.length > 0 && (
              <Notice tone="warning" title="There is drift that you cannot see">
                It is in a resource that this load balancer uses in {loadBalancer.otherProjects.join(' or ')}.
                To see it, you need a role there.
              </Notice>
            )}
          <OpenDrift {...props} />
        </Overview>
      )}
      {view === 'failures' && <Failures user={user} loadBalancer={loadBalancer} query={query} />}
      {view === 'history' && <History user={user} loadBalancer={loadBalancer} cursor={query.before} />}
      {props && view === 'moment' && <MomentView {...props} query={query} />}
      {props && view === 'compare' && <Comparison {...props} query={query} />}
      {props && view === 'configuration' && <Configuration {...props} number={revision} query={query} />}
      {props && view === 'settings' && <Settings loadBalancer={props.loadBalancer} />}
    </>
  );
}
