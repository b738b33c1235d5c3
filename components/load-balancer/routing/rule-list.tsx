import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowRight } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { SeverityIcon } from '@/components/form/problem-notes';
import { cn } from '@/components/ui/cn';
import type { Problem } from '@/lib/model/problem';
import { rowPathOf, type RoutingRow } from './routing-rows';

const ROW_HEIGHT = 36;
const LIST_HEIGHT = 12 * ROW_HEIGHT;

interface RuleListProps {
  rows: RoutingRow[];
  /** Errors first. */
  problems: Problem[];
  onOpen: (row: RoutingRow) => void;
}

/** Only the rows in view exist, so a thousand rules cost what a dozen do. */
export function RuleList({ rows, problems, onOpen }: RuleListProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    initialRect: { width: 0, height: LIST_HEIGHT },
    overscan: 6,
  });
  const worst = new Map(problems.toReversed().map((problem) => [rowPathOf(problem.path), problem]));
  return (
    <div ref={scroller} className="overflow-y-auto rounded-b-lg" style={{ maxHeight: LIST_HEIGHT }}>
      {rows.length === 0 && (
        <p className="text-muted px-4 py-6 text-center">No rule matches. Try a host, a path or a service.</p>
      )}
      <ul aria-label="Rules" className="relative" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const row = rows[index];
          const problem = worst.get(row.path);
          const isHeading = row.kind === 'hosts' || row.kind === 'map';
          return (
            <li
              key={row.path}
              aria-setsize={rows.length}
              aria-posinset={index + 1}
              className="absolute w-full"
              style={{ top: start, height: ROW_HEIGHT }}
            >
              <button
                type="button"
                title={[row.hosts, row.match, row.outcome].filter(Boolean).join('\n')}
                onClick={() => onOpen(row)}
                className={cn(
                  'hover:bg-accent-soft grid size-full grid-cols-[6.5rem_minmax(0,3fr)_auto_minmax(0,2fr)_1rem] items-center gap-2 px-4 text-left -outline-offset-2',
                  index > 0 && 'border-t',
                  isHeading && 'bg-sunken/60',
                )}
              >
                <span className={cn('truncate text-xs', isHeading ? 'font-medium' : 'text-muted pl-3')}>
                  {row.label}
                </span>{' '}
                <span
                  className={cn(
                    'truncate',
                    row.kind === 'matcher' || row.kind === 'map' ? 'text-muted' : 'font-mono text-[13px]',
                  )}
                >
                  {row.match}
                </span>{' '}
                <ArrowRight aria-hidden className="text-faint size-3.5" />
                <span className={cn('truncate font-mono text-[13px]', row.kind === 'hosts' && 'text-muted')}>
                  {row.outcome}
                </span>
                {problem && <SeverityIcon problem={problem} />}
              </button>
            </li>
          );
        })}
      </ul>
    </div>
  );
}
