import type { Metadata } from 'next';
import { Suspense, type ReactNode } from 'react';
import { orNotFound, queryOf, type PageInput } from '@/app/page-input';
import { ExportHistory } from '@/components/drift/export-history';
import { ApprovalsField } from '@/components/project/approvals-field';
import { LastScan } from '@/components/project/last-scan';
import { CONNECTION_NAMES } from '@/components/project/project-name';
import { ActionButton } from '@/components/ui/action-button';
import { ActionDialog } from '@/components/ui/action-dialog';
import { ActionMenu, type MenuAction } from '@/components/ui/action-menu';
import { AutoRefresh } from '@/components/ui/auto-refresh';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button-link';
import { Card } from '@/components/ui/card';
import { Facts } from '@/components/ui/facts';
import { Mono } from '@/components/ui/mono';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { pageIn } from '@/components/ui/pager';
import { Time } from '@/components/ui/time';
import { whyNot } from '@/components/ui/why-not';
import { requireUser } from '@/lib/auth/session';
import type { User } from '@/lib/records/accounts';
import { isReal } from '@/lib/services/access';
import { getWritersExpectedEverywhere } from '@/lib/services/drift/expected-writers';
import { availableConnections, testProject } from '@/lib/services/projects/connect';
import { getProject } from '@/lib/services/projects/projects';
import type { PollTrouble, ProjectRef, ProjectView } from '@/lib/services/views/projects';
import { urls } from '@/lib/urls';
import { ConfirmationField } from '../../changes/[id]/confirmation-field';
import { ScanButton } from '../../drift/scan-button';
import { orExplained } from '../../load-balancers/[id]/or-explained';
import {
  eraseSecretsAction,
  removeProjectAction,
  setApprovalsAction,
  setExpectedWritersAction,
  setWatchingAction,
} from '../actions';
import { ExpectedWriters } from '../expected-writers';
import { WatchProgress } from '../watching';
import { Discovered } from './discovered';

export const metadata: Metadata = { title: 'Project' };

export default async function ProjectPage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const project = await orNotFound(getProject(user, (await input.params).id));
  const { id, name, connection, mayEdit, mayAdminister } = project;
  if (project.removedAt) return <Removed project={project} at={project.removedAt} />;
  const query = await queryOf(input);
  return (
    <>
      <PageHeader
        back={{ label: 'Projects', href: urls.projects() }}
        title={<span className="font-mono">{name}</span>}
        status={<Badge>{CONNECTION_NAMES[connection]}</Badge>}
        actions={
          <>
            {mayAdminister && <ButtonLink href={urls.people({ project: id })}>People and roles</ButtonLink>}
            <ButtonLink href={urls.changes({ project: id })}>Changes</ButtonLink>
            <ButtonLink href={urls.drift({ project: id })}>Drift</ButtonLink>
            <ButtonLink href={urls.notifications({ project: id })}>Notifications</ButtonLink>
            <ScanButton projectId={id} disabledReason={whyNot(mayEdit)} />
            {mayEdit.allowed && (
              <ButtonLink variant="primary" href={urls.newLoadBalancer({ project: id })}>
                New load balancer
              </ButtonLink>
            )}
            <ProjectMenu project={project} mayRemove={availableConnections(user).length > 0} />
          </>
        }
      />
      {/* The progress refreshes the page, which would repeat the test. */}
      {query.show === 'connection' && !project.watching.isBusy && (
        <Suspense fallback={<Notice tone="neutral" title="Testing the connection…" />}>
          <ConnectionTest user={user} id={id} />
        </Suspense>
      )}
      {project.pollTrouble && <PollNotice trouble={project.pollTrouble} />}
      {/* A refresh would repeat the connection test. */}
      {project.pollTrouble && query.show !== 'connection' && <AutoRefresh everyMs={10_000} />}
      <WatchProgress projects={[project]} />
      {project.watching.refused.length > 0 && (
        <Notice tone="warning" title="Some load balancers could not be watched. Each scan tries again">
          {project.watching.refused.slice(0, 3).map(({ name, message }) => (
            <p key={name}>{message}</p>
          ))}
        </Notice>
      )}
      <Discovered user={user} project={project} page={pageIn(query.page)} />
      <ProjectSettings
        project={project}
        inherited={isReal(project) ? await getWritersExpectedEverywhere(user) : []}
      />
    </>
  );
}

