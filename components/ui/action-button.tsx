'use client';

import type { ReactNode } from 'react';
import { Button, type ButtonProps } from './button';
import { Dialog } from './dialog';
import { FailureNotice } from './failure-notice';
import { useAction, type ActionResult } from './use-action';

type ActionButtonProps = Omit<ButtonProps, 'onClick'> & { action: () => Promise<ActionResult<unknown>> };

/** A button that runs a server action at once, and says why if it was refused. */
export function ActionButton({ action, ...props }: ActionButtonProps): ReactNode {
  const { pending, failure, run, clear } = useAction();
  return (
    <>
      <Button {...props} pending={pending} onClick={() => run(action)} />
      <Dialog open={Boolean(failure)} onOpenChange={clear} title="The action failed">
        <FailureNotice failure={failure} />
      </Dialog>
    </>
  );
}
