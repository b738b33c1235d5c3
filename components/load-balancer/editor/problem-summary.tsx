import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { QuickFix, SeverityIcon } from '@/components/form/problem-notes';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/mono';
import { lastSegment } from '@/lib/model/link';
import { isError, type Problem } from '@/lib/model/problem';
import { countOf } from '@/lib/model/words';
import { useEditor } from './editor-context';

const MAX_SHOWN = 30;

export function ProblemSummary({ alreadyLive }: { alreadyLive: ReadonlySet<Problem> }): ReactNode {
  const { host, open } = useEditor();
  const { problems } = host;
  const errors = problems.filter(isError).length;
  const warnings = problems.length - errors;
  const counts = (
    <span aria-live="polite" className="flex gap-1">
      {errors > 0 && <Badge tone="danger">{countOf(errors, 'error')}</Badge>}
      {warnings > 0 && <Badge tone="warning">{countOf(warnings, 'warning')}</Badge>}
      {problems.length === 0 && (
        <Badge tone="success">
          <CircleCheck aria-hidden /> None
        </Badge>
      )}
    </span>
  );
  return (
    <Card
      title="Problems"
      actions={counts}
      flush
      className={problems.length === 0 ? '[&>div]:border-b-0' : undefined}
    >
      <ul className="divide-y text-xs">
        {problems.slice(0, MAX_SHOWN).map((problem, index) => (
          <li key={index} className="flex gap-2 px-4 py-2.5">
            <SeverityIcon problem={problem} />
            <div className="grid min-w-0 justify-items-start gap-1.5">
              <button
                type="button"
                className="group text-left wrap-anywhere"
                onClick={() => open(problem.resource, problem.path)}
              >
                {problem.message}{' '}
                <Mono className="text-accent block group-hover:underline">
                  {[lastSegment(problem.resource), problem.path].filter(Boolean).join(' · ')}
                </Mono>
              </button>
              {alreadyLive.has(problem) && <Badge>Already live, so it doesn’t block this change</Badge>}
              <QuickFix problem={problem} host={host} />
            </div>
          </li>
        ))}
        {problems.length > MAX_SHOWN && (
          <li className="text-muted px-4 py-2.5">And {problems.length - MAX_SHOWN} more.</li>
        )}
      </ul>
    </Card>
  );
}