function ProjectMenu({ project, mayRemove }: { project: ProjectView; mayRemove: boolean }): ReactNode {
  const { id, name, connection, mayAdminister } = project;
  const erase: MenuAction = {
    trigger: 'Erase unused secrets…',
    disabledReason: mayAdminister ? undefined : 'Only an administrator can erase secrets.',
    title: `Erase the unused secrets of ${name}`,
    description:
      'Plumbline keeps private keys, IAP secrets and signed URL keys, encrypted, so that it can recreate deleted resources. This erases those that no load balancer or draft uses. To restore a revision that used one, you must enter it again. Earlier backups still hold them.',
    action: eraseSecretsAction.bind(null, id),
    submit: 'Erase',
    submitVariant: 'danger',
  };
  const remove: MenuAction = {
    trigger: 'Remove from Plumbline…',
    disabledReason: mayRemove ? undefined : 'Only an administrator of the console can remove a project.',
    title: `Remove ${name} from Plumbline`,
    description:
      'Nothing changes in Google Cloud. Plumbline forgets the project’s load balancers, closes their drift, and deletes its drafts and stored secrets. The history stays.',
    action: removeProjectAction.bind(null, id),
    submit: 'Remove',
    submitVariant: 'danger',
    children: <ConfirmationField name={name} />,
  };
  return <ActionMenu actions={connection === 'sandbox' ? [erase] : [erase, remove]} />;
}

function Removed({ project: { id, name }, at }: { project: ProjectRef; at: string }): ReactNode {
  return (
    <>
      <PageHeader
        back={{ label: 'Projects', href: urls.projects() }}
        title={<span className="font-mono">{name}</span>}
        status={<Badge dot>Removed</Badge>}
        actions={<ExportHistory projectId={id} />}
      />
      <Card title="Its history is kept">
        <p className="text-muted">
          It was removed <Time at={at} />, and Plumbline no longer reads it. An administrator can add it
          again.
        </p>
        <div className="mt-3 flex flex-wrap gap-2">
          <ButtonLink href={urls.loadBalancers({ project: id, drift: 'gone' })}>Load balancers</ButtonLink>
          <ButtonLink href={urls.changes({ project: id })}>Changes</ButtonLink>
          <ButtonLink href={urls.drift({ project: id, show: 'history' })}>Drift</ButtonLink>
          <ButtonLink href={urls.audit({ project: id })}>Audit log</ButtonLink>
        </div>
      </Card>
    </>
  );
}

function ConnectionTest({ user, id }: { user: User; id: string }): Promise<ReactNode> {
  return orExplained(testProject(user, id), ({ canRead, summary, findings }) => (
    <Notice
      role="status"
      tone={!canRead ? 'danger' : findings.length > 0 ? 'info' : 'success'}
      title={summary}
    >
      {findings.length > 0 && findings.map(({ message }) => <p key={message}>{message}</p>)}
    </Notice>
  ));
}

const WORDS = {
  failed: ['Polling for changes has failed', 'A change made outside Plumbline'],
  partial: ['Polling for changes misses part of this project', 'A change in that part'],
} as const;

function PollNotice({ trouble }: { trouble: PollTrouble }): ReactNode {
  const { status, since, message, scanIntervalSeconds: seconds } = trouble;
  const [title, change] = WORDS[status];
  const interval = seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} minutes`;
  return (
    <Notice role="status" tone="warning" title={title}>
      <p>
        It began <Time at={since} />. {message}
      </p>
      <p>
        {change} now appears only after a scan, and may have no author. Scans run every {interval}. Plumbline
        keeps trying, and this notice disappears when polling works again.
      </p>
    </Notice>
  );
}

function ProjectSettings({ project, inherited }: { project: ProjectView; inherited: string[] }): ReactNode {
  const { id, name, impersonate, approvalsNeeded, expectedWriters, watching, lastScan, mayEdit } = project;
  const dialog = {
    size: 'sm',
    submit: 'Save',
    disabledReason: project.mayAdminister ? undefined : 'Only an administrator can change this.',
  } as const;
  return (
    <div className="grid items-start gap-5 lg:grid-cols-2">
      <Card
        title="Settings"
        actions={
          <>
            {mayEdit.allowed && (
              <ButtonLink size="sm" href={urls.project(id, { show: 'connection' })}>
                Test the connection
              </ButtonLink>
            )}
            <ActionDialog
              {...dialog}
              trigger="Change approvals"
              title={`Approvals in ${name}`}
              action={setApprovalsAction.bind(null, id)}
            >
              <ApprovalsField current={approvalsNeeded} />
            </ActionDialog>
          </>
        }
      >
        <Facts
          facts={[
            ['Approvals needed', String(approvalsNeeded)],
            ['Service account', impersonate && <Mono>{impersonate}</Mono>],
            ['Last scan', <LastScan key="scan" scan={lastScan} />],
          ]}
        />
      </Card>
      <Card
        title="New load balancers"
        actions={
          <ActionButton
            size="sm"
            disabledReason={dialog.disabledReason}
            action={setWatchingAction.bind(null, id, !watching.isOn)}
          >
            {watching.isOn ? 'Stop watching automatically' : 'Watch automatically'}
          </ActionButton>
        }
      >
        <p className="text-muted">
          {watching.isOn
            ? 'New load balancers are watched automatically, with a notification for each public one. Those marked Forgotten are not.'
            : 'New load balancers are not watched, and send no notification, until somebody chooses them above.'}
        </p>
      </Card>
      <ExpectedWriters
        where={name}
        accounts={expectedWriters}
        inherited={inherited}
        action={setExpectedWritersAction.bind(null, id)}
        disabledReason={dialog.disabledReason}
      />
    </div>
  );
}
