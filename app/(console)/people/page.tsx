import { Plus } from 'lucide-react';
import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { notFound } from 'next/navigation';
import { NewAccountFields } from '@/components/shell/account-fields';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Card } from '@/components/ui/card';
import { Select } from '@/components/ui/input';
import { Labelled } from '@/components/ui/labelled';
import { PageHeader } from '@/components/ui/page-header';
import { Cell, Table } from '@/components/ui/table';
import { capitalised } from '@/components/ui/words';
import { requireUser } from '@/lib/auth/session';
import { listAccounts } from '@/lib/services/accounts';
import { addAccountAction } from './actions';

export const metadata: Metadata = { title: 'People' };

export default async function PeoplePage(): Promise<ReactNode> {
  const user = await requireUser();
  if (user.role !== 'administrator') notFound();
  const accounts = await listAccounts(user);
  return (
    <>
      <PageHeader
        title="People"
        description="Nobody approves their own change, so a review needs a second account."
        actions={
          <ActionDialog
            trigger={
              <>
                <Plus aria-hidden /> Add a colleague
              </>
            }
            variant="primary"
            title="Add a colleague"
            action={addAccountAction}
            submit="Add"
          >
            <NewAccountFields />
            <Labelled
              label="Role"
              hint="Members propose, review and apply. Administrators also add projects and people."
            >
              {(control) => (
                <Select {...control} name="role">
                  <option value="member">Member</option>
                  <option value="administrator">Administrator</option>
                </Select>
              )}
            </Labelled>
          </ActionDialog>
        }
      />
      <Card flush>
        <Table label="People" columns={['Name', 'Email address', 'Role']}>
          {accounts.map(({ id, name, email, role }) => (
            <tr key={id}>
              <Cell className="font-medium">{name}</Cell>
              <Cell>{email}</Cell>
              <Cell>{capitalised(role)}</Cell>
            </tr>
          ))}
        </Table>
      </Card>
    </>
  );
}
