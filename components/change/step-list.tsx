import { Check, Hourglass, LoaderCircle, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { cn } from '@/components/ui/cn';
import { Notice } from '@/components/ui/notice';
import { StepNumber } from '@/components/ui/step-number';
import { TimeLeft } from '@/components/ui/time-left';
import { TONE_TEXT, type Tone } from '@/components/ui/tone';
import type { StepStatus } from '@/lib/change/stored';
import { durationInWords } from '@/lib/model/time';
import type { Step } from '@/lib/plan/types';
import type { StepProgress } from '@/lib/services/views/runs';
import { FieldChanges } from './field-changes';
import { FieldName } from './field-name';
import { ResourceName } from './resource-name';

const STATUSES: Record<StepStatus, { tone: Tone; word: string; icon?: ReactNode }> = {
  pending: { tone: 'neutral', word: 'Not started' },
  running: {
    tone: 'info',
    word: 'Running',
    icon: <LoaderCircle aria-hidden className="motion-safe:animate-spin" />,
  },
  waiting: { tone: 'info', word: 'Waiting', icon: <Hourglass aria-hidden /> },
  done: { tone: 'success', word: 'Done', icon: <Check aria-hidden /> },
  failed: { tone: 'danger', word: 'Failed', icon: <X aria-hidden /> },
};

const VERBS: Record<string, string | undefined> = { insert: 'Create', delete: 'Delete', wait: 'Wait for' };

interface StepListProps {
  steps: Step[];
  /** Absent until the apply starts. */
  progress?: StepProgress[];
  /** No more steps will start. */
  ended?: boolean;
}

export function StepList({ steps, progress, ended }: StepListProps): ReactNode {
  return (
    <ol aria-label="Steps" className="divide-y">
      {steps.map((step, index) => (
        <StepRow key={index} step={step} number={index + 1} progress={progress?.[index]} ended={ended} />
      ))}
    </ol>
  );
}

function StepRow({
  step,
  number,
  progress,
  ended,
}: {
  step: Step;
  number: number;
  progress?: StepProgress;
  ended?: boolean;
}): ReactNode {
  const { tone, word, icon } = lookOf(progress, ended);
  const order = step.after.length > 0 ? ` · after ${step.after.map((index) => index + 1).join(', ')}` : '';
  const call = step.method + order;
  return (
    <li className="grid break-inside-avoid grid-cols-[auto_minmax(0,1fr)_auto] gap-x-3 gap-y-2 px-4 py-2.5">
      <StepNumber tone={tone}>{number}</StepNumber>
      <div>
        <p className="flex flex-wrap items-center gap-x-2">
          <span>
            {VERBS[step.method] ?? 'Update'} <ResourceName link={step.resource} inSentence />
          </span>
          {step.traffic === 'changes' && <Badge tone="info">Traffic changes</Badge>}
          {step.traffic === 'interrupted' && <Badge tone="danger">Traffic stops</Badge>}
        </p>
        <p className="text-muted text-xs wrap-anywhere">
          {step.reason} {progress?.wait?.note}
        </p>
        <p className="text-faint font-mono text-xs sm:hidden">{call}</p>
      </div>
      <div className="text-right text-xs">
        {progress && (
          <p
            className={cn(
              'flex items-center justify-end gap-1 font-medium [&_svg]:size-3.5',
              TONE_TEXT[tone],
            )}
          >
            {icon}
            {word}
            {timeTaken(progress)}
            {progress.wait?.endsAt && (
              <span>
                · <TimeLeft until={progress.wait.endsAt} seconds={progress.wait.secondsLeft ?? 0} />
              </span>
            )}
          </p>
        )}
        <p className="text-faint max-w-56 font-mono max-sm:hidden">{call}</p>
      </div>
      {progress?.error && (
        <Notice tone="danger" title={progress.error.message} className="col-span-2 col-start-2">
          {progress.error.field && <FieldName resource={step.resource} path={progress.error.field} />}
          {progress.error.moved && (
            <FieldChanges changes={progress.error.moved} sides={['Expected', 'Found']} />
          )}
        </Notice>
      )}
    </li>
  );
}

function lookOf(progress: StepProgress | undefined, ended = false): (typeof STATUSES)[StepStatus] {
  const status = progress?.status ?? 'pending';
  if (ended && status === 'pending') return { tone: 'neutral', word: 'Never started' };
  if (ended && status === 'waiting') return { tone: 'neutral', word: 'Stopped' };
  if (status === 'waiting' && progress?.wait?.trouble && !progress.wait.trouble.awaitsDns)
    return { tone: 'warning', word: 'Blocked', icon: <TriangleAlert aria-hidden /> };
  return STATUSES[status];
}

function timeTaken({ startedAt, finishedAt }: StepProgress): string {
  if (!startedAt || !finishedAt) return '';
  const seconds = (Date.parse(finishedAt) - Date.parse(startedAt)) / 1000;
  return ` · ${seconds < 120 ? `${seconds.toFixed(1)} s` : durationInWords(seconds)}`;
}
