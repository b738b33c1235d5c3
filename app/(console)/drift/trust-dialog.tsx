import type { ReactNode } from 'react';
import type { DriftBrief } from '@/components/drift/briefs';
import { ActionDialog } from '@/components/ui/action-dialog';
import { SelectField } from '@/components/ui/select-field';
import { trustWriterAction } from './actions';

interface TrustDialogProps {
  drift: DriftBrief;
  mayTrustEverywhere: boolean;
  disabledReason?: string;
}

export function TrustDialog({ drift, mayTrustEverywhere, disabledReason }: TrustDialogProps): ReactNode {
  const { id, trustable, project } = drift;
  if (trustable.length === 0) return null;
  return (
    <ActionDialog
      size="sm"
      trigger="Trust this writer…"
      disabledReason={disabledReason}
      title="Trust this writer"
      description="This account’s edits to watched load balancers will be recorded in their history, with no alert. Its open drift is accepted now. Use this for a controller or a pipeline, not for a person."
      action={(values) => trustWriterAction(id, values)}
      submit="Trust"
    >
      <SelectField
        label="Account"
        name="account"
        mono
        options={trustable.map((account) => [account, account])}
      />
      {mayTrustEverywhere && (
        <SelectField
          label="Where"
          name="where"
          options={[
            ['project', `In ${project.name}`],
            ['all', 'In all projects'],
          ]}
        />
      )}
    </ActionDialog>
  );
}
