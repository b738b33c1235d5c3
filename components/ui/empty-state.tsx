import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { cn } from './cn';

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  /** What to do next. */
  children: ReactNode;
  action?: ReactNode;
  /** Where it is all that the page has, its title is the page's heading. */
  isPage?: boolean;
}

export function EmptyState({ icon: Icon, title, children, action, isPage }: EmptyStateProps): ReactNode {
  const Title = isPage ? 'h1' : 'p';
  return (
    <div className={cn('grid justify-items-center gap-1 px-6 py-12 text-center', isPage && 'sm:py-24')}>
      <span className="bg-sunken text-muted mb-2 rounded-lg border p-2.5">
        <Icon aria-hidden className="size-5" />
      </span>
      <Title className={isPage ? 'text-lg font-semibold tracking-tight' : 'font-medium'}>{title}</Title>
      <p className="text-muted max-w-md text-pretty">{children}</p>
      {action && <div className="mt-3 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}
