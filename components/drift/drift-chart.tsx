import type { ReactNode } from 'react';
import type { DriftDashboard } from '@/lib/services/views/drift';

const LOWEST_CEILING = 4;

const DAY = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' });

const dayInWords = (day: string): string => DAY.format(new Date(day));

export function DriftChart({ days }: Pick<DriftDashboard, 'days'>): ReactNode {
  const ceiling = Math.max(LOWEST_CEILING, ...days.flatMap(({ opened, closed }) => [opened, closed]));
  const total = (key: 'opened' | 'closed'): number => days.reduce((sum, day) => sum + day[key], 0);
  const height = (count: number): { height: string } => ({ height: `${(100 * count) / ceiling}%` });
  return (
    <figure className="grid gap-1.5">
      <p aria-hidden className="text-faint -mb-1 text-xs">
        {ceiling} a day
      </p>
      <div aria-hidden className="flex h-20 gap-px border-t border-b [border-top-style:dashed]">
        {days.map(({ day, opened, closed }) => (
          <div
            key={day}
            title={`${dayInWords(day)}: ${opened} found, ${closed} closed`}
            className="hover:bg-sunken flex flex-1 items-end justify-center gap-px"
          >
            <span className="bg-warning w-1/3 rounded-t-xs" style={height(opened)} />
            <span className="bg-accent w-1/3 rounded-t-xs" style={height(closed)} />
          </div>
        ))}
      </div>
      <figcaption className="text-muted flex items-center gap-4 text-xs">
        <span className="mr-auto">{dayInWords(days[0].day)}</span>
        <span className="flex items-center gap-1.5">
          <span className="bg-warning size-2 rounded-xs" /> {total('opened')} found
        </span>
        <span className="flex items-center gap-1.5">
          <span className="bg-accent size-2 rounded-xs" /> {total('closed')} closed
        </span>
        <span className="ml-auto">Today</span>
      </figcaption>
    </figure>
  );
}
