import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';

/** A name or a value, as the API spells it. */
export function Mono({ className, ...props }: ComponentProps<'span'>): ReactNode {
  return <span {...props} className={cn('font-mono text-[0.93em] wrap-anywhere', className)} />;
}
