import type { ReactNode } from 'react';
import { TextField } from '@/components/ui/text-field';

export function NewAccountFields(): ReactNode {
  return (
    <>
      <TextField label="Name" name="name" required autoComplete="off" />
      <TextField label="Email address" name="email" type="email" required autoComplete="off" />
      <TextField
        label="Password"
        hint="At least 12 characters."
        name="password"
        type="password"
        required
        autoComplete="new-password"
      />
    </>
  );
}
