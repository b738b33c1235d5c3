import { useId, type ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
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
  /** Further fields that the row's control edits. */
  also?: Path[];
  required?: boolean;
  /** The control takes the help's column too, and the help goes below it. */
  wide?: boolean;
  note?: ReactNode;
  children: (control: ControlProps) => ReactNode;
}

// The columns are measured from the right, so that controls line up however deep their fold is.
const COLUMNS =
  'grid grid-cols-1 gap-x-4 gap-y-1 @lg:grid-cols-[minmax(0,1fr)_62cqw] @3xl:grid-cols-[minmax(0,1fr)_38cqw_32cqw]';
const BELOW = '@lg:col-start-2 @3xl:col-span-2 @3xl:col-start-2';

export function FieldRow({
  label,
  help,
  path,
  also = [],
  required,
  wide,
  note,
  children,
}: FieldRowProps): ReactNode {
  const { host, problems } = useFormScope();
  const id = useId();
  const texts = (path ? [path, ...also] : also).map(formatPath);
  const isMine = (other: string): boolean => texts.some((text) => isWithin(other, text));
  const ref = useTarget<HTMLDivElement>(isMine);
  const own = problems.filter((problem) => isMine(problem.path));
  return (
    <div ref={ref} className={COLUMNS}>
      <div className="flex flex-wrap items-baseline gap-x-2 self-start leading-4.5 @lg:min-h-8 @lg:content-center">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {required && <span className="text-faint text-xs">required</span>}
        {path && (
          <span className="text-faint font-mono text-[11px] leading-3.5 wrap-anywhere @lg:basis-full">
            {path.at(-1)}
          </span>
        )}
      </div>
      <div
        className={cn('grid min-h-8 grid-cols-1 content-center gap-1 self-start', wide && '@3xl:col-span-2')}
      >
        {children({
          id,
          'aria-describedby': own.length > 0 ? `${id}-problems` : help ? `${id}-help` : undefined,
          'aria-invalid': own.some(isError) || undefined,
        })}
      </div>
      {help && (
        <p
          id={`${id}-help`}
          className={cn(
            'text-muted text-xs',
            wide
              ? BELOW
              : '@lg:col-start-2 @3xl:col-start-3 @3xl:min-h-8 @3xl:content-center @3xl:self-start',
          )}
        >
          {help}
        </p>
      )}
      <div className={cn('grid gap-1 empty:hidden', BELOW)}>
        <ProblemNotes id={`${id}-problems`} problems={own} host={host} />
        {note}
      </div>
    </div>
  );
}
