import type { ComponentProps, ReactNode } from 'react';
import { Input, Textarea } from './input';
import { Labelled } from './labelled';

type Caption = { label: string; hint?: ReactNode };

export function TextField({ label, hint, ...input }: Caption & ComponentProps<typeof Input>): ReactNode {
  return (
    <Labelled label={label} hint={hint}>
      {(control) => <Input {...control} {...input} />}
    </Labelled>
  );
}

export function NoteField({
  label,
  hint,
  ...textarea
}: Caption & ComponentProps<typeof Textarea>): ReactNode {
  return (
    <Labelled label={label} hint={hint}>
      {(control) => <Textarea {...control} {...textarea} />}
    </Labelled>
  );
}
