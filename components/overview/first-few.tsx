import type { ReactNode } from 'react';
import { Mono } from '@/components/ui/mono';

const SHOWN = 2;

export type Few = { shown: string[]; total: number };

export const fewOf = (values: string[]): Few => ({ shown: values.slice(0, SHOWN), total: values.length });

export function FirstFew({ shown, total }: Few): ReactNode {
  if (total === 0) return <span className="text-faint">–</span>;
  return (
    <>
      {shown.map((value) => (
        <Mono key={value} className="block">
          {value}
        </Mono>
      ))}
      {total > shown.length && <span className="text-muted text-xs">and {total - shown.length} more</span>}
    </>
  );
}
