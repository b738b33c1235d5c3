'use client';

import { Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { ActionButton } from '@/components/ui/action-button';
import { Button } from '@/components/ui/button';
import { ButtonLink } from '@/components/ui/button-link';
import { Dialog } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/notice';
import { useAction } from '@/components/ui/use-action';
import type { ChangeView } from '@/lib/services/views/changes';
import { urls } from '@/lib/urls';
import { editAction } from '../../load-balancers/actions';
import { undoAction } from '../actions';

export type WayBack = Pick<ChangeView, 'id' | 'loadBalancerId' | 'revisionBefore'>;

export function RestoreButton({
  loadBalancerId,
  revision,
}: {
  loadBalancerId: string;
  revision: number;
}): ReactNode {
  return (
    <ActionButton variant="primary" action={() => editAction(loadBalancerId, revision)}>
      Restore revision {revision} as a draft
    </ActionButton>
  );
}

/** Where a later change is in the way, it offers the other way back. */
export function UndoDialog({
  id,
  loadBalancerId,
  revisionBefore,
  label = 'Undo',
}: WayBack & { label?: string }): ReactNode {
  const [open, setOpen] = useState(false);
  const { pending, failure, run, clear } = useAction();
  const problems = failure?.problems ?? [];
  const otherWay =
    loadBalancerId &&
    problems.length > 0 &&
    (problems.some(({ rule }) => rule === 'later-stage') ? (
      <ButtonLink href={urls.migration(loadBalancerId)}>Open the migration</ButtonLink>
    ) : (
      revisionBefore && <RestoreButton loadBalancerId={loadBalancerId} revision={revisionBefore} />
    ));
  return (
    <>
      <Button
        onClick={() => {
          clear();
          setOpen(true);
        }}
      >
        <Undo2 aria-hidden /> {label}
      </Button>
      <Dialog
        open={open}
        onOpenChange={setOpen}
        title="Undo this change?"
        description="This proposes a new change that reverses this one and keeps later changes. It needs the usual review."
        footer={
          otherWay || (
            <Button variant="primary" pending={pending} onClick={() => run(() => undoAction(id))}>
              Propose the undo
            </Button>
          )
        }
      >
        {failure && (
          <Notice role="alert" tone="danger">
            {failure.message}
          </Notice>
        )}
      </Dialog>
    </>
  );
}
