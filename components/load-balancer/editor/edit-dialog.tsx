import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { KeptFields } from '@/components/form/kept-fields';
import { ActionForm, type ActionFormProps } from '@/components/ui/action-form';
import { Button } from '@/components/ui/button';
import type { ButtonLook } from '@/components/ui/button-style';
import { Dialog } from '@/components/ui/dialog';
import { useKeptForm } from './kept-form';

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

interface FormDialogProps extends Pick<ButtonLook, 'variant'> {
  trigger: ReactNode;
  title: string;
  description?: string;
  /** Tells its entries from those of the draft's other dialogs, where its title doesn't. */
  keptAs?: string;
  /** The form, which calls `done` when it has made its edit. */
  children: (done: () => void) => ReactNode;
}

/** Asks a few questions, then edits the document in the browser. Unlike an `ActionDialog`, it follows the draft. */
export function FormDialog({
  trigger,
  variant,
  title,
  description,
  keptAs = title,
  children,
}: FormDialogProps): ReactNode {
  const [open, setOpen] = useState(false);
  const form = useKeptForm(keptAs);
  function done(): void {
    form.write(undefined);
    setOpen(false);
  }
  return (
    <>
      <Button size="sm" variant={variant} onClick={() => setOpen(true)}>
        {trigger}
      </Button>
      <Dialog open={open} onOpenChange={setOpen} title={title} description={description}>
        <KeptFields form={form}>{open && children(done)}</KeptFields>
      </Dialog>
    </>
  );
}

type EditDialogProps = Omit<FormDialogProps, 'children'> & {
  submit: string;
  onSubmit: Submit;
  children?: ReactNode;
};

/** The same for fields that have no state of their own. */
export function EditDialog({ submit, onSubmit, children, ...dialog }: EditDialogProps): ReactNode {
  return (
    <FormDialog {...dialog}>
      {(done) => (
        <ActionForm submit={submit} action={editingAction(onSubmit)} onDone={done}>
          {children}
        </ActionForm>
      )}
    </FormDialog>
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
