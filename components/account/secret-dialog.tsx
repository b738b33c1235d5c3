'use client';

import { useState, type ReactNode } from 'react';
import type { ActionDialogProps, Question } from '@/components/ui/action-dialog';
import { ActionForm, type FormValues } from '@/components/ui/action-form';
import { Button } from '@/components/ui/button';
import { CopyButton } from '@/components/ui/copy-button';
import { Dialog } from '@/components/ui/dialog';
import { TextField } from '@/components/ui/text-field';
import type { ActionResult } from '@/components/ui/use-action';

export interface SecretQuestion extends Omit<Question, 'submitVariant'> {
  action: (values: FormValues) => Promise<ActionResult<string>>;
  /** What the secret is called, and what to do with it. */
  result: { label: string; hint: string };
}

type SecretDialogProps = SecretQuestion & Omit<ActionDialogProps, keyof Question>;

/** Asks, runs an action, and shows the secret that it made, which nothing can show again. */
export function SecretDialog({
  icon,
  trigger,
  variant,
  size,
  disabledReason,
  ...question
}: SecretDialogProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant={variant} size={size} disabledReason={disabledReason} onClick={() => setOpen(true)}>
        {icon}
        {trigger}
      </Button>
      {open && <SecretQuestionDialog question={question} onClose={() => setOpen(false)} />}
    </>
  );
}

export function SecretQuestionDialog({
  question: { title, description, action, submit, result, children },
  onClose,
}: {
  question: SecretQuestion;
  onClose(): void;
}): ReactNode {
  const [secret, setSecret] = useState<string>();
  async function make(values: FormValues): Promise<ActionResult<string>> {
    const made = await action(values);
    if (made.ok) setSecret(made.value);
    return made;
  }
  return (
    <Dialog open onOpenChange={onClose} title={title} description={secret ? undefined : description}>
      {secret ? (
        <div className="grid gap-4">
          <TextField
            {...result}
            value={secret}
            mono
            readOnly
            autoFocus
            onFocus={({ target }) => target.select()}
          />
          <div className="flex justify-end gap-2">
            <CopyButton text={secret} label="Copy" />
            <Button variant="primary" onClick={onClose}>
              Done
            </Button>
          </div>
        </div>
      ) : (
        <ActionForm action={make} submit={submit}>
          {children}
        </ActionForm>
      )}
    </Dialog>
  );
}
