import type { ReactNode } from 'react';
import { NoteField } from '@/components/ui/text-field';
import { ChoiceField } from './choice-field';

/** What every ignore rule needs, beside its field. */
export function IgnoreFields(): ReactNode {
  return (
    <>
      <NoteField label="Reason" name="reason" required placeholder="The autoscaler manages these backends." />
      <ChoiceField
        label="Expires"
        name="hours"
        hint="When a rule ends, what it hid is drift again."
        options={[
          ['', 'Never'],
          [24, 'In a day'],
          [168, 'In a week'],
          [720, 'In 30 days'],
          [2160, 'In 90 days'],
        ]}
      />
    </>
  );
}
