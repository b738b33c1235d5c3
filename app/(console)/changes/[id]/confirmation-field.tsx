import type { ReactNode } from 'react';
import { TextField } from '@/components/ui/text-field';

/** Nothing where no traffic stops. */
export function ConfirmationField({ name }: { name: string | undefined }): ReactNode {
  if (name === undefined) return null;
  return (
    <TextField
      label={`Type ${name} to confirm`}
      name="confirmation"
      data-confirm={name}
      autoComplete="off"
      autoCapitalize="none"
      mono
      required
    />
  );
}
