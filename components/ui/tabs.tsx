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
    <nav
      aria-label={label}
      className="flex flex-wrap gap-x-0.5 sm:gap-x-1 shadow-[inset_0_-1px_var(--color-line)]"
    >
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          scroll={false}
          onClick={tab.onClick}
          aria-current={tab.current ? 'page' : undefined}
          className={cn(
            'flex h-10 items-center gap-2 border-b-2 px-3 font-medium whitespace-nowrap -outline-offset-2 max-sm:h-9 max-sm:gap-1 max-sm:px-1.5 max-sm:text-[13px]',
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

/** A choice among a few. Its options are links, so that the choice is in the URL. */
export function Segmented({ label, options }: { label: string; options: Tab[] }): ReactNode {
  return (
    <nav aria-label={label} className="bg-sunken flex flex-wrap gap-0.5 rounded-md border p-0.5">
      {options.map((option) => (
        <Link
          key={option.href}
          href={option.href}
          scroll={false}
          aria-current={option.current || undefined}
          className={cn(
            'flex h-6.5 items-center rounded px-2.5 font-medium whitespace-nowrap',
            option.current ? 'bg-surface ring-line ring-1' : 'text-muted hover:text-ink',
          )}
        >
          {option.label}
        </Link>
      ))}
    </nav>
  );
}
