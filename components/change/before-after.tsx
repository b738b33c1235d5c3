import type { ReactNode } from 'react';
import { cn } from '@/components/ui/cn';
import { describeValue, fieldAtPathText } from '@/lib/catalog/describe-value';
import type { FieldChange } from '@/lib/diff/diff';
import { partsOf } from '@/lib/model/link';
import { FieldValue } from './field-value';

export type SideNames = readonly [before: string, after: string];

interface SideProps {
  change: FieldChange;
  side: 'before' | 'after';
  className?: string;
}

/** One side of a difference. Where the field is unset, it says what that means. */
export function Side({ change, side, className }: SideProps): ReactNode {
  const field = fieldAtPathText(partsOf(change.resource).collection, change.path);
  const value = change[side];
  if (value === undefined) {
    const fixedDefault = typeof field?.default === 'function' ? undefined : field?.default;
    const meaning =
      fixedDefault === undefined || change.path.endsWith(']')
        ? ''
        : ` (${describeValue(field, fixedDefault)})`;
    return <div className="text-faint px-2 py-1 text-[13px]">Not set{meaning}</div>;
  }
  return (
    <div className={cn('rounded px-2 py-1', side === 'before' ? 'bg-sunken' : 'bg-info-soft', className)}>
      <FieldValue field={field} value={value} />
    </div>
  );
}
