'use client';

import { LoaderCircle } from 'lucide-react';
import { lazy, Suspense, useState, type ComponentProps, type ReactNode } from 'react';
import { buttonClass, type ButtonLook } from './button-style';
import { cn } from './cn';

// Placing a tooltip takes 16 kB of script, which most visits never need. Without it, the page must carry on.
const ReasonTooltip = lazy(() =>
  import('./reason-tooltip').catch(() => ({ default: (): ReactNode => null })),
);

export interface ButtonProps extends ComponentProps<'button'>, ButtonLook {
  /** Disables the button and says why, while it stays within the keyboard's reach. */
  disabledReason?: string;
  pending?: boolean;
}

export function Button({
  variant,
  size,
  disabledReason,
  pending,
  className,
  children,
  onClick,
  ...props
}: ButtonProps): ReactNode {
  const [isAsked, setAsked] = useState(false);
  const inert = Boolean(disabledReason) || pending;
  const [show, hide] = [() => setAsked(true), () => setAsked(false)];
  return (
    <button
      type="button"
      {...props}
      {...(disabledReason && { 'aria-description': disabledReason, onPointerEnter: show, onFocus: show })}
      {...((disabledReason || isAsked) && { onMouseLeave: hide, onBlur: hide })}
      className={buttonClass({ variant, size }, disabledReason ? cn('relative', className) : className)}
      aria-disabled={inert || undefined}
      aria-busy={pending || undefined}
      onClick={inert ? (event) => event.preventDefault() : onClick}
    >
      {pending && <LoaderCircle aria-hidden className="motion-safe:animate-spin [&+svg]:hidden" />}
      {children}
      {disabledReason && isAsked && (
        <Suspense>
          <ReasonTooltip reason={disabledReason} onClose={hide} />
        </Suspense>
      )}
    </button>
  );
}
