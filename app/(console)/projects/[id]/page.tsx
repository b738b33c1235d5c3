import { Network } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { orNotFound, type PageInput } from '@/app/page-input';
import { ResourceTable } from '@/components/overview/resource-table';
import { ApprovalsField } from '@/components/project/approvals-field';
import { DiscoveredTable } from '@/components/project/discovered-table';
import { LastScan } from '@/components/project/last-scan';
import { CONNECTION_NAMES } from '@/components/project/project-name';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button-link';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Facts } from '@/components/ui/facts';
import { Mono } from '@/components/ui/mono';
import { PageHeader } from '@/components/ui/page-header';
import { requireUser } from '@/lib/auth/session';
import { discoverProject } from '@/lib/services/load-balancers/adopt';
import { getProject } from '@/lib/services/projects/projects';
import { urls } from '@/lib/urls';
import { ScanButton } from '../../drift/scan-button';
import { adoptAction, setApprovalsAction } from '../actions';

export const metadata: Metadata = { title: 'Project' };

export default async function ProjectPage({ params }: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const project = await orNotFound(getProject(user, (await params).id));
  const { id, name, connection, impersonate, approvalsNeeded, lastScan, mayAdminister } = project;
  const { loadBalancers, orphans } = await discoverProject(user, id);
  return (
    <>
      <PageHeader
        back={{ label: 'Projects', href: urls.projects() }}
        title={<span className="font-mono">{name}</span>}
        status={<Badge tone="accent">{CONNECTION_NAMES[connection]}</Badge>}
        actions={
          <>
            <ScanButton projectId={id} />
            <ButtonLink variant="primary" href={urls.newLoadBalancer({ project: id })}>
              New load balancer
            </ButtonLink>
          </>
        }
      />
      <Card
        title="Settings"
        actions={
          <ActionDialog
            trigger="Change approvals"
            size="sm"
            disabledReason={mayAdminister ? undefined : 'Only an administrator can change this.'}
            title={`Approvals in ${name}`}
            action={setApprovalsAction.bind(null, id)}
            submit="Save"
          >
            <ApprovalsField current={approvalsNeeded} />
          </ActionDialog>
        }
      >
        <Facts
          facts={[
            ['Approvals needed', String(approvalsNeeded)],
            ['Acts as', impersonate && <Mono>{impersonate}</Mono>],
            ['Last scan', <LastScan key="scan" scan={lastScan} />],
          ]}
        />
      </Card>
      <Card
        title="Load balancers in this project"
        description="Found by following references. Adopting one writes nothing."
        flush
      >
        {loadBalancers.length > 0 ? (
          <DiscoveredTable loadBalancers={loadBalancers} adopt={adoptAction.bind(null, id)} />
        ) : (
          <EmptyState icon={Network} title="The last scan found none">
            Create one here, or scan again after making one elsewhere.
          </EmptyState>
        )}
      </Card>
      {orphans.length > 0 && (
        <Card
          title="Used by no load balancer"
          description="No forwarding rule in this project leads to these."
          flush
        >
          <ResourceTable links={orphans} inGoogle={connection === 'google'} />
        </Card>
      )}
    </>
  );
}
