import type { ReactNode } from 'react';
import { Button } from './button';
import { Notice } from './notice';

/** Whether a field holds typed text that nothing keeps. A name that is typed only to confirm is no loss. */
export const wouldLoseText = (field: HTMLInputElement): boolean =>
  field.isConnected &&
  field.matches('textarea, input:not([type=checkbox], [type=radio], [data-confirm])') &&
  !field.closest('[data-kept]') &&
  field.value.trim() !== '';

export function DiscardQuestion({ onKeep, onDiscard }: { onKeep(): void; onDiscard(): void }): ReactNode {
  return (
    <div className="border-t p-3">
      <Notice
        role="alert"
        tone="warning"
        title="Discard what you typed?"
        className="items-center"
        action={
          <>
            <Button size="sm" autoFocus onClick={onKeep}>
              Keep editing
            </Button>
            <Button size="sm" variant="danger" onClick={onDiscard}>
              Discard
            </Button>
          </>
        }
      />
    </div>
  );
}
