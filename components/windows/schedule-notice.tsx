import type { ReactNode } from 'react';
import { ActionButton } from '@/components/ui/action-button';
import { Notice } from '@/components/ui/notice';
import type { ActionResult } from '@/components/ui/use-action';
import { whyNot } from '@/components/ui/why-not';
import { LATEST_START_MINUTES, type Timing } from '@/lib/services/views/windows';

interface ScheduleNoticeProps {
  of: Timing & { status: string; missedBecause?: string };
  isOutOfDate?: boolean;
  cancel: () => Promise<ActionResult>;
}

/** A set time that is still to come, with whatever is known to be in its way, or one that was missed. */
export function ScheduleNotice({ of, isOutOfDate, cancel }: ScheduleNoticeProps): ReactNode {
  const { status, schedule, missedBecause, mayUnschedule } = of;
  if (!schedule) return null;
  if (missedBecause)
    return (
      <Notice role="status" tone="danger" title={`It was not applied on ${schedule.when}`}>
        <p>{missedBecause}</p>
        <p>Plumbline will not try again automatically.</p>
      </Notice>
    );
  const obstacle =
    schedule.obstacle ||
    (status !== 'approved' && 'It is back in review.') ||
    (isOutOfDate && 'Its plan is out of date.');
  return (
    <Notice
      role="status"
      tone={obstacle ? 'warning' : 'info'}
      title={`Scheduled for ${schedule.when}${obstacle ? ', but it will not run unless this is fixed' : ''}`}
      action={
        <span className="print:hidden">
          <ActionButton disabledReason={whyNot(mayUnschedule)} action={cancel}>
            Cancel the schedule
          </ActionButton>
        </span>
      }
    >
      {obstacle ||
        `Plumbline applies it then, in the name of ${schedule.setByName}, if it still passes every check. If it cannot start within ${LATEST_START_MINUTES} minutes, it does not run.`}
    </Notice>
  );
}
