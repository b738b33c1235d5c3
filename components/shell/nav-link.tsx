'use client';

import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { Link } from '@/components/ui/link';

interface NavLinkProps {
  href: string;
  /** Other parts of the console that belong to this entry. */
  alsoUnder?: string[];
  children: ReactNode;
}

export function NavLink({ href, alsoUnder = [], children }: NavLinkProps): ReactNode {
  const path = usePathname();
  const current = [href, ...alsoUnder].some((prefix) => path.startsWith(prefix));
  return (
    <Link
      href={href}
      aria-current={current ? 'page' : undefined}
      className={cn(
        'flex h-8 items-center gap-2 rounded-md px-2 font-medium whitespace-nowrap max-sm:gap-1 max-sm:px-1.5 max-sm:text-[13px] [&>svg]:size-4 max-sm:[&>svg]:hidden',
        current ? 'bg-accent-soft text-accent' : 'text-muted hover:bg-sunken hover:text-ink',
      )}
    >
      {children}
    </Link>
  );
}
