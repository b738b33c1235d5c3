import type { ComponentProps, ReactNode } from 'react';

export const CheckField = ({
  label,
  ...input
}: ComponentProps<'input'> & { label: ReactNode }): ReactNode => (
  <label className="flex min-h-6 items-center gap-2 wrap-anywhere">
    <input type="checkbox" className="accent-accent shrink-0" {...input} />
    {label}
  </label>
);
