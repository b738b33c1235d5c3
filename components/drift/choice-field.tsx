import type { ReactNode } from 'react';
import { Select } from '@/components/ui/input';
import { Labelled } from '@/components/ui/labelled';

interface ChoiceFieldProps {
  label: string;
  name: string;
  hint?: string;
  options: [value: string | number, label: string][];
  defaultValue?: string | number;
}

export function ChoiceField({ label, hint, options, ...select }: ChoiceFieldProps): ReactNode {
  return (
    <Labelled label={label} hint={hint}>
      {(control) => (
        <Select {...control} {...select}>
          {options.map(([value, words]) => (
            <option key={value} value={value}>
              {words}
            </option>
          ))}
        </Select>
      )}
    </Labelled>
  );
}
