import type { ReactNode } from 'react';
import { TextField } from '@/components/ui/text-field';

export function NewPasswordField({ label = 'Password' }: { label?: string }): ReactNode {
  return (
    <TextField
      label={label}
      hint="At least 12 characters."
      name="password"
      type="password"
      required
      autoComplete="new-password"
    />
  );
}
