import { Pencil } from 'lucide-react';
import type { Metadata } from 'next';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { orNotFound, queryOf, type PageInput } from '@/app/page-input';
import { ChangeStatusBadge } from '@/components/change/change-status';
import { DriftStatusBadge } from '@/components/drift/drift-badges';
import { HandEdit } from '@/components/drift/hand-edit';
import { Timeline } from '@/components/overview/timeline';
import { typeName } from '@/components/overview/type-name';
import { ProjectName } from '@/components/project/project-name';
import { ActionButton } from '@/components/ui/action-button';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Tabs } from '@/components/ui/tabs';
import { NoteField } from '@/components/ui/text-field';
import { capitalised } from '@/components/ui/words';
import { requireUser } from '@/lib/auth/session';
import { getLoadBalancer } from '@/lib/services/load-balancers/queries';
import type { LoadBalancerView } from '@/lib/services/views/load-balancers';
import { urls } from '@/lib/urls';
import { handEditAction } from '../../drift/actions';
import { editAction, proposeDeletionAction } from '../actions';
import { Configuration } from './configuration';
import { Overview } from './overview';

export const metadata: Metadata = { title: 'Load balancer' };

export default async function LoadBalancerPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const loadBalancer = await orNotFound(getLoadBalancer(user, (await input.params).id));
  const { id, name, type, region, project, drift, deletedAt, openChanges, revisions } = loadBalancer;
  const query = await queryOf(input);
  const tabs = deletedAt ? ['history', 'configuration'] : ['overview', 'history', 'configuration'];
  const tab = tabs.find((known) => known === query.tab) ?? tabs[0];
  const revision =
    revisions.find(({ number }) => String(number) === query.revision)?.number ?? loadBalancer.revision;
  return (
    <>
      <PageHeader
        back={{ label: 'Load balancers', href: urls.loadBalancers() }}
        title={<span className="font-mono">{name}</span>}
        status={deletedAt ? <Badge dot>Deleted</Badge> : <DriftStatusBadge drift={drift} />}
        description={
          <>
            {!deletedAt && `${typeName(type)} · ${region ?? 'Global'} · `}
            <ProjectName project={project} />
          </>
        }
        actions={!deletedAt && <Actions loadBalancer={loadBalancer} />}
      />
      {openChanges.map((change) => (
        <Notice key={change.id} tone="neutral" action={<ChangeStatusBadge status={change.status} />}>
          An open change:{' '}
          <Link href={urls.change(change.id)} className="link">
            {change.title}
          </Link>
        </Notice>
      ))}
      <Tabs
        label="Views of this load balancer"
        tabs={tabs.map((key) => ({
          label: capitalised(key),
          href: urls.loadBalancer(id, { tab: key }),
          current: key === tab,
        }))}
      />
      {tab === 'overview' && <Overview user={user} loadBalancer={loadBalancer} />}
      {tab === 'history' && (
        <Card>
          <Timeline loadBalancerId={id} entries={loadBalancer.timeline} />
        </Card>
      )}
      {tab === 'configuration' && <Configuration user={user} loadBalancer={loadBalancer} number={revision} />}
    </>
  );
}

function Actions({ loadBalancer: { id, name, project } }: { loadBalancer: LoadBalancerView }): ReactNode {
  return (
    <>
      {project.connection === 'sandbox' && <HandEdit loadBalancers={[{ id, name }]} edit={handEditAction} />}
      <ActionDialog
        trigger="Delete…"
        variant="danger"
        title={`Propose deleting ${name}`}
        description="This makes a plan for review. Nothing is deleted until it is applied, and what others use is kept."
        action={proposeDeletionAction.bind(null, id)}
        submit="Propose deletion"
        submitVariant="danger"
      >
        <NoteField label="Note for the reviewer" hint="Optional." name="description" />
      </ActionDialog>
      <ActionButton variant="primary" action={editAction.bind(null, id, undefined)}>
        <Pencil aria-hidden /> Edit
      </ActionButton>
    </>
  );
}
