import { Check, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { ChangeStatusBadge } from '@/components/change/change-status';
import { FieldChanges } from '@/components/change/field-changes';
import { RiskNotices, Sentences, UncheckedNotice } from '@/components/change/risk-notices';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { StepNumber } from '@/components/ui/step-number';
import { sharingInWords } from '@/lib/change/covered';
import { isActive } from '@/lib/canary/rollout';
import type { Preview } from '@/lib/change/covered';
import { countOf } from '@/lib/model/words';
import type { RolloutView } from '@/lib/services/views/rollouts';
import { urls } from '@/lib/urls';

export function Stages({ rollout }: { rollout: RolloutView }): ReactNode {
  const { stages, stage, status, finishedAt } = rollout;
  return (
    <Card
      title="Stages"
      description="Each stage is a change, and is planned again before it runs. If it would do more than is shown here, it waits for a new review."
      flush
    >
      <ol aria-label="Stages" className="divide-y">
        {stages.map(({ index, title, minutes, preview, changeId, status: own, waitsFor }) => {
          const isLive = isActive(status) && index === stage - 1;
          const isPassed = index < stage - 1 || status === 'finished';
          const ends = index === stages.length - 1 ? 'Finishes' : 'Continues';
          return (
            <Step
              key={index}
              isLive={isLive}
              mark={
                <StepNumber tone={index < stage ? 'accent' : 'neutral'}>
                  {isPassed ? <Check className="size-3.5" /> : index + 1}
                </StepNumber>
              }
              title={title}
              note={
                minutes
                  ? `${ends} after ${countOf(minutes, 'minute')}, if its checks pass`
                  : `${ends} manually`
              }
              badge={
                isLive && status !== 'aborting' ? (
                  <Badge tone="info">Current</Badge>
                ) : own === 'waiting' || own === 'skipped' ? (
                  (own === 'skipped' || finishedAt) && (
                    <Badge>{own === 'skipped' ? 'Skipped' : 'Not applied'}</Badge>
                  )
                ) : (
                  <ChangeStatusBadge status={own} waitsFor={waitsFor} />
                )
              }
              preview={preview}
              changeId={changeId}
            />
          );
        })}
      </ol>
    </Card>
  );
}

export function WayBack({ rollout: { wayBack, backChangeIds } }: { rollout: RolloutView }): ReactNode {
  return (
    <Card
      title="Rollback plan"
      description="What Abort does from the last stage. The result is the same from any stage. It needs no further approval, and also runs during a freeze."
      actions={backChangeIds.map((id, index) => (
        <Link key={id} href={urls.change(id)} className="link min-h-6">
          {backChangeIds.length === 1 ? 'Open its change' : `Change ${index + 1}`}
        </Link>
      ))}
      flush
    >
      <ol aria-label="Rollback plan" className="divide-y">
        {wayBack.map(({ title, preview }, index) => (
          <Step key={index} title={title} preview={preview} />
        ))}
      </ol>
    </Card>
  );
}

interface StepProps {
  title: string;
  preview: Preview;
  mark?: ReactNode;
  note?: string;
  badge?: ReactNode;
  changeId?: string;
  isLive?: boolean;
}

function Step({ title, preview, mark, note, badge, changeId, isLive }: StepProps): ReactNode {
  const neighbours = preview.shared.map(sharingInWords);
  return (
    <li aria-current={isLive ? 'step' : undefined}>
      <details className="group/step">
        <summary className="flex items-start gap-3 px-4 py-2.5 -outline-offset-2">
          {mark}
          <span className="flex min-w-0 flex-1 flex-wrap items-start gap-x-3 gap-y-1">
            <span className="min-w-0 flex-1 basis-48 wrap-anywhere">
              {title}
              {note && <span className="text-muted block text-xs">{note}</span>}
            </span>
            <span className="flex flex-wrap gap-1 empty:hidden">
              {preview.risks.length > 0 && (
                <Badge tone="warning">{countOf(preview.risks.length, 'risk')}</Badge>
              )}
              {preview.unchecked.length > 0 && <Badge>Not fully checked</Badge>}
              {badge}
            </span>
          </span>
          <ChevronRight aria-hidden className="text-faint mt-1 size-3.5 shrink-0 group-open/step:rotate-90" />
        </summary>
        <div className="grid grid-cols-1 gap-2 px-4 pb-1">
          <Sentences sentences={[...preview.summary, ...neighbours]} />
          <RiskNotices risks={preview.risks} />
          <UncheckedNotice unchecked={preview.unchecked} />
          {changeId && (
            <Link href={urls.change(changeId)} className="link min-h-6 justify-self-start">
              Open this stage’s change
            </Link>
          )}
        </div>
        <FieldChanges changes={preview.changes} />
      </details>
    </li>
  );
}
