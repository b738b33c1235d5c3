import type { ReactNode } from 'react';
import type { DriftBrief } from '@/components/drift/briefs';
import { ActionButton } from '@/components/ui/action-button';
import { ActionDialog } from '@/components/ui/action-dialog';
import { SelectField } from '@/components/ui/select-field';
import { NoteField } from '@/components/ui/text-field';
import { snoozeAction, wakeAction } from './actions';

export function Snoozing({
  drifts,
  disabledReason,
}: {
  drifts: DriftBrief[];
  disabledReason?: string;
}): ReactNode {
  const ids = drifts.map(({ id }) => id);
  if (drifts.every(({ snoozedUntil }) => snoozedUntil))
    return (
      <ActionButton size="sm" disabledReason={disabledReason} action={() => wakeAction(ids)}>
        End snooze
      </ActionButton>
    );
  return (
    <ActionDialog
      trigger="Snooze…"
      size="sm"
      disabledReason={disabledReason}
      title="Snooze this drift"
      description="It stays open, but moves to the Snoozed tab until the snooze ends or the value changes again."
      action={(values) => snoozeAction(ids, drifts[0].changedAt, values)}
      submit="Snooze"
    >
      <SelectField
        label="For"
        name="hours"
        defaultValue={24}
        options={[
          [1, 'An hour'],
          [8, '8 hours'],
          [24, 'A day'],
          [168, 'A week'],
          [720, '30 days'],
        ]}
      />
      <NoteField label="Note" hint="Optional." name="note" />
    </ActionDialog>
  );
}
