import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Side } from '@/components/change/before-after';
import { FieldName } from '@/components/change/field-name';
import { effectOf } from '@/components/change/field-rows';
import type { FieldChange } from '@/lib/diff/diff';

const WHOLE_RESOURCE = {
  added: 'It was attached outside Plumbline.',
  removed: 'It was deleted outside Plumbline.',
  changed: 'It was deleted and made again under the same name.',
};

/** One field as it was applied and as it was found. */
export function DriftDifference({ change }: { change: FieldChange }): ReactNode {
  if (change.path === '') return <p>{WHOLE_RESOURCE[effectOf([change])]}</p>;
  return (
    <div className="grid items-start gap-x-3 gap-y-1 *:min-w-0 sm:grid-cols-[1fr_1fr_auto_1fr]">
      <FieldName resource={change.resource} path={change.path} />
      <div role="group" aria-label="Applied">
        <Side change={change} side="before" className="bg-sunken" />
      </div>
      <ArrowRight aria-hidden className="text-faint size-3.5 max-sm:ml-2 max-sm:rotate-90 sm:mt-2" />
      <div role="group" aria-label="Found">
        <Side change={change} side="after" className="bg-warning-soft" />
      </div>
    </div>
  );
}
