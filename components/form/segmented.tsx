import { RadioGroup } from 'radix-ui';
import type { ReactNode } from 'react';

interface SegmentedProps<Value extends string> {
  label: string;
  options: (readonly [value: Value, label: string])[];
  value: Value;
  onChange: (value: Value) => void;
}

/** A few choices side by side, of which one is on. */
export function Segmented<Value extends string>({
  label,
  options,
  value,
  onChange,
}: SegmentedProps<Value>): ReactNode {
  return (
    <RadioGroup.Root
      aria-label={label}
      value={value}
      onValueChange={(next) => onChange(next as Value)}
      className="bg-sunken flex flex-wrap gap-0.5 justify-self-start rounded-md border p-0.5"
    >
      {options.map(([option, text]) => (
        <RadioGroup.Item
          key={option}
          value={option}
          className="text-muted hover:text-ink aria-checked:bg-surface aria-checked:text-ink aria-checked:border-line-strong/70 h-6.5 rounded border border-transparent px-2.5 text-xs font-medium"
        >
          {text}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
