import type { ReactNode } from 'react';
import { ActionDialog, type ActionDialogProps } from '@/components/ui/action-dialog';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/mono';
import { NoteField } from '@/components/ui/text-field';

interface ExpectedWritersProps extends Pick<ActionDialogProps, 'action' | 'disabledReason'> {
  /** A project's name, or "all projects". */
  where: string;
  accounts: string[];
  /** Those of all projects, which count here too. */
  inherited?: string[];
}

export function ExpectedWriters({
  where,
  accounts,
  inherited = [],
  ...dialog
}: ExpectedWritersProps): ReactNode {
  const all = [...new Set([...accounts, ...inherited])];
  return (
    <Card
      title="Expected writers"
      description={`In ${where}`}
      actions={
        <ActionDialog
          {...dialog}
          size="sm"
          submit="Save"
          trigger="Change writers"
          title={`Expected writers in ${where}`}
        >
          <NoteField
            label="Accounts"
            hint="One on each line. For GKE in any project, enter *@container-engine-robot.iam.gserviceaccount.com."
            name="writers"
            mono
            rows={5}
            defaultValue={accounts.join('\n')}
            placeholder="terraform@my-project.iam.gserviceaccount.com"
          />
        </ActionDialog>
      }
    >
      <p className="text-muted">
        {all.length === 0 && 'Add the service accounts of Terraform or GKE here. '}Edits by these accounts to
        a watched load balancer are recorded in its history, with no alert.
      </p>
      <ul className="mt-2 grid gap-1 empty:hidden">
        {all.map((account) => (
          <li key={account}>
            <Mono>{account}</Mono>
            {inherited.includes(account) && <span className="text-muted text-xs"> in all projects</span>}
          </li>
        ))}
      </ul>
    </Card>
  );
}
