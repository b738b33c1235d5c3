import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/mono';
import { describeValue, fieldAtPathText, labelOfPath } from '@/lib/catalog/describe-value';
import { stepsOf } from '@/lib/catalog/keyed-path';
import type { SetAsideValue } from '@/lib/model/document';
import { partsOf } from '@/lib/model/link';
import { useEditor } from './editor-context';

export function SetAsideEntry({ entry }: { entry: SetAsideValue }): ReactNode {
  const { collection, name } = partsOf(entry.resource);
  const keys = stepsOf(entry.path).filter((step) => typeof step === 'string');
  return (
    <div className="grid gap-0.5 wrap-anywhere">
      <p className="font-medium">{labelOfPath(collection, entry.path)}</p>
      <Mono className="text-faint">
        {name} · {keys.join('.')}
      </Mono>
      <p className="line-clamp-3">{describeValue(fieldAtPathText(collection, entry.path), entry.value)}</p>
      <p className="text-muted">{entry.reason}</p>
    </div>
  );
}

export function SetAsideList(): ReactNode {
  const { document, replace } = useEditor();
  const { setAside = [] } = document;
  if (setAside.length === 0) return null;
  return (
    <Card
      title="Set aside"
      description="These fields no longer apply, so they are not sent to Google. A value returns if its field applies again."
      flush
      className="border-info/40"
    >
      <ul className="divide-y text-xs">
        {setAside.map((entry, index) => (
          <li key={index} className="grid justify-items-start gap-1.5 px-4 py-2.5">
            <SetAsideEntry entry={entry} />
            <Button
              size="sm"
              className="h-6 px-2"
              aria-label={`Forget ${entry.path}`}
              onClick={() => replace({ ...document, setAside: setAside.toSpliced(index, 1) })}
            >
              Forget
            </Button>
          </li>
        ))}
      </ul>
    </Card>
  );
}
