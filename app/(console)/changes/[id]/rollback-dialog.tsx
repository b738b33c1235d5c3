'use client';

import { Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { FieldChanges } from '@/components/change/field-changes';
import { RiskNotices, Sentences, UncheckedNotice, UnreadNotice } from '@/components/change/risk-notices';
import { StepList } from '@/components/change/step-list';
import { ActionForm, type FormValues } from '@/components/ui/action-form';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { FailureNotice } from '@/components/ui/failure-notice';
import { Notice } from '@/components/ui/notice';
import { useAction, type ActionResult } from '@/components/ui/use-action';
import type { RollbackPreview } from '@/lib/services/views/changes';
import { previewRollbackAction, rollBackAction } from '../actions';
import { ConfirmationField } from './confirmation-field';
import { RestoreButton, type WayBack } from './undo-dialog';

const isClear = ({ risks, failedChecks, unchecked, unread = [] }: RollbackPreview): boolean =>
  [risks, failedChecks, unchecked, unread].every(({ length }) => length === 0);

/** Plans the rollback first, so that what it cannot restore is known before it starts. */
export function RollbackDialog({
  id,
  loadBalancerId,
  revisionBefore,
  disabledReason,
}: WayBack & { disabledReason?: string }): ReactNode {
  const [preview, setPreview] = useState<RollbackPreview>();
  const { pending, failure, run, clear } = useAction();
  function close(): void {
    setPreview(undefined);
    clear();
  }
  /** If it is refused because something has moved, the dialog shows the rollback as it would be now. */
  async function start(checksum: string, values: FormValues): Promise<ActionResult> {
    const result = await rollBackAction(id, checksum, values);
    const fresh = result.ok ? undefined : await previewRollbackAction(id);
    if (fresh?.ok) setPreview(fresh.value);
    return result;
  }
  return (
    <>
      <Button
        pending={pending}
        disabledReason={disabledReason}
        onClick={() => run(() => previewRollbackAction(id), setPreview)}
      >
        <Undo2 aria-hidden /> Roll back
      </Button>
      <Dialog
        open={Boolean(preview ?? failure)}
        onOpenChange={close}
        layout="wide"
        title="Roll this change back?"
        description="This reverses the completed steps, except where that would undo an edit made outside Plumbline. It starts immediately, and needs no approval."
      >
        <FailureNotice failure={failure} />
        {failure?.problems && loadBalancerId && revisionBefore && (
          <div className="mt-4 flex justify-end">
            <RestoreButton loadBalancerId={loadBalancerId} revision={revisionBefore} />
          </div>
        )}
        {preview && (
          <ActionForm
            action={(values) => start(preview.checksum, values)}
            submit="Roll back"
            submitVariant="danger"
          >
            <RiskNotices risks={preview.risks} />
            {preview.failedChecks.length > 0 && (
              <Notice tone="danger" title="Google may refuse this rollback">
                <Sentences sentences={preview.failedChecks} />
              </Notice>
            )}
            <UncheckedNotice unchecked={preview.unchecked} />
            <UnreadNotice unread={preview.unread} />
            {isClear(preview) && (
              <Notice tone="success">
                {preview.steps.length > 0
                  ? 'Everything can be restored.'
                  : 'Nothing from this change is live, so there is nothing to reverse.'}
              </Notice>
            )}
            {preview.steps.length > 0 && (
              <div className="rounded-lg border">
                <StepList steps={preview.steps} />
              </div>
            )}
            {preview.changes.length > 0 && (
              <div className="rounded-lg border">
                <FieldChanges changes={preview.changes} sides={['Now', 'After']} />
              </div>
            )}
            <ConfirmationField name={preview.confirmation} />
          </ActionForm>
        )}
      </Dialog>
    </>
  );
}
