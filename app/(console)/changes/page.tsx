import { GitPullRequestArrow } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { queryOf, type PageInput } from '@/app/page-input';
import { ChangeTable } from '@/components/change/change-table';
import { RolloutList } from '@/components/rollout/rollout-list';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button-link';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { PageHeader } from '@/components/ui/page-header';
import { TimePager } from '@/components/ui/pager';
import { Tabs } from '@/components/ui/tabs';
import { requireUser } from '@/lib/auth/session';
import { filterableProjects } from '@/lib/services/access';
import { CHANGES_PER_PAGE, countChangesFor, listChanges } from '@/lib/services/changes/queries';
import { listOpenWork, sizeOf, waitingIn, type OpenWork } from '@/lib/services/open-work';
import { urls } from '@/lib/urls';
import { OpenBatches } from './batches/open-batches';
import { ChangeFilters, filterOf } from './filters';

export const metadata: Metadata = { title: 'Changes' };

const NO_WORK: OpenWork = { batches: [], rollouts: [] };
const PROPOSE = 'Create or edit a load balancer and propose it. Its plan appears here for review.';
const VIEWS = [
  { key: undefined, label: 'All', query: {}, empty: 'No changes yet', advice: PROPOSE },
  { key: 'open', label: 'Open', query: { open: true }, empty: 'No open changes', advice: PROPOSE },
  {
    key: 'waiting',
    label: 'Waiting for you',
    query: { waiting: true },
    empty: 'Nothing is waiting for you',
    advice: 'Changes appear here when they need your review, or are yours to apply or revise.',
  },
];

export default async function ChangesPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const { show, before, ...asked } = await queryOf(input);
  const filter = filterOf(asked);
  const { project: projectId, q: search, ...choices } = filter;
  const narrowed = { projectId, search, ...choices };
  const isNarrowed = Object.values(filter).some(Boolean);
  const view = VIEWS.find(({ key }) => key === show) ?? VIEWS[0];
  const [found, counts, projects, open] = await Promise.all([
    listChanges(user, { ...view.query, ...narrowed, before, limit: CHANGES_PER_PAGE + 1 }),
    Promise.all(VIEWS.map(({ key, query }) => key && countChangesFor(user, { ...query, ...narrowed }))),
    filterableProjects(user),
    isNarrowed ? NO_WORK : listOpenWork(user),
  ]);
  const workIn = (key?: string): OpenWork => (key === 'waiting' ? waitingIn(open) : open);
  const work = before ? NO_WORK : workIn(view.key);
  const changes = found.slice(0, CHANGES_PER_PAGE);
  return (
    <>
      <AutoRefresh everyMs={5000} />
      <PageHeader
        title="Changes"
        description="Proposed edits, with their plans, reviews and results."
        actions={<ButtonLink href={urls.reviewPlan()}>Review a Terraform plan</ButtonLink>}
      />
      <Tabs
        label="Which changes"
        tabs={VIEWS.map(({ key, label }, index) => ({
          label,
          href: urls.changes({ show: key, ...filter }),
          current: key === view.key,
          badge: key && <Badge>{Number(counts[index]) + sizeOf(workIn(key))}</Badge>,
        }))}
      />
      <ChangeFilters filter={filter} show={view.key} projects={projects} />
      <RolloutList rollouts={work.rollouts} />
      <OpenBatches batches={work.batches} />
      {(changes.length > 0 || sizeOf(work) === 0) && (
        <Card flush>
          {changes.length > 0 ? (
            <ChangeTable changes={changes} />
          ) : isNarrowed && !before ? (
            <EmptyState
              icon={GitPullRequestArrow}
              title="No change matches"
              action={<ButtonLink href={urls.changes({ show: view.key })}>Clear the filters</ButtonLink>}
            >
              Try fewer words, or fewer filters.
            </EmptyState>
          ) : (
            <EmptyState
              icon={GitPullRequestArrow}
              title={before ? 'No older changes' : view.empty}
              action={<ButtonLink href={urls.loadBalancers()}>Go to load balancers</ButtonLink>}
            >
              {view.advice}
            </EmptyState>
          )}
          <TimePager
            newest={before && urls.changes({ show: view.key, ...filter })}
            older={
              found.length > changes.length &&
              urls.changes({ show: view.key, ...filter, before: changes.at(-1)?.id })
            }
          />
        </Card>
      )}
    </>
  );
}
