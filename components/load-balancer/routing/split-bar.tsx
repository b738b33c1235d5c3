import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';

const SHADES = ['bg-line-strong', 'bg-accent', 'bg-info', 'bg-warning', 'bg-success'];

export const shadeOf = (index: number): string => SHADES[index % SHADES.length];

/** Draws what the words beside it say. */
export function SplitBar({ shares, className }: { shares: number[]; className?: string }): ReactNode {
  return (
    <span aria-hidden className={cn('flex h-1.5 gap-px overflow-hidden rounded-full', className)}>
      {shares.map(
        (share, index) =>
          share > 0 && (
            <span key={index} className={cn('min-w-0.5', shadeOf(index))} style={{ flexGrow: share }} />
          ),
      )}
    </span>
  );
}
