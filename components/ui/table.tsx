import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';

interface TableProps {
  label: string;
  /** At most six. The last may be in brackets, such as `[Actions]`, which only screen readers get. */
  columns: string[];
  className?: string;
  children: ReactNode;
}

const isUnseen = (column: string): boolean => column.startsWith('[');

/** On a phone each row is a list under its first cell, so that nothing is off screen: see `.stacked`. */
export function Table({ label, columns, className, children }: TableProps): ReactNode {
  const headings = Object.fromEntries(
    columns.map((column, index) => [`--column-${index + 1}`, JSON.stringify(column)]),
  );
  return (
    <div className="relative overflow-x-auto" tabIndex={0} role="group" aria-label={label}>
      <table
        className={cn('stacked w-full text-left', className)}
        style={headings}
        data-actions={columns.some(isUnseen) || undefined}
        aria-label={label}
      >
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col" className="eyebrow h-9 px-4 whitespace-nowrap">
                {isUnseen(column) ? <span className="sr-only">{column.slice(1, -1)}</span> : column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="[&>tr]:border-t">{children}</tbody>
      </table>
    </div>
  );
}

export function Cell({ className, ...props }: ComponentProps<'td'>): ReactNode {
  return <td {...props} className={cn('px-4 py-2.5 align-top', className)} />;
}
