import type { ReactNode } from 'react';
import { Select } from '@/components/ui/input';
import { choicesFor } from '@/lib/catalog/applicability';
import { describeValue } from '@/lib/catalog/describe-value';
import type { Choice, Field } from '@/lib/catalog/field';
import { asList } from '@/lib/model/json';
import { valueAt, type Path } from '@/lib/model/path';
import type { ControlProps } from './field-row';
import { useFormScope } from './form-host';

interface ChoiceProps {
  path: Path;
  control: ControlProps;
}

export function BooleanControl({ path, control, prompt }: ChoiceProps & { prompt: string }): ReactNode {
  const { resource, set } = useFormScope();
  const shown = JSON.stringify(valueAt(resource, path) ?? undefined) ?? '';
  return (
    <Select
      {...control}
      value={shown}
      className={shown ? undefined : '[&>select]:text-faint'}
      onChange={({ target }) => set(path, target.value ? JSON.parse(target.value) : undefined)}
    >
      <option value="">{prompt}</option>
      <option value="true">On</option>
      <option value="false">Off</option>
      {!['', 'true', 'false'].includes(shown) && <option value={shown}>{shown}</option>}
    </Select>
  );
}

type ChoiceControlProps = ChoiceProps & { field: Field; choices: Choice[]; prompt: string };

/** Offers what is allowed here. A value that isn't stays visible, so that the box never misreports the document. */
export function ChoiceControl({ path, control, field, choices, prompt }: ChoiceControlProps): ReactNode {
  const { resource, situation, set } = useFormScope();
  const value = String(valueAt(resource, path) ?? '');
  const allowed = choicesFor(field, situation, path);
  const current = choices.find((choice) => choice.value === value);
  return (
    <>
      <Select
        {...control}
        value={value}
        className={value ? undefined : '[&>select]:text-faint'}
        onChange={({ target }) => set(path, target.value || undefined)}
      >
        <option value="">{prompt}</option>
        {allowed.map((choice) => (
          <option key={choice.value} value={choice.value}>
            {choice.label}
          </option>
        ))}
        {value && !allowed.some((choice) => choice.value === value) && (
          <option value={value} disabled>
            {current?.label ?? value} (not offered here)
          </option>
        )}
      </Select>
      {current?.help && <p className="text-muted text-xs">{current.help}</p>}
    </>
  );
}

export function ChoiceListControl({ path, control, field }: ChoiceProps & { field: Field }): ReactNode {
  const { resource, situation, set } = useFormScope();
  const chosen = asList(valueAt(resource, path));
  const offered = new Set([...choicesFor(field, situation, path).map((choice) => choice.value), ...chosen]);
  function toggle(value: (typeof chosen)[number], on: boolean): void {
    const next = on ? [...chosen, value] : chosen.filter((other) => other !== value);
    set(path, next.length > 0 ? next : undefined);
  }
  return (
    <div
      id={control.id}
      role="group"
      aria-label={field.label}
      aria-describedby={control['aria-describedby']}
      className="grid"
    >
      {[...offered].map((value) => (
        <label key={String(value)} className="flex min-h-6 items-center gap-2 wrap-anywhere">
          <input
            type="checkbox"
            className="accent-accent"
            checked={chosen.includes(value)}
            onChange={({ target }) => toggle(value, target.checked)}
          />
          {describeValue(field, [value])}
        </label>
      ))}
    </div>
  );
}
