import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { ActionDialog } from '@/components/ui/action-dialog';
import type { ActionFormProps } from '@/components/ui/action-form';
import type { ButtonLook } from '@/components/ui/button-style';

/** The text of a form's field, by its name. */
export type Read = (name: string) => string;

/** Makes the edit, or returns why it can't be made. */
type Submit = (read: Read) => string | void;

export const editingAction =
  (submit: Submit): ActionFormProps['action'] =>
  async (values) => {
    const message = submit((name) => String(values[name] ?? '').trim());
    return message ? { ok: false, message } : { ok: true, value: undefined };
  };

interface EditDialogProps extends ButtonLook {
  trigger: ReactNode;
  title: string;
  description?: string;
  submit: string;
  onSubmit: Submit;
  children?: ReactNode;
}

/** Asks a few questions, then edits the document in the browser. */
export function EditDialog({ onSubmit, size = 'sm', ...dialog }: EditDialogProps): ReactNode {
  return <ActionDialog {...dialog} size={size} action={editingAction(onSubmit)} />;
}

/** Reads "Add certificate" and shows "+ Certificate". */
export const AddLabel = ({ children }: { children: string }): ReactNode => (
  <>
    <Plus aria-hidden />
    <span className="sr-only">Add </span>
    <span className="first-letter:uppercase">{children}</span>
  </>
);
