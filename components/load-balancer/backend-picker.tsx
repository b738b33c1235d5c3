import type { ReactNode } from 'react';
import { Mono } from '@/components/ui/mono';
import { linkOf, nameOf, type Resource } from '@/lib/model/resource';
import { describeGroup } from './describe-group';

interface BackendPickerProps {
  label?: string;
  offered: Resource[];
  chosen: string[];
  /** The groups that can stand beside those already chosen. */
  addable: ReadonlySet<string>;
  /** Says where groups could not be read. */
  gap?: string;
  onChange: (chosen: string[]) => void;
}

export function BackendPicker({
  label = 'Backends',
  offered,
  chosen,
  addable,
  gap,
  onChange,
}: BackendPickerProps): ReactNode {
  return (
    <fieldset className="col-span-full min-w-0">
      <legend className="mb-1.5 font-medium">{label}</legend>
      {offered.length === 0 ? (
        <p className="text-muted rounded-md border border-dashed p-3">
          No group {gap ? 'that could be read' : 'in this project'} fits here. You can continue, and create
          one later.
        </p>
      ) : (
        <div className="max-h-56 divide-y overflow-y-auto rounded-md border">
          {offered.map((group) => {
            const link = linkOf(group);
            const checked = chosen.includes(link);
            const clashes = !checked && !addable.has(link);
            return (
              <label
                key={link}
                className="hover:bg-sunken has-disabled:text-faint flex min-h-9 cursor-pointer items-center gap-2.5 px-3 py-1 has-disabled:cursor-not-allowed"
              >
                <input
                  type="checkbox"
                  className="accent-accent"
                  checked={checked}
                  disabled={clashes}
                  onChange={() =>
                    onChange(checked ? chosen.filter((other) => other !== link) : [...chosen, link])
                  }
                />
                <Mono className="flex-1">{nameOf(group)}</Mono>{' '}
                <span className="text-muted text-right text-xs">
                  {describeGroup(link, group)}
                  {clashes && ' · can’t be combined with the selected groups'}
                </span>
              </label>
            );
          })}
        </div>
      )}
      {gap && <p className="text-warning mt-1.5 text-xs">{gap}</p>}
    </fieldset>
  );
}
