import { Check, Pencil, Play, Siren } from 'lucide-react';
import type { ReactNode } from 'react';
import { AcknowledgeField } from '@/components/change/acknowledge-field';
import { RiskNotices } from '@/components/change/risk-notices';
import { ActionButton } from '@/components/ui/action-button';
import { ActionDialog } from '@/components/ui/action-dialog';
import { ActionMenu } from '@/components/ui/action-menu';
import { Notice } from '@/components/ui/notice';
import { whyNot } from '@/components/ui/why-not';
import { ScheduleDialog } from '@/components/windows/schedule-dialog';
import { countOf } from '@/lib/model/words';
import type { Risk } from '@/lib/plan/types';
import type { ChangeView } from '@/lib/services/views/changes';
import { scheduleAction } from '../../windows/actions';
import {
  applyAction,
  approveAction,
  emergencyAction,
  rejectAction,
  reopenAction,
  resumeAction,
  withdrawAction,
} from '../actions';
import { ConfirmationField } from './confirmation-field';
import { KeptNote } from './kept-note';
import { PlanAgain } from './plan-again';
import { RollbackDialog } from './rollback-dialog';
import { UndoDialog } from './undo-dialog';

type Props = { change: ChangeView };

const hasConflicts = ({ nextPlan }: ChangeView): boolean => Boolean(nextPlan?.conflicts.length);

const risksOf = ({ plan, live }: ChangeView): Risk[] => [...(live?.risks ?? []), ...plan.risks];

const keptIn = ({ id, history }: ChangeView, purpose: string) => ({
  place: `${id} ${purpose}`,
  sent: history.map(({ text }) => text),
});

/** What can be done with a change now. The next step is always shown, with the reason if it is another's. */
export function Decisions({ change, mayOverride }: Props & { mayOverride: boolean }): ReactNode {
  const { id, version, status, kind, may, mine, plan, project, confirmation, toAcknowledge } = change;
  const wayBack = { id, loadBalancerId: change.loadBalancerId, revisionBefore: change.revisionBefore };
  const isOutOfDate = status === 'stale' || (status !== 'rejected' && change.nextPlan !== undefined);
  return (
    <>
      {mine && <Reopen change={change} />}
      {may.reject.allowed && (
        <ActionDialog
          trigger="Request changes"
          title="Request changes"
          description="It cannot be applied until its author revises it or you approve it."
          action={rejectAction.bind(null, id, version)}
          submit="Request changes"
        >
          <KeptNote {...keptIn(change, 'reject')} label="What should be different?" name="comment" required />
        </ActionDialog>
      )}
      {(may.approve.allowed || status === 'proposed' || (status === 'rejected' && !mine)) && (
        <ActionDialog
          trigger={
            <>
              <Check aria-hidden /> Approve
            </>
          }
          variant={status === 'approved' || isOutOfDate || mine ? 'secondary' : 'primary'}
          disabledReason={whyNot(may.approve)}
          title={version > 1 ? `Approve version ${version} of this change` : 'Approve this change'}
          description="Your approval covers exactly this plan. Nothing is written until somebody applies it."
          action={approveAction.bind(null, id, version)}
          submit="Approve"
        >
          <RiskNotices risks={toAcknowledge.approve} />
          <AcknowledgeField risks={toAcknowledge.approve} />
          <KeptNote {...keptIn(change, 'approve')} label="Comment" hint="Optional." name="comment" />
        </ActionDialog>
      )}
      {status === 'approved' && !isOutOfDate && (
        <ScheduleDialog
          of={change}
          action={scheduleAction.bind(null, id, version)}
          isDangerous={Boolean(confirmation)}
        >
          <RiskNotices risks={risksOf(change)} />
          <AcknowledgeField risks={toAcknowledge.apply} />
          <ConfirmationField name={confirmation} />
        </ScheduleDialog>
      )}
      {status === 'approved' && (
        <ActionDialog
          trigger={
            <>
              <Play aria-hidden /> Apply
            </>
          }
          variant={isOutOfDate || change.applyAt ? 'secondary' : 'primary'}
          disabledReason={whyNot(may.apply)}
          title={`Apply ${countOf(plan.steps.length, 'step')} to ${project.name}?`}
          description="Plumbline checks again first. It writes nothing if the plan is out of date, or if backend health or certificates have got worse."
          action={applyAction.bind(null, id, version)}
          submit="Apply"
          submitVariant={confirmation ? 'danger' : 'primary'}
        >
          <RiskNotices risks={risksOf(change)} />
          <AcknowledgeField risks={toAcknowledge.apply} />
          <ConfirmationField name={confirmation} />
        </ActionDialog>
      )}
      {isOutOfDate && kind !== 'rollback' && !hasConflicts(change) && (
        <PlanAgain
          id={id}
          overrides={mayOverride ? change.overrides : []}
          disabledReason={whyNot(may.replan)}
        />
      )}
      {status === 'failed' && (
        <>
          {kind !== 'rollback' && <RollbackDialog {...wayBack} disabledReason={whyNot(may.rollBack)} />}
          <Resume change={change} />
        </>
      )}
      {may.undo.allowed && change.outcome.revision !== undefined && <UndoDialog {...wayBack} />}
      {may.withdraw.allowed && <Withdraw change={change} />}
    </>
  );
}

