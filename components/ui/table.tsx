import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';

interface TableProps {
  label: string;
  /** A heading in brackets, such as `[Actions]`, is for screen readers alone. */
  columns: string[];
  className?: string;
  children: ReactNode;
}

export function Table({ label, columns, className, children }: TableProps): ReactNode {
  return (
    <div className="relative overflow-x-auto" tabIndex={0} role="group" aria-label={label}>
      <table className={cn('w-full text-left', className)} aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col" className="eyebrow h-9 px-4 whitespace-nowrap">
                {column.startsWith('[') ? <span className="sr-only">{column.slice(1, -1)}</span> : column}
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
