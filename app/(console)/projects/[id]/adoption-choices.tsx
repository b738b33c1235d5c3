'use client';

import { useState, type ReactNode } from 'react';
import { CheckField } from '@/components/form/check-field';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Mono } from '@/components/ui/mono';
import { Notice } from '@/components/ui/notice';

/** `doubt` names the tool that seems to write it, or another reason to leave it alone. */
type Candidate = { key: string; title: string; doubt?: string };

/** A box for each load balancer, named by its key. Only those that raise no doubt start ticked. */
export function AdoptionChoices({ candidates }: { candidates: Candidate[] }): ReactNode {
  const plain = candidates.filter(({ doubt }) => !doubt);
  const doubted = candidates.filter(({ doubt }) => doubt);
  return (
    <>
      <Group legend="No sign of another tool" candidates={plain} startsTicked>
        <p className="text-muted text-xs">A tool may leave no sign. Untick any that you keep in code.</p>
      </Group>
      <Group legend="Check before you adopt" candidates={doubted}>
        <Notice tone="warning" title="Remove them from their tool first">
          If another tool still writes one, it and Plumbline will undo each other’s changes.
        </Notice>
      </Group>
    </>
  );
}

interface GroupProps {
  legend: string;
  candidates: Candidate[];
  startsTicked?: boolean;
  /** Shown while any is ticked. */
  children: ReactNode;
}

function Group({ legend, candidates, startsTicked, children }: GroupProps): ReactNode {
  const all = candidates.map(({ key }) => key);
  const [ticked, setTicked] = useState(new Set(startsTicked ? all : []));
  if (all.length === 0) return null;
  const isAll = ticked.size === all.length;
  const tick = (key: string, isOn: boolean): void =>
    setTicked(new Set(all.filter((one) => (one === key ? isOn : ticked.has(one)))));
  return (
    <div role="group" aria-label={legend} className="grid gap-1.5">
      <div className="flex items-center justify-between gap-2">
        <p className="font-medium">
          {legend}{' '}
          <span className="text-muted ml-1 font-normal whitespace-nowrap">
            {ticked.size} of {all.length}
          </span>
        </p>
        <Button size="sm" variant="ghost" onClick={() => setTicked(new Set(isAll ? [] : all))}>
          {isAll ? 'Untick all' : 'Tick all'}
        </Button>
      </div>
      <div className="max-h-44 overflow-y-auto rounded-md border px-3 py-1.5">
        {candidates.map(({ key, title, doubt }) => (
          <CheckField
            key={key}
            name={key}
            checked={ticked.has(key)}
            onChange={({ target }) => tick(key, target.checked)}
            label={
              <>
                <Mono className="min-w-0 flex-1">{title}</Mono> {doubt && <Badge>{doubt}</Badge>}
              </>
            }
          />
        ))}
      </div>
      {ticked.size > 0 && children}
    </div>
  );
}
