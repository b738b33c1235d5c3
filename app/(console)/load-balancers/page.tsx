import { Network, Plus, SearchX, Upload } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { queryOf, type PageInput } from '@/app/page-input';
import { FilterForm, type Choices } from '@/components/drift/filter-form';
import { HEALTH_WORDS } from '@/components/load-balancer/health-badge';
import { DraftList } from '@/components/overview/draft-list';
import { LoadBalancerTable } from '@/components/overview/load-balancer-table';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { ButtonLink } from '@/components/ui/button-link';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { PageHeader } from '@/components/ui/page-header';
import { NumberedPager, pageIn } from '@/components/ui/pager';
import { Segmented } from '@/components/ui/tabs';
import { requireUser } from '@/lib/auth/session';
import { HEALTH_STATES } from '@/lib/model/health';
import { may, filterableProjects } from '@/lib/services/access';
import { listDrafts } from '@/lib/services/drafts';
import { LIST_PAGE, pageLoadBalancers } from '@/lib/services/load-balancers/queries';
import { SORTS } from '@/lib/services/views/load-balancers';
import { urls } from '@/lib/urls';
import { typedText } from '../drift/typed-text';

export const metadata: Metadata = { title: 'Load balancers' };

const STATES = ['drifted', 'unknown', 'in-sync'] as const;
const MODES = ['managed', 'watched'] as const;

const CHOICES: Choices[] = [
  {
    name: 'drift',
    label: 'State',
    any: 'Any state',
    options: [
      ['drifted', 'Drifted'],
      ['unknown', 'Unknown'],
      ['in-sync', 'In sync'],
      ['gone', 'Deleted or forgotten'],
    ],
  },
  {
    name: 'mode',
    label: 'Managed or watched',
    any: 'Managed or watched',
    options: [
      ['managed', 'Managed'],
      ['watched', 'Watched'],
    ],
  },
];

export default async function LoadBalancersPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const query = await queryOf(input);
  const projects = await filterableProjects(user);
  const filter = {
    projectId: projects.find(({ id }) => id === query.project)?.id,
    search: typedText(query.q),
    state: STATES.find((state) => state === query.drift),
    mode: MODES.find((mode) => mode === query.mode),
    gone: query.drift === 'gone',
    health: HEALTH_STATES.find((state) => state === query.health),
  };
  const address = {
    q: filter.search,
    project: filter.projectId,
    drift: filter.gone ? 'gone' : filter.state,
    mode: filter.mode,
    health: filter.health,
  };
  const [sort, byProject] = [
    SORTS.find((known) => known === query.sort) ?? 'health',
    query.group === 'project',
  ];
  const view = {
    ...address,
    sort: sort === 'health' ? undefined : sort,
    group: byProject ? 'project' : undefined,
  };
  const page = pageIn(query.page);
  const [{ loadBalancers, total, counts }, drafts] = await Promise.all([
    pageLoadBalancers(user, { ...filter, sort, byProject, page }),
    listDrafts(user),
  ]);
  return (
    <>
      <PageHeader
        title="Load balancers"
        actions={
          projects.some((project) => may(user, project, 'editor').allowed) && (
            <>
              <ButtonLink href={urls.importFiles()}>
                <Upload aria-hidden /> Import
              </ButtonLink>
              <ButtonLink variant="primary" href={urls.newLoadBalancer()}>
                <Plus aria-hidden /> New load balancer
              </ButtonLink>
            </>
          )
        }
      />
      <FilterForm
        action={urls.loadBalancers()}
        query={view}
        kept={['health', 'sort', 'group']}
        placeholder="Name, host, address or type"
        choices={[
          {
            name: 'project',
            label: 'Project',
            any: 'All projects',
            options: projects.map(({ id, name }) => [id, name]),
          },
          ...CHOICES,
        ]}
      />
      <AutoRefresh everyMs={30_000} />
      {(total > 0 || filter.health) && (
        <div className="flex flex-wrap items-center justify-between gap-2 text-xs">
          {!filter.gone && (
            <Segmented
              label="Health"
              options={[
                undefined,
                ...HEALTH_STATES.filter((state) => counts[state] > 0 || state === filter.health),
              ].map((health) => ({
                label: health
                  ? `${HEALTH_WORDS[health]} ${counts[health]}`
                  : `All ${Object.values(counts).reduce((sum, count) => sum + count)}`,
                href: urls.loadBalancers({ ...view, health }),
                current: health === filter.health,
              }))}
            />
          )}
          <Segmented
            label="Grouping"
            options={[undefined, 'project'].map((group) => ({
              label: group ? 'By project' : 'One list',
              href: urls.loadBalancers({ ...view, group }),
              current: group === view.group,
            }))}
          />
        </div>
      )}
      <Card flush>
        {total > 0 ? (
          <>
            <LoadBalancerTable
              {...{ loadBalancers, sort, byProject }}
              hrefOf={(other) => urls.loadBalancers({ ...view, sort: other })}
            />
            <NumberedPager
              page={page}
              size={LIST_PAGE}
              total={total}
              hrefOf={(number) => urls.loadBalancers({ ...view, page: number })}
            />
          </>
        ) : Object.values(address).some(Boolean) ? (
          <EmptyState
            icon={SearchX}
            title="No load balancer matches"
            action={<ButtonLink href={urls.loadBalancers()}>Show all</ButtonLink>}
          >
            Try part of a name, a host or an address.
          </EmptyState>
        ) : (
          <EmptyState
            icon={Network}
            title="No load balancers yet"
            action={<ButtonLink href={urls.projects()}>Go to projects</ButtonLink>}
          >
            Create one, or open a project to watch or adopt its existing load balancers.
          </EmptyState>
        )}
      </Card>
      <DraftList drafts={drafts} />
    </>
  );
}
