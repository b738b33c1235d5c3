import { useId, type ReactNode } from 'react';

interface ChoiceCardsProps<Value extends string> {
  label: string;
  options: { value: Value; title: string; description: string }[];
  value: Value;
  onChange: (value: Value) => void;
}

/** Radio buttons that look like cards. */
export function ChoiceCards<Value extends string>({
  label,
  options,
  value,
  onChange,
}: ChoiceCardsProps<Value>): ReactNode {
  const name = useId();
  return (
    <div role="radiogroup" aria-label={label} className="grid gap-2 sm:grid-cols-2">
      {options.map((option) => (
        <label
          key={option.value}
          className="has-checked:border-accent has-checked:bg-accent-soft hover:border-line-strong flex cursor-pointer gap-2.5 rounded-md border px-3 py-2"
        >
          <input
            type="radio"
            name={name}
            className="accent-accent mt-1 self-start"
            aria-label={option.title}
            aria-describedby={`${name}-${option.value}`}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
          />
          <span>
            <span className="block font-medium">{option.title}</span>
            <span id={`${name}-${option.value}`} className="text-muted block text-xs">
              {option.description}
            </span>
          </span>
        </label>
      ))}
    </div>
  );
}
