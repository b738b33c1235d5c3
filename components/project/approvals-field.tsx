import type { ReactNode } from 'react';
import { TextField } from '@/components/ui/text-field';

export function ApprovalsField({ current }: { current: number }): ReactNode {
  return (
    <TextField
      label="Approvals needed"
      hint="The author cannot approve their own change. Use 0 if you work alone."
      name="approvalsNeeded"
      type="number"
      min={0}
      required
      defaultValue={current}
      className="w-24"
    />
  );
}
