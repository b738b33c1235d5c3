import { ArrowRight, Pause, Play, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { ActionButton } from '@/components/ui/action-button';
import { ActionDialog } from '@/components/ui/action-dialog';
import { ActionMenu } from '@/components/ui/action-menu';
import { Notice } from '@/components/ui/notice';
import { NoteField } from '@/components/ui/text-field';
import { whyNot } from '@/components/ui/why-not';
import { isDown } from '@/lib/canary/stage-verdict';
import { IN_REVIEW } from '@/lib/change/life';
import { lastSegment } from '@/lib/model/link';
import type { RolloutView } from '@/lib/services/views/rollouts';
import { ReviewDecisions } from '../../batches/review';
import {
  abortRolloutAction,
  nextStageAction,
  pauseRolloutAction,
  resumeRolloutAction,
  startRolloutAction,
  withdrawRolloutAction,
} from '../actions';

export function Decisions({ rollout }: { rollout: RolloutView }): ReactNode {
  const isInReview = IN_REVIEW.includes(rollout.review.status);
  const withdraw = {
    trigger: 'Withdraw…',
    title: 'Withdraw this rollout?',
    description: isInReview
      ? 'Nothing has been changed, and nothing will be.'
      : 'Traffic stays where it is now, and Plumbline stops checking it. To move traffic back, use Abort.',
    action: withdrawRolloutAction.bind(null, rollout.id),
    submit: 'Withdraw',
    submitVariant: 'danger' as const,
  };
  return (
    <>
      {isInReview ? <Review rollout={rollout} /> : <Controls rollout={rollout} />}
      {rollout.may.withdraw.allowed && <ActionMenu actions={[withdraw]} />}
    </>
  );
}

function Review({ rollout: { id, review, stages } }: { rollout: RolloutView }): ReactNode {
  return (
    <ReviewDecisions
      batch={review}
      approve={{
        title: 'Approve this rollout',
        description: 'Your approval covers every stage and the rollback plan, as this page shows them.',
      }}
      start={{
        title: 'Start this rollout?',
        description: `First stage: ${stages[0].title}.`,
        action: startRolloutAction.bind(null, id),
        submit: 'Start',
      }}
    />
  );
}

function Controls({ rollout }: { rollout: RolloutView }): ReactNode {
  const { id, status, may, route, stage, stages, look, isStuck } = rollout;
  if (status !== 'running' && status !== 'paused' && !isStuck) return null;
  const [coming, isFine] = [stages.at(stage), look?.verdict === 'fine'];
  const next = coming ? 'Next' : 'Finish';
  return (
    <>
      <ActionDialog
        icon={<Undo2 aria-hidden />}
        trigger={isStuck ? 'Try again' : 'Abort'}
        variant="danger"
        disabledReason={whyNot(may.abort)}
        title="Abort and roll back?"
        description={
          route
            ? `Sends ${route.label} back to ${lastSegment(route.from)}, even if the split was edited by hand. Nothing else changes.`
            : 'Rolls the migration back to where this rollout began, one stage at a time.'
        }
        action={abortRolloutAction.bind(null, id)}
        submit="Abort"
        submitVariant="danger"
      >
        {isDown(look?.health?.old) && (
          <Notice tone="danger" title="The old service is down">
            {look?.health?.old?.detail}
          </Notice>
        )}
        <NoteField label="Reason" hint="Optional." name="reason" />
      </ActionDialog>
      {status === 'paused' && (
        <ActionButton
          variant="primary"
          disabledReason={whyNot(may.resume)}
          action={resumeRolloutAction.bind(null, id)}
        >
          <Play aria-hidden /> Resume
        </ActionButton>
      )}
      {status === 'running' && (
        <>
          <ActionButton disabledReason={whyNot(may.pause)} action={pauseRolloutAction.bind(null, id)}>
            <Pause aria-hidden /> Pause
          </ActionButton>
          <ActionDialog
            icon={<ArrowRight aria-hidden />}
            trigger={next}
            variant={isFine ? 'primary' : 'secondary'}
            disabledReason={whyNot(may.next)}
            title={coming ? `Continue to stage ${stage + 1}?` : 'Finish this rollout?'}
            description={
              coming ? `${coming.title}.` : 'Plumbline stops checking it, and it can no longer be aborted.'
            }
            action={nextStageAction.bind(null, id, stage)}
            submit={next}
          >
            {!isFine && (
              <Notice tone="warning" title={`Stage ${stage} has not passed its checks`}>
                {look?.detail}
              </Notice>
            )}
            <NoteField
              label={isFine ? 'Reason' : 'Why continue anyway?'}
              hint={isFine ? 'Optional.' : 'It is recorded with your name.'}
              name="reason"
              required={!isFine}
            />
          </ActionDialog>
        </>
      )}
    </>
  );
}
