import { Fragment, type ReactNode } from 'react';
import { Side } from '@/components/change/before-after';
import { FieldName } from '@/components/change/field-name';
import type { FieldChange } from '@/lib/diff/diff';
import type { DriftKind } from '@/lib/records/drift';
import type { DriftView } from '@/lib/services/views/drift';

const WHOLE_RESOURCE: Record<Exclude<DriftKind, 'changed'>, string> = {
  attached: 'It was attached outside Plumbline.',
  deleted: 'It was deleted outside Plumbline.',
  recreated: 'It was deleted and recreated with the same name.',
};

const SIDES = [
  ['before', 'Expected', 'bg-sunken'],
  ['after', 'Found', 'bg-warning-soft'],
] as const;

/** One field as it should be and as it was found. */
export function DriftDifference({ kind, change }: { kind: DriftKind; change: FieldChange }): ReactNode {
  if (kind !== 'changed' && kind !== 'attached') return <p className="text-muted">{WHOLE_RESOURCE[kind]}</p>;
  if (kind === 'attached')
    return (
      <details>
        <summary className="text-muted">{WHOLE_RESOURCE.attached}</summary>
        <Side change={change} side="after" className="bg-warning-soft mt-1 max-w-xl" />
      </details>
    );
  return (
    <div className="grid max-w-5xl grid-cols-2 items-start gap-x-3 gap-y-1 *:min-w-0 sm:grid-cols-3">
      <div className="max-sm:col-span-2">
        <FieldName resource={change.resource} path={change.path} />
      </div>
      {SIDES.map(([side, label, colour]) => (
        <div key={side} role="group" aria-label={label}>
          <p aria-hidden className="eyebrow px-2">
            {label}
          </p>
          <Side change={change} side={side} className={colour} />
        </div>
      ))}
    </div>
  );
}

/** Several fields, each under what it does while it is open. */
export function Differences({ drifts }: { drifts: DriftView[] }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-2">
      {drifts.map((drift, index) => (
        <Fragment key={drift.id}>
          {!drift.closedAt && drift.consequence && drift.consequence !== drifts[index - 1]?.consequence && (
            <p className="font-medium wrap-anywhere">{drift.consequence}</p>
          )}
          <DriftDifference kind={drift.kind} change={drift} />
        </Fragment>
      ))}
    </div>
  );
}
