'use client';

import type { ReactNode } from 'react';
import { ActionDialog } from '@/components/ui/action-dialog';
import { Mono } from '@/components/ui/mono';
import { countOf } from '@/lib/model/words';
import { adoptWatchedAction } from './actions';

interface AdoptDialogProps {
  /** Watched, and with no sign of another tool. One may be named twice. */
  candidates: { id: string; name: string; project: string }[];
  onAdopted?: () => void;
}

/** Stands where a job needs watched load balancers to be managed, so that nobody has to go and adopt each. */
export function AdoptDialog({ candidates, onAdopted }: AdoptDialogProps): ReactNode {
  const all = [...new Map(candidates.map((one) => [one.id, one])).values()];
  if (all.length === 0) return null;
  const isOne = all.length === 1;
  async function adopt(): ReturnType<typeof adoptWatchedAction> {
    const result = await adoptWatchedAction(all.map(({ id }) => id));
    if (result.ok) onAdopted?.();
    return result;
  }
  return (
    <ActionDialog
      trigger={isOne ? 'Adopt…' : `Adopt ${all.length}…`}
      title={`Adopt ${isOne ? all[0].name : countOf(all.length, 'load balancer')}`}
      description={`From now on, change ${isOne ? 'it' : 'them'} through Plumbline. Adopting changes nothing in Google Cloud.`}
      action={adopt}
      submit="Adopt"
    >
      <ul aria-label="To adopt" tabIndex={0} className="max-h-60 overflow-y-auto wrap-anywhere">
        {all.map(({ id, name, project }) => (
          <li key={id}>
            <Mono>{name}</Mono> <span className="text-muted">in {project}</span>
          </li>
        ))}
      </ul>
      <p className="text-muted text-xs">
        Plumbline found no sign of Terraform or another tool, but a tool may leave none. If one is in use, it
        and Plumbline will undo each other’s changes.
      </p>
    </ActionDialog>
  );
}
