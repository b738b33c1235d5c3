import { useId, type ReactNode } from 'react';
import { cn } from './cn';

interface CardProps {
  title?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  /** For a table or a list that runs from edge to edge. */
  flush?: boolean;
  className?: string;
  children?: ReactNode;
}

/** With a title, a card is a region that carries the title as its name. */
export function Card({ title, description, actions, flush, className, children }: CardProps): ReactNode {
  const id = useId();
  return (
    <section
      aria-labelledby={title ? id : undefined}
      className={cn('bg-surface min-w-0 rounded-lg border', className)}
    >
      {title && (
        <div className="flex min-h-11 flex-wrap items-center justify-between gap-x-4 gap-y-2 border-b px-4 py-2">
          <div className="min-w-0">
            <h2 id={id} className="font-medium wrap-anywhere">
              {title}
            </h2>
            {description && <p className="text-muted text-xs">{description}</p>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </div>
      )}
      <div className={flush ? undefined : 'p-4'}>{children}</div>
    </section>
  );
}
