import { Check, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { ActionButton } from '@/components/ui/action-button';
import { ActionDialog } from '@/components/ui/action-dialog';
import { NoteField } from '@/components/ui/text-field';
import { countOf } from '@/components/ui/words';
import type { ChangeAction, ChangeView } from '@/lib/services/views/changes';
import {
  applyAction,
  approveAction,
  rejectAction,
  reopenAction,
  resumeAction,
  withdrawAction,
} from '../actions';

/** What can be done with a change now. The next step is always shown, with the reason if it is another's. */
export function Decisions({ change }: { change: ChangeView }): ReactNode {
  const { id, status, may, plan, project } = change;
  const whyNot = (action: ChangeAction): string | undefined =>
    may[action].allowed ? undefined : may[action].reason;
  const stopsTraffic = plan.steps.some(({ traffic }) => traffic === 'interrupted');
  return (
    <>
      {may.withdraw.allowed && (
        <ActionDialog
          trigger="Withdraw"
          variant="ghost"
          title="Withdraw this change?"
          description="Its link stays, and it can no longer be applied."
          action={withdrawAction.bind(null, id)}
          submit="Withdraw"
          submitVariant="danger"
        />
      )}
      {may.reopen.allowed && (
        <ActionButton action={reopenAction.bind(null, id)}>Edit as a draft</ActionButton>
      )}
      {may.reject.allowed && (
        <ActionDialog
          trigger="Reject"
          title="Reject this change"
          action={rejectAction.bind(null, id)}
          submit="Reject"
          submitVariant="danger"
        >
          <NoteField label="What should be different?" name="comment" />
        </ActionDialog>
      )}
      {status === 'proposed' && (
        <ActionDialog
          trigger={
            <>
              <Check aria-hidden /> Approve
            </>
          }
          variant="primary"
          disabledReason={whyNot('approve')}
          title="Approve this change"
          description="Your approval covers exactly this plan. Nothing is written until somebody applies it."
          action={approveAction.bind(null, id)}
          submit="Approve"
        >
          <NoteField label="Comment" hint="Optional." name="comment" />
        </ActionDialog>
      )}
      {status === 'approved' && (
        <ActionDialog
          trigger={
            <>
              <Play aria-hidden /> Apply
            </>
          }
          variant="primary"
          disabledReason={whyNot('apply')}
          title={`Apply ${countOf(plan.steps.length, 'step')} to ${project.name}?`}
          description={`${stopsTraffic ? 'This stops traffic. ' : ''}If anything that the plan depends on has changed since it was proposed, nothing is written.`}
          action={applyAction.bind(null, id)}
          submit="Apply"
          submitVariant={stopsTraffic ? 'danger' : 'primary'}
        />
      )}
      {status === 'failed' && (
        <ActionButton
          variant="primary"
          disabledReason={whyNot('resume')}
          action={resumeAction.bind(null, id)}
        >
          <Play aria-hidden /> Resume
        </ActionButton>
      )}
    </>
  );
}
