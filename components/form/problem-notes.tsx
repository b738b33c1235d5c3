import { CircleAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { isError, type Edit, type Problem } from '@/lib/model/problem';

export function SeverityIcon({ problem }: { problem: Problem }): ReactNode {
  return isError(problem) ? (
    <CircleAlert role="img" aria-label="Error" className="text-danger mt-px size-3.5 shrink-0" />
  ) : (
    <TriangleAlert role="img" aria-label="Warning" className="text-warning mt-px size-3.5 shrink-0" />
  );
}

interface ProblemNotesProps {
  id?: string;
  problems: Problem[];
  onFix: (edits: Edit[]) => void;
}

/** What is wrong, how to mend it, and a button where one click can. */
export function ProblemNotes({ id, problems, onFix }: ProblemNotesProps): ReactNode {
  if (problems.length === 0) return null;
  return (
    <ul id={id} className="grid gap-1.5 text-xs">
      {problems.map((problem, index) => (
        <li key={index} className="flex gap-1.5">
          <SeverityIcon problem={problem} />
          <div className="grid min-w-0 justify-items-start gap-1.5 wrap-anywhere">
            <p>
              <span className={isError(problem) ? 'text-danger' : 'text-warning'}>{problem.message}</span>{' '}
              <span className="text-muted">{problem.fix}</span>
            </p>
            {problem.quickFix && <QuickFix {...problem.quickFix} onFix={onFix} />}
          </div>
        </li>
      ))}
    </ul>
  );
}

export function QuickFix({
  label,
  edits,
  onFix,
}: {
  label: string;
  edits: Edit[];
  onFix: (edits: Edit[]) => void;
}): ReactNode {
  return (
    <Button
      size="sm"
      className="h-auto min-h-6 px-2 text-left whitespace-normal"
      onClick={() => onFix(edits)}
    >
      {label}
    </Button>
  );
}
