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
  /** How many values are set inside. */
  count?: number;
  /** Beside the title while the fold is closed; `help` takes its place once it is open. */
  preview?: string;
  help?: string;
  startOpen?: boolean;
  /** A fold opens when it becomes filled, as when its block is turned on. */
  filled?: boolean;
  /** Without a frame, for the rest of a group's own fields. */
  plain?: boolean;
  actions?: ReactNode;
  children: ReactNode;
}

export function Fold(props: FoldProps): ReactNode {
  const {
    title,
    apiName,
    paths,
    count = 0,
    preview,
    help,
    startOpen,
    filled,
    plain,
    actions,
    children,
  } = props;
  const { host, link, problems } = useFormScope();
  const texts = paths.map(formatPath);
  const holds = (path: string): boolean => texts.some((text) => isWithin(path, text));
  const inside = problems.filter((problem) => holds(problem.path));
  const hasError = inside.some(isError);
  const target = host.target?.resource === link && holds(host.target.path) ? host.target : undefined;
  const ref = useTarget<HTMLDivElement>((path) => !plain && texts.includes(path));

  const [open, setOpen] = useState(Boolean(startOpen || hasError || target));
  const [seen, setSeen] = useState({ hasError, target, filled });
  if (seen.hasError !== hasError || seen.target !== target || seen.filled !== filled) {
    setSeen({ hasError, target, filled });
    if (hasError || target || (filled && !seen.filled)) setOpen(true);
  }

  return (
    <div
      ref={ref}
      role="group"
      aria-label={title}
      data-fold={plain ? undefined : open ? 'open' : 'closed'}
      className={cn('min-w-0 [[data-fold=closed]+&]:-mt-1.5', plain && open && 'basis-full')}
    >
      <div className={cn('flex items-center gap-1', !plain && 'bg-sunken/70 rounded-md pr-1')}>
        <button
          type="button"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
          className={cn(
            'flex min-w-0 flex-1 items-center gap-2 rounded-md text-left',
            plain ? 'text-muted hover:text-ink -ml-0.5 min-h-7 text-xs' : 'min-h-8 px-2 py-1',
          )}
        >
          <ChevronRight aria-hidden className={cn('text-faint size-3.5 shrink-0', open && 'rotate-90')} />
          <span className="min-w-0 font-medium wrap-anywhere">{title}</span>{' '}
          {apiName && <span className="text-faint font-mono text-[11px] @max-lg:hidden">{apiName}</span>}{' '}
          {!plain && (
            <span className="text-muted flex-1 truncate text-xs max-sm:invisible">
              {open ? help : preview}
            </span>
          )}{' '}
          {count > 0 && <Badge className={plain ? undefined : 'bg-surface'}>{count} set</Badge>}{' '}
          {!open && inside.length > 0 && (
            <Badge tone={hasError ? 'danger' : 'warning'}>{hasError ? 'error' : 'warning'}</Badge>
          )}
        </button>
        {actions}
      </div>
      {open && (
        <div
          className={cn(
            'grid grid-cols-1 gap-2.5 pt-2.5',
            !plain && 'ml-1.5 border-l pb-1 pl-2.5 @lg:ml-3.5 @lg:pl-3.5',
          )}
        >
          {children}
        </div>
      )}
    </div>
  );
}
