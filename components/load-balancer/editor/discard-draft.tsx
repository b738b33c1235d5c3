import type { ReactNode } from 'react';
import { ActionDialog } from '@/components/ui/action-dialog';
import type { ActionResult } from '@/components/ui/use-action';

export function DiscardDraft({ action }: { action: () => Promise<ActionResult> }): ReactNode {
  return (
    <ActionDialog
      trigger="Discard draft"
      variant="ghost"
      title="Discard this draft?"
      description="Its edits are lost. Nothing changes in Google Cloud."
      submit="Discard"
      submitVariant="danger"
      action={action}
    />
  );
}
