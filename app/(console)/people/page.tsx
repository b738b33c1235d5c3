import { Plus } from 'lucide-react';
import type { Metadata } from 'next';
import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { orNotFound, queryOf, type PageInput } from '@/app/page-input';
import { RolesByProject, StandingFields } from '@/components/account/role-fields';
import { SecretDialog } from '@/components/account/secret-dialog';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Tabs } from '@/components/ui/tabs';
import { TextField } from '@/components/ui/text-field';
import { whyNot } from '@/components/ui/why-not';
import { requireUser } from '@/lib/auth/session';
import { mayAdminister, mayAdministerConsole, projectRef, reachableProjects } from '@/lib/services/access';
import { listPeople } from '@/lib/services/accounts/people';
import { runtime } from '@/lib/services/runtime';
import { urls } from '@/lib/urls';
import { inviteAction } from './actions';
import { PeopleTable, ProjectRoles } from './people-table';

export const metadata: Metadata = { title: 'People' };

const LINK = {
  label: 'Sign-in link',
  hint: 'Send it to them yourself. It works once, for 7 days, and cannot be shown again.',
};
const ADDRESS = {
  label: 'Address',
  hint: 'Send it to them. Identity-Aware Proxy must let them through too.',
};

export default async function PeoplePage(input: PageInput): Promise<ReactNode> {
  const user = await requireUser();
  const people = await orNotFound(listPeople(user));
  const projects = (await reachableProjects(user)).filter((one) => mayAdminister(user, one)).map(projectRef);
  const administration = mayAdministerConsole(user);
  const { project: projectId = administration.allowed ? undefined : projects[0].id } = await queryOf(input);
  const project = projectId ? (projects.find(({ id }) => id === projectId) ?? notFound()) : undefined;
  const link = runtime().settings.signIn.iap ? ADDRESS : LINK;
  return (
    <>
      <PageHeader
        title="People"
        description="Accounts and their roles. Nobody can approve their own change, so reviews need a second person."
        actions={
          <SecretDialog
            icon={<Plus aria-hidden />}
            trigger="Invite a colleague"
            variant="primary"
            disabledReason={whyNot(administration)}
            title="Invite a colleague"
            action={inviteAction}
            submit="Invite"
            result={link}
          >
            <TextField label="Name" name="name" required autoComplete="off" />
            <TextField label="Email address" name="email" type="email" required autoComplete="off" />
            <StandingFields />
            <RolesByProject projects={projects} />
          </SecretDialog>
        }
      />
      {user.role === 'sandbox' && (
        <Notice title="The sandbox has two fixed accounts">
          To invite colleagues, sign out and sign in as an administrator. If there is none yet, create one on
          the sign-in page.
        </Notice>
      )}
      {administration.allowed && (
        <Tabs
          label="People"
          tabs={[
            { label: 'Accounts', href: urls.people(), current: !project },
            {
              label: 'Project roles',
              href: urls.people({ project: projects[0]?.id }),
              current: Boolean(project),
            },
          ]}
        />
      )}
      {project ? (
        <ProjectRoles project={project} projects={projects} people={people} />
      ) : (
        <PeopleTable userId={user.id} people={people} projects={projects} link={link} />
      )}
    </>
  );
}
