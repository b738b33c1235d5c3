'use client';

import type { ReactNode } from 'react';
import { ChoiceField } from '@/components/drift/choice-field';
import { IgnoreFields } from '@/components/drift/ignore-fields';
import { ActionButton } from '@/components/ui/action-button';
import { ActionDialog } from '@/components/ui/action-dialog';
import { NoteField } from '@/components/ui/text-field';
import { ignoreAction, snoozeAction, wakeAction } from './actions';

interface PutOffProps {
  id: string;
  loadBalancerId: string;
  resource: string;
  /** The resource in words. */
  subject: string;
  /** The paths that can be ignored, each with its label. */
  scopes: [string, string][];
  isSnoozed: boolean;
  notAnEditor?: string;
  notAnAdministrator?: string;
}

/** Snoozing and ignoring. The forms are drawn in the browser, or a list would carry a copy for each of its rows. */
export function PutOff({
  id,
  loadBalancerId,
  resource,
  subject,
  scopes,
  isSnoozed,
  notAnEditor,
  notAnAdministrator,
}: PutOffProps): ReactNode {
  return (
    <>
      {isSnoozed ? (
        <ActionButton size="sm" disabledReason={notAnEditor} action={wakeAction.bind(null, id)}>
          End snooze
        </ActionButton>
      ) : (
        <ActionDialog
          trigger="Snooze…"
          size="sm"
          disabledReason={notAnEditor}
          title="Snooze this drift"
          description="It stays open, and leaves the dashboard until the time is up or its value changes again."
          action={snoozeAction.bind(null, id)}
          submit="Snooze"
        >
          <ChoiceField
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
      )}
      <ActionDialog
        trigger="Ignore…"
        size="sm"
        disabledReason={notAnAdministrator}
        title={`Ignore a field of the ${subject}`}
        description="For what somebody else manages. It is no longer drift, and applies leave it alone."
        action={ignoreAction.bind(null, loadBalancerId)}
        submit="Ignore"
      >
        <input type="hidden" name="resource" value={resource} />
        <ChoiceField label="Field" name="path" options={scopes} />
        <IgnoreFields />
      </ActionDialog>
    </>
  );
}
