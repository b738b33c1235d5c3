import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { ActionDialog } from '@/components/ui/action-dialog';
import type { ButtonLook } from '@/components/ui/button-style';

interface EditDialogProps extends ButtonLook {
  trigger: ReactNode;
  title: string;
  description?: string;
  submit: string;
  /** Makes the edit, or returns why it can't be made. */
  onSubmit: (read: (name: string) => string) => string | void;
  children?: ReactNode;
}

/** Asks a few questions, then edits the document in the browser. */
export function EditDialog({ onSubmit, size = 'sm', ...dialog }: EditDialogProps): ReactNode {
  return (
    <ActionDialog
      {...dialog}
      size={size}
      action={async (values) => {
        const message = onSubmit((name) => String(values[name] ?? '').trim());
        return message ? { ok: false, message } : { ok: true, value: undefined };
      }}
    />
  );
}

/** Reads "Add certificate" and shows "+ Certificate". */
export const AddLabel = ({ children }: { children: string }): ReactNode => (
  <>
    <Plus aria-hidden />
    <span className="sr-only">Add </span>
    <span className="first-letter:uppercase">{children}</span>
  </>
);
