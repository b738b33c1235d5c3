import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import { formatPath, type Path } from '@/lib/model/path';
import { isError } from '@/lib/model/problem';
import { isWithin, useFormScope } from './form-host';
import { useTarget } from './use-target';

interface FoldProps {
  title: string;
  apiName?: string | number;
  /** The fields inside: an error in one, or a jump to one, opens the fold. */
  paths: Path[];
  summary?: ReactNode;
  startOpen?: boolean;
  /** Without a border, for the rest of a group's own fields. */
  plain?: boolean;
  actions?: ReactNode;
  children: ReactNode;
}

export function Fold({
  title,
  apiName,
  paths,
  summary,
  startOpen,
  plain,
  actions,
  children,
}: FoldProps): ReactNode {
  const { host, link, problems } = useFormScope();
  const texts = paths.map(formatPath);
  const holds = (path: string): boolean => texts.some((text) => isWithin(path, text));
  const inside = problems.filter((problem) => holds(problem.path));
  const hasError = inside.some(isError);
  const target = host.target?.resource === link && holds(host.target.path) ? host.target : undefined;
  const ref = useTarget<HTMLDivElement>((path) => !plain && texts.includes(path));

  const [open, setOpen] = useState(Boolean(startOpen || hasError || target));
  const [seen, setSeen] = useState({ hasError, target });
  if (seen.hasError !== hasError || seen.target !== target) {
    setSeen({ hasError, target });
    if (hasError || target) setOpen(true);
  }

  return (
    <div ref={ref} role="group" aria-label={title} className={cn('min-w-0', !plain && 'rounded-md border')}>
      <div className={cn('flex items-center gap-1', !plain && 'pr-1.5')}>
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className={cn(
            'flex min-w-0 flex-1 items-center gap-2 rounded-md text-left',
            plain ? 'text-muted hover:text-ink -ml-0.5 min-h-7' : 'min-h-9 px-2.5 py-1',
          )}
        >
          <ChevronRight aria-hidden className={cn('text-faint size-3.5 shrink-0', open && 'rotate-90')} />
          <span className="min-w-0 font-medium wrap-anywhere">{title}</span>{' '}
          {apiName && <span className="text-faint flex-1 truncate font-mono text-[11px]">{apiName}</span>}{' '}
          {summary}{' '}
          {!open && inside.length > 0 && (
            <Badge tone={hasError ? 'danger' : 'warning'}>{hasError ? 'error' : 'warning'}</Badge>
          )}
        </button>
        {actions}
      </div>
      {open && (
        <div className={cn('grid grid-cols-1 gap-3', plain ? 'pt-2' : 'border-t p-3')}>{children}</div>
      )}
    </div>
  );
}

export const SetCount = ({ count }: { count: number }): ReactNode =>
  count > 0 && <Badge tone="accent">{count} set</Badge>;
