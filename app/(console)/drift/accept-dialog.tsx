import type { ReactNode } from 'react';
import { ActionDialog } from '@/components/ui/action-dialog';
import { NoteField } from '@/components/ui/text-field';
import type { DriftView } from '@/lib/services/views/drift';
import { acceptAction } from './actions';

interface AcceptDialogProps {
  /** All of one load balancer and one project. */
  drifts: Pick<DriftView, 'id' | 'loadBalancer' | 'changedAt'>[];
  trigger: string;
  title: string;
  disabledReason?: string;
  /** What is being accepted. */
  children: ReactNode;
}

export function AcceptDialog({
  drifts,
  trigger,
  title,
  disabledReason,
  children,
}: AcceptDialogProps): ReactNode {
  const [first] = drifts;
  const seenAt = drifts.map(({ changedAt }) => changedAt).sort()[drifts.length - 1];
  return (
    <ActionDialog
      trigger={trigger}
      size="sm"
      disabledReason={disabledReason}
      title={title}
      description="The live values become the desired state. Nothing is written to Google Cloud."
      action={acceptAction.bind(
        null,
        first.loadBalancer.id,
        drifts.map(({ id }) => id),
        seenAt,
      )}
      submit="Accept"
    >
      {children}
      <NoteField label="Note" hint="Optional. It is kept in the history." name="note" />
    </ActionDialog>
  );
}
