import { CalendarClock } from 'lucide-react';
import type { ReactNode } from 'react';
import { ActionDialog, type ActionDialogProps } from '@/components/ui/action-dialog';
import { Notice } from '@/components/ui/notice';
import { TextField } from '@/components/ui/text-field';
import { TimeZoneField } from '@/components/ui/time-zone-field';
import { whyNot } from '@/components/ui/why-not';
import { onClock } from '@/lib/model/time-zone';
import type { Timing } from '@/lib/services/views/windows';

interface ScheduleDialogProps extends Pick<ActionDialogProps, 'action'> {
  of: Timing & { applyAt?: string };
  isDangerous?: boolean;
  /** All that Apply asks for, since nobody is there to ask at the time. */
  children: ReactNode;
}

export function ScheduleDialog({ of, action, isDangerous, children }: ScheduleDialogProps): ReactNode {
  const { applyAt, schedule, closure, maySchedule } = of;
  return (
    <ActionDialog
      icon={<CalendarClock aria-hidden />}
      trigger={applyAt ? 'Change the time' : 'Apply later'}
      disabledReason={whyNot(maySchedule)}
      title="Schedule the apply"
      description="Plumbline applies it in your name, after the usual checks. If a check fails, nothing is written and the author is notified."
      action={action}
      submit="Schedule"
      submitVariant={isDangerous ? 'danger' : 'primary'}
    >
      {closure && <Notice tone="neutral">{closure.message}</Notice>}
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField
          label="Date and time"
          name="at"
          type="datetime-local"
          defaultValue={applyAt && schedule && onClock(new Date(applyAt), schedule.timeZone)}
          required
        />
        <TimeZoneField defaultValue={schedule?.timeZone} />
      </div>
      {children}
    </ActionDialog>
  );
}
