import type { ComponentProps, ReactNode } from 'react';
import { cn } from './cn';
import { TONE_SURFACE, TONE_TEXT, type Tone } from './tone';

type BadgeProps = ComponentProps<'span'> & { tone?: Tone; dot?: boolean };

export function Badge({ tone = 'neutral', dot, className, children, ...props }: BadgeProps): ReactNode {
  return (
    <span {...props} className={cn('badge', TONE_SURFACE[tone], TONE_TEXT[tone], className)}>
      {dot && <span aria-hidden className="size-1.5 rounded-full bg-current" />}
      {children}
    </span>
  );
}
