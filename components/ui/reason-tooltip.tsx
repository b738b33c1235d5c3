import { Tooltip } from 'radix-ui';
import type { ReactNode } from 'react';

/** Floats over the positioned element that it is in. */
export default function ReasonTooltip({ reason, onClose }: { reason: string; onClose(): void }): ReactNode {
  return (
    <Tooltip.Provider>
      <Tooltip.Root open onOpenChange={onClose} disableHoverableContent>
        <Tooltip.Trigger asChild>
          <span className="pointer-events-none absolute inset-0" />
        </Tooltip.Trigger>
        <Tooltip.Portal>
          {/* The padding bridges the gap, so that the pointer can move onto the words. */}
          <Tooltip.Content collisionPadding={8} className="z-50 py-1.5">
            <p className="bg-ink text-canvas max-w-72 rounded-md px-2.5 py-1.5 text-xs">{reason}</p>
          </Tooltip.Content>
        </Tooltip.Portal>
      </Tooltip.Root>
    </Tooltip.Provider>
  );
}