/** It asks only where a live check has stopped the change. */
function Resume({ change: { id, version, may, toAcknowledge } }: Props): ReactNode {
  if (toAcknowledge.resume.length === 0)
    return (
      <ActionButton
        variant="primary"
        disabledReason={whyNot(may.resume)}
        action={resumeAction.bind(null, id, version, {})}
      >
        <Play aria-hidden /> Resume
      </ActionButton>
    );
  return (
    <ActionDialog
      icon={<Play aria-hidden />}
      trigger="Resume"
      disabledReason={whyNot(may.resume)}
      title="Resume despite this risk?"
      description="The live check got worse while this change was waiting."
      action={resumeAction.bind(null, id, version)}
      submit="Resume"
      submitVariant="danger"
    >
      <RiskNotices risks={toAcknowledge.resume} />
      <AcknowledgeField risks={toAcknowledge.resume} />
    </ActionDialog>
  );
}

function Withdraw({ change: { id, progress, terraform } }: Props): ReactNode {
  const hasWritten = progress.some((step) => step.status === 'done');
  return (
    <ActionMenu
      actions={[
        {
          trigger: 'Withdraw…',
          title: 'Withdraw this change?',
          description: terraform
            ? 'Plumbline stops checking whether Terraform applied it. Its link still works. The next push publishes it again.'
            : `It can no longer be applied. Its link still works.${hasWritten ? ' Completed steps are not rolled back.' : ''}`,
          action: withdrawAction.bind(null, id),
          submit: 'Withdraw',
          submitVariant: 'danger',
        },
      ]}
    />
  );
}

function Reopen({ change, size }: Props & { size?: 'sm' }): ReactNode {
  const { id, may, status, mine } = change;
  return (
    may.reopen.allowed && (
      <ActionButton
        variant={size ? 'ghost' : status === 'rejected' || hasConflicts(change) ? 'primary' : 'secondary'}
        size={size}
        action={reopenAction.bind(null, id)}
      >
        {!size && <Pencil aria-hidden />} {mine ? 'Revise' : 'Take over'}
      </ActionButton>
    )
  );
}

/** What only an administrator may do, away from the everyday buttons. */
export function AdministratorsDecisions({ change }: Props): ReactNode {
  const { id, version, status, may, mine, confirmation, toAcknowledge } = change;
  return (
    <div className="-mx-2.5 flex flex-wrap empty:hidden print:hidden">
      {(status === 'proposed' || status === 'rejected' || (status === 'approved' && change.closure)) && (
        <ActionDialog
          trigger={
            <>
              <Siren aria-hidden /> Apply in an emergency
            </>
          }
          variant="ghost"
          size="sm"
          disabledReason={whyNot(may.emergency)}
          title={status === 'approved' ? 'Apply during the freeze?' : 'Apply without approval?'}
          description="Your name and reason stay on the change and in the audit log. An out-of-date plan is still refused."
          action={emergencyAction.bind(null, id, version)}
          submit="Apply now"
          submitVariant="danger"
        >
          {change.closure && (
            <Notice tone="warning">
              {change.closure.message} An emergency apply overrides this, and is recorded.
            </Notice>
          )}
          <RiskNotices risks={risksOf(change)} />
          <AcknowledgeField risks={toAcknowledge.emergency} />
          <KeptNote {...keptIn(change, 'emergency')} label="Why can it not wait?" name="reason" required />
          <ConfirmationField name={confirmation} />
        </ActionDialog>
      )}
      {!mine && <Reopen change={change} size="sm" />}
    </div>
  );
}
