import type { ReactNode } from 'react';
import { cn } from './cn';
import { Link } from './link';
import type { Tab } from './tabs';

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
