import { useId, type ReactNode } from 'react';
import { formatPath, type Path } from '@/lib/model/path';
import { isError } from '@/lib/model/problem';
import { isWithin, useFormScope } from './form-host';
import { ProblemNotes } from './problem-notes';
import { useTarget } from './use-target';

/** What ties a control to its row's label and notes. */
export interface ControlProps {
  id?: string;
  'aria-label'?: string;
  'aria-describedby'?: string;
  'aria-invalid'?: true;
}

interface FieldRowProps {
  label: string;
  help?: ReactNode;
  /** The field whose problems show here. A row that stands for no one field has none. */
  path?: Path;
  required?: boolean;
  children: (control: ControlProps) => ReactNode;
}

export function FieldRow({ label, help, path, required, children }: FieldRowProps): ReactNode {
  const { host, problems } = useFormScope();
  const id = useId();
  const isMine = (other: string): boolean => path !== undefined && isWithin(other, formatPath(path));
  const ref = useTarget<HTMLDivElement>(isMine);
  const own = problems.filter((problem) => isMine(problem.path));
  return (
    <div ref={ref} className="grid grid-cols-1 gap-x-4 gap-y-1 @lg:grid-cols-[minmax(0,1fr)_minmax(0,2fr)]">
      <div className="leading-4.5">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {required && <span className="text-faint ml-1.5 text-xs">required</span>}
        {path && (
          <span className="text-faint block font-mono text-[11px] leading-3.5 wrap-anywhere">
            {path.at(-1)}
          </span>
        )}
      </div>
      <div className="grid grid-cols-1 content-start gap-1">
        {children({
          id,
          'aria-describedby': own.length > 0 ? `${id}-problems` : help ? `${id}-help` : undefined,
          'aria-invalid': own.some(isError) || undefined,
        })}
        <ProblemNotes id={`${id}-problems`} problems={own} onFix={host.edit} />
        {help && (
          <p id={`${id}-help`} className="text-muted text-xs">
            {help}
          </p>
        )}
      </div>
    </div>
  );
}
