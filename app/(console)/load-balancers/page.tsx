import { Network, Plus, SearchX } from 'lucide-react';
import type { Metadata } from 'next';
import Form from 'next/form';
import type { ReactNode } from 'react';
import { queryOf, type PageInput } from '@/app/page-input';
import { DraftList } from '@/components/overview/draft-list';
import { LoadBalancerTable } from '@/components/overview/load-balancer-table';
import { typeName } from '@/components/overview/type-name';
import { Button } from '@/components/ui/button';
import { ButtonLink } from '@/components/ui/button-link';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Input, Select } from '@/components/ui/input';
import { PageHeader } from '@/components/ui/page-header';
import { requireUser } from '@/lib/auth/session';
import { listDrafts } from '@/lib/services/drafts';
import { listLoadBalancers } from '@/lib/services/load-balancers/queries';
import type { LoadBalancerSummary } from '@/lib/services/views/load-balancers';
import { urls } from '@/lib/urls';

export const metadata: Metadata = { title: 'Load balancers' };

const mentions = ({ name, project, type, addresses, hosts }: LoadBalancerSummary, text: string): boolean =>
  [name, project.name, typeName(type), ...addresses, ...hosts].some((value) =>
    value.toLowerCase().includes(text),
  );

export default async function LoadBalancersPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const { q = '', drift = '' } = await queryOf(input);
  const [all, drafts] = await Promise.all([listLoadBalancers(user, {}), listDrafts(user)]);
  const shown = all.filter(
    (one) => mentions(one, q.trim().toLowerCase()) && ['', one.drift.state].includes(drift),
  );
  return (
    <>
      <PageHeader
        title="Load balancers"
        actions={
          <ButtonLink variant="primary" href={urls.newLoadBalancer()}>
            <Plus aria-hidden /> New load balancer
          </ButtonLink>
        }
      />
      <Form key={`${q} ${drift}`} action={urls.loadBalancers()} role="search" className="flex gap-2">
        <Input
          type="search"
          name="q"
          defaultValue={q}
          aria-label="Search"
          placeholder="Name, host, address or project"
          className="max-w-80"
        />
        <Select name="drift" defaultValue={drift} aria-label="State" className="shrink-0">
          <option value="">Any state</option>
          <option value="drifted">Drifted</option>
          <option value="unknown">Unknown</option>
          <option value="in-sync">In sync</option>
        </Select>
        <Button type="submit">Filter</Button>
      </Form>
      <Card flush>
        {shown.length > 0 ? (
          <LoadBalancerTable loadBalancers={shown} />
        ) : all.length > 0 ? (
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
            Create one, or adopt those that a project already has.
          </EmptyState>
        )}
      </Card>
      <DraftList drafts={drafts} />
    </>
  );
}
