'use client';

import { Zap } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { FailureNotice } from '@/components/ui/failure-notice';
import { Notice } from '@/components/ui/notice';
import { SelectField } from '@/components/ui/select-field';
import { useAction, type ActionResult } from '@/components/ui/use-action';

interface HandEditProps {
  loadBalancers: { id: string; name: string }[];
  edit: (loadBalancerId: string) => Promise<ActionResult<{ message: string }>>;
}

/** The sandbox's way to cause drift. */
export function HandEdit({ loadBalancers, edit }: HandEditProps): ReactNode {
  const [open, setOpen] = useState(false);
  const [chosen, setChosen] = useState(loadBalancers[0].id);
  const [done, setDone] = useState<string>();
  const { pending, failure, run } = useAction();
  function show(shown: boolean): void {
    setOpen(shown);
    if (shown) setDone(undefined);
  }
  return (
    <>
      <Button onClick={() => show(true)}>
        <Zap aria-hidden /> Simulate a hand edit
      </Button>
      <Dialog
        open={open}
        onOpenChange={show}
        title="Simulate a hand edit"
        description="Changes a field directly through the sandbox’s Compute API, as gcloud would. Plumbline then finds it as drift."
        footer={
          <Button
            variant="primary"
            pending={pending}
            onClick={() =>
              done
                ? show(false)
                : run(
                    () => edit(chosen),
                    ({ message }) => setDone(message),
                  )
            }
          >
            {done ? 'Show the drift' : 'Change a field'}
          </Button>
        }
      >
        <div className="grid gap-3">
          <SelectField
            label="Load balancer"
            mono
            value={chosen}
            options={loadBalancers.map(({ id, name }) => [id, name])}
            disabled={Boolean(done)}
            onChange={(event) => setChosen(event.target.value)}
          />
          {done && <Notice role="status">{done}</Notice>}
          <FailureNotice failure={failure} />
        </div>
      </Dialog>
    </>
  );
}
