'use client';

import { useEffect, useRef, type ReactNode, type SubmitEvent } from 'react';
import { Button } from './button';
import type { ButtonLook } from './button-style';
import { FailureNotice } from './failure-notice';
import { useAction, type ActionResult } from './use-action';

export type FormValues = Record<string, FormDataEntryValue>;

export interface ActionFormProps {
  action: (values: FormValues) => Promise<ActionResult<unknown>>;
  submit: string;
  submitVariant?: ButtonLook['variant'];
  onDone?: () => void;
  children?: ReactNode;
}

/** A form for a server action. React's own `action` would empty the fields after a refusal. */
export function ActionForm({
  action,
  submit,
  submitVariant = 'primary',
  onDone,
  children,
}: ActionFormProps): ReactNode {
  const { pending, failure, run } = useAction();
  const notice = useRef<HTMLDivElement>(null);
  useEffect(() => {
    notice.current?.scrollIntoView({ block: 'nearest' });
  }, [failure]);
  function send(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const values = Object.fromEntries(new FormData(event.currentTarget));
    run(() => action(values), onDone);
  }
  return (
    <form method="post" onSubmit={send} className="grid gap-4">
      {children}
      {failure && (
        <div ref={notice}>
          <FailureNotice failure={failure} />
        </div>
      )}
      <div className="form-end flex justify-end">
        <Button type="submit" variant={submitVariant} pending={pending}>
          {submit}
        </Button>
      </div>
    </form>
  );
}
