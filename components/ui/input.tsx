import { ChevronDown } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';

const CONTROL =
  'w-full min-w-0 rounded-md border border-line-strong/80 bg-surface px-2.5 text-ink placeholder:text-faint disabled:bg-sunken disabled:text-muted aria-invalid:border-danger';
const MONO = 'font-mono text-[13px]';

type Mono = { mono?: boolean };

export function Input({ mono, className, ...props }: ComponentProps<'input'> & Mono): ReactNode {
  return <input spellCheck={!mono} {...props} className={cn(CONTROL, 'h-8', mono && MONO, className)} />;
}

export function Textarea({ mono, className, ...props }: ComponentProps<'textarea'> & Mono): ReactNode {
  return (
    <textarea
      rows={3}
      spellCheck={!mono}
      {...props}
      className={cn(CONTROL, 'py-1.5', mono && MONO, className)}
    />
  );
}

/** The browser's own select: it needs no script, and phones and screen readers know it. */
export function Select({ mono, className, ...props }: ComponentProps<'select'> & Mono): ReactNode {
  return (
    <span className={cn('relative block min-w-0', className)}>
      <select {...props} className={cn(CONTROL, 'h-8 appearance-none truncate pr-7', mono && MONO)} />
      <ChevronDown
        aria-hidden
        className="text-faint pointer-events-none absolute top-2.25 right-2 size-3.5"
      />
    </span>
  );
}
