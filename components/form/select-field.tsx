import type { ComponentProps, ReactNode } from 'react';
import { Select } from '@/components/ui/input';
import { Labelled } from '@/components/ui/labelled';

type SelectFieldProps = ComponentProps<typeof Select> & {
  label: string;
  hint?: ReactNode;
  options: (readonly [value: string, label: string])[];
};

export function SelectField({ label, hint, options, ...select }: SelectFieldProps): ReactNode {
  return (
    <Labelled label={label} hint={hint}>
      {(control) => (
        <Select {...control} {...select}>
          {options.map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </Select>
      )}
    </Labelled>
  );
}
