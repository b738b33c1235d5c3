import type { ReactNode } from 'react';
import { SelectField } from '@/components/ui/select-field';
import { NoteField } from '@/components/ui/text-field';

/** What every ignore rule needs, beside its field. */
export function IgnoreFields(): ReactNode {
  return (
    <>
      <NoteField label="Reason" name="reason" required placeholder="The autoscaler manages these backends." />
      <SelectField
        label="Expires"
        name="hours"
        hint="When the rule expires, any difference is reported as drift again."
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
