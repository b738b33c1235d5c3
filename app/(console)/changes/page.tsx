import { GitPullRequestArrow } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { queryOf, type PageInput } from '@/app/page-input';
import { ChangeTable } from '@/components/change/change-table';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button-link';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { PageHeader } from '@/components/ui/page-header';
import { Tabs } from '@/components/ui/tabs';
import { requireUser } from '@/lib/auth/session';
import { listChanges } from '@/lib/services/changes/queries';
import { urls } from '@/lib/urls';

export const metadata: Metadata = { title: 'Changes' };

export default async function ChangesPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const { show } = await queryOf(input);
  const [all, open] = await Promise.all([listChanges(user, {}), listChanges(user, { open: true })]);
  const views = [
    { key: undefined, label: 'All', changes: all, empty: 'No changes yet' },
    { key: 'open', label: 'Open', changes: open, empty: 'No open changes' },
    {
      key: 'waiting',
      label: 'Waiting for you',
      changes: open.filter((change) => change.waitsForMe),
      empty: 'Nothing waits for you',
    },
  ];
  const view = views.find(({ key }) => key === show) ?? views[0];
  return (
    <>
      <AutoRefresh everyMs={5000} />
      <PageHeader
        title="Changes"
        description="Every write goes through a plan that somebody can read first."
      />
      <Tabs
        label="Which changes"
        tabs={views.map(({ key, label, changes }) => ({
          label,
          href: urls.changes({ show: key }),
          current: key === view.key,
          badge: key && <Badge>{changes.length}</Badge>,
        }))}
      />
      <Card flush>
        {view.changes.length > 0 ? (
          <ChangeTable changes={view.changes} />
        ) : (
          <EmptyState
            icon={GitPullRequestArrow}
            title={view.empty}
            action={<ButtonLink href={urls.loadBalancers()}>Go to load balancers</ButtonLink>}
          >
            Create or edit a load balancer and propose it. Its plan appears here for review.
          </EmptyState>
        )}
      </Card>
    </>
  );
}
