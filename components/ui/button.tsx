'use client';

import { LoaderCircle } from 'lucide-react';
import { Tooltip } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';
import { buttonClass, type ButtonLook } from './button-style';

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
  const inert = Boolean(disabledReason) || pending;
  const button = (
    <button
      type="button"
      {...props}
      className={buttonClass({ variant, size }, className)}
      aria-disabled={inert || undefined}
      aria-busy={pending || undefined}
      onClick={inert ? (event) => event.preventDefault() : onClick}
    >
      {pending && <LoaderCircle aria-hidden className="animate-spin [&+svg]:hidden" />}
      {children}
    </button>
  );
  if (!disabledReason) return button;
  return (
    <Tooltip.Provider delayDuration={100}>
      <Tooltip.Root>
        <Tooltip.Trigger asChild>{button}</Tooltip.Trigger>
        <Tooltip.Portal>
          <Tooltip.Content
            sideOffset={6}
            className="bg-ink text-canvas z-50 max-w-72 rounded-md px-2.5 py-1.5 text-xs"
          >
            {disabledReason}
          </Tooltip.Content>
        </Tooltip.Portal>
      </Tooltip.Root>
    </Tooltip.Provider>
  );
}
