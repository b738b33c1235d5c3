import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { NewPasswordField } from '@/components/account/new-password-field';
import { ProjectName } from '@/components/project/project-name';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Card } from '@/components/ui/card';
import { Facts } from '@/components/ui/facts';
import { PageHeader } from '@/components/ui/page-header';
import { Cell, Table } from '@/components/ui/table';
import { TextField } from '@/components/ui/text-field';
import { whyNot } from '@/components/ui/why-not';
import { requireUser } from '@/lib/auth/session';
import { capitalised } from '@/lib/model/words';
import { projectRef, reachableProjects, roleIn } from '@/lib/services/access';
import { hasPassword, mayEditAccount } from '@/lib/services/accounts/own-account';
import { changePasswordAction, renameAction, signOutEverywhereAction } from './actions';

export const metadata: Metadata = { title: 'Your account' };

export default async function AccountPage(): Promise<ReactNode> {
  const user = await requireUser();
  const projects = await reachableProjects(user);
  const shared = whyNot(mayEditAccount(user));
  const noPassword = (await hasPassword(user))
    ? undefined
    : 'You sign in through your organisation, with no password here.';
  return (
    <>
      <PageHeader
        title="Your account"
        actions={
          <>
            <ActionDialog
              trigger="Change name"
              disabledReason={shared}
              title="Change your name"
              action={renameAction}
              submit="Save"
            >
              <TextField label="Name" name="name" defaultValue={user.name} required autoComplete="name" />
            </ActionDialog>
            <ActionDialog
              trigger="Change password"
              disabledReason={shared ?? noPassword}
              title="Change your password"
              description="Your other browsers are signed out."
              action={changePasswordAction}
              submit="Change password"
            >
              <TextField
                label="Current password"
                name="current"
                type="password"
                required
                autoComplete="current-password"
              />
              <NewPasswordField label="New password" />
            </ActionDialog>
            <ActionDialog
              trigger="Sign out everywhere"
              disabledReason={shared}
              title="Sign out everywhere?"
              description="Every browser is signed out, this one too. Your API tokens keep working."
              action={signOutEverywhereAction}
              submit="Sign out"
            />
          </>
        }
      />
      <Card>
        <Facts
          facts={[
            ['Name', user.name],
            ['Email address', user.email],
            ['Console role', capitalised(user.role)],
          ]}
        />
      </Card>
      <Card title="Your projects" flush>
        {projects.length === 0 ? (
          <p className="text-muted p-4">You have no role in any project yet. Ask an administrator for one.</p>
        ) : (
          <Table label="Your projects" columns={['Project', 'Role']}>
            {projects.map((project) => {
              const role = roleIn(user, project)!;
              return (
                <tr key={project.id}>
                  <Cell>
                    <ProjectName project={projectRef(project)} />
                  </Cell>
                  <Cell>{capitalised(role)}</Cell>
                </tr>
              );
            })}
          </Table>
        )}
      </Card>
    </>
  );
}
