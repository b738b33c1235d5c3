import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { ActionButton } from '@/components/ui/action-button';
import { ActionMenu } from '@/components/ui/action-menu';
import { whyNot } from '@/components/ui/why-not';
import { OPEN } from '@/lib/change/life';
import { countOf } from '@/lib/model/words';
import type { BatchView } from '@/lib/services/views/batches';
import { applyBatchAction, resumeBatchAction, withdrawBatchAction } from '../actions';
import { ReviewDecisions } from '../review';

export function Decisions({ batch }: { batch: BatchView }): ReactNode {
  const { id, status, may, total, followsId } = batch;
  const changes = countOf(total, 'change');
  return (
    <>
      {!followsId && (
        <ReviewDecisions
          batch={batch}
          approve={{
            title: `Approve ${changes}`,
            description:
              'Your approval covers what this page shows. A change that would do anything else waits for a review of its own.',
          }}
          start={{
            title: `Apply ${changes}?`,
            description: batch.together
              ? 'Plumbline applies them together. One that fails does not stop the rest.'
              : 'Plumbline applies the first, then the rest one by one, and stops at the first that fails.',
            action: applyBatchAction.bind(null, id),
            submit: 'Apply',
          }}
        />
      )}
      {status === 'failed' && (
        <>
          {!batch.together && (
            <ActionButton disabledReason={whyNot(may.resume)} action={resumeBatchAction.bind(null, id, true)}>
              Skip it and continue
            </ActionButton>
          )}
          <ActionButton
            variant="primary"
            disabledReason={whyNot(may.resume)}
            action={resumeBatchAction.bind(null, id, false)}
          >
            <Play aria-hidden /> Resume
          </ActionButton>
        </>
      )}
      {(may.withdraw.allowed || (followsId && OPEN.includes(status))) && (
        <ActionMenu
          actions={[
            {
              trigger: 'Withdraw…',
              disabledReason: whyNot(may.withdraw),
              title: 'Withdraw this batch?',
              description:
                'No further change starts. Applied changes are not rolled back, and a running change will finish.',
              action: withdrawBatchAction.bind(null, id),
              submit: 'Withdraw',
              submitVariant: 'danger',
            },
          ]}
        />
      )}
    </>
  );
}
