// A rollout is reviewed as the batch of its stages, so both pages use these.
import { Check, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { AcknowledgeField } from '@/components/change/acknowledge-field';
import { ReviewTrail } from '@/components/change/review-trail';
import { RiskNotices } from '@/components/change/risk-notices';
import { ActionDialog, type Question } from '@/components/ui/action-dialog';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { NoteField } from '@/components/ui/text-field';
import { whyNot } from '@/components/ui/why-not';
import { ScheduleDialog } from '@/components/windows/schedule-dialog';
import { IN_REVIEW } from '@/lib/change/life';
import { countOf } from '@/lib/model/words';
import type { BatchView } from '@/lib/services/views/batches';
import { urls } from '@/lib/urls';
import { scheduleBatchAction } from '../../windows/actions';
import { approveBatchAction, rejectBatchAction } from './actions';

interface ReviewDecisionsProps {
  batch: BatchView;
  approve: Pick<Question, 'title' | 'description'>;
  start: Pick<Question, 'title' | 'description' | 'action' | 'submit'>;
}

export function ReviewDecisions({ batch, approve, start }: ReviewDecisionsProps): ReactNode {
  const { id, status, may, toAcknowledge, approvals, closure } = batch;
  const risks = (
    <>
      <RiskNotices risks={toAcknowledge} />
      <AcknowledgeField risks={toAcknowledge} />
    </>
  );
  return (
    <>
      {may.reject.allowed && (
        <ActionDialog
          trigger="Request changes"
          title="Request changes"
          description="It cannot start until you approve it. Its author can withdraw it and propose another."
          action={rejectBatchAction.bind(null, id)}
          submit="Request changes"
        >
          <NoteField label="What should be different?" name="comment" required />
        </ActionDialog>
      )}
      {(may.approve.allowed || status === 'proposed') && (
        <ActionDialog
          {...approve}
          icon={<Check aria-hidden />}
          trigger="Approve"
          variant={status === 'approved' ? 'secondary' : 'primary'}
          disabledReason={whyNot(may.approve)}
          action={approveBatchAction.bind(null, id)}
          submit="Approve"
        >
          {risks}
          <NoteField label="Comment" hint="Optional." name="comment" />
        </ActionDialog>
      )}
      {status === 'approved' && (
        <>
          <ScheduleDialog of={batch} action={scheduleBatchAction.bind(null, id)}>
            {approvals === 0 && risks}
          </ScheduleDialog>
          <ActionDialog
            {...start}
            icon={<Play aria-hidden />}
            trigger={start.submit}
            variant={batch.applyAt ? 'secondary' : 'primary'}
            disabledReason={whyNot(may.apply)}
          >
            {closure && (
              <Notice tone="warning">{closure.message} It will wait, then continue automatically.</Notice>
            )}
            {approvals === 0 && risks}
          </ActionDialog>
        </>
      )}
    </>
  );
}

export function ReviewCard({ batch }: { batch: BatchView }): ReactNode {
  const { status, followsId, approvals, approvalsNeeded, history } = batch;
  if (followsId)
    return (
      <Card title="Review">
        <p>
          It runs after{' '}
          <Link href={urls.change(followsId)} className="link">
            the change that it follows
          </Link>
          , under that change’s approval.
        </p>
      </Card>
    );
  const count =
    IN_REVIEW.includes(status) && approvalsNeeded > 0
      ? `${approvals} of ${countOf(approvalsNeeded, 'approval')}`
      : countOf(history.filter(({ kind, voided }) => kind === 'approved' && !voided).length, 'approval');
  return (
    <Card title="Review" actions={<Badge>{count}</Badge>}>
      <div className="pt-1.5">
        <ReviewTrail history={history} />
      </div>
    </Card>
  );
}
