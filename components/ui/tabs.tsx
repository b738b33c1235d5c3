import type { MouseEvent, ReactNode } from 'react';
import { cn } from './cn';
import { Link } from './link';

export interface Tab {
  label: string;
  href: string;
  current: boolean;
  badge?: ReactNode;
  onClick?: (event: MouseEvent<HTMLAnchorElement>) => void;
}

/** Tabs are links, so that every view has a URL. */
export function Tabs({ label, tabs }: { label: string; tabs: Tab[] }): ReactNode {
  return (
    <nav aria-label={label} className="flex gap-1 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]">
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          scroll={false}
          onClick={tab.onClick}
          aria-current={tab.current ? 'page' : undefined}
          className={cn(
            'flex h-10 items-center gap-2 border-b-2 px-3 font-medium whitespace-nowrap -outline-offset-2',
            tab.current ? 'border-accent text-ink' : 'text-muted hover:text-ink border-transparent',
          )}
        >
          {tab.label}
          {tab.badge}
        </Link>
      ))}
    </nav>
  );
}
