import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/mono';
import { Notice } from '@/components/ui/notice';
import { ProblemList } from '@/components/ui/problem-list';
import { countOf } from '@/components/ui/words';
import type { Risk } from '@/lib/plan/types';
import type { ChangeView } from '@/lib/services/views/changes';

const GRAVE: Risk['kind'][] = ['traffic-stops', 'address-changes', 'protection-removed'];

/** The effect in plain words, and all that a reviewer should weigh before the details. */
export function ChangeSummaryCard({ change }: { change: ChangeView }): ReactNode {
  const { plan, description, overrides, warnings, alreadyLive } = change;
  return (
    <Card title="What this does">
      <div className="grid gap-3">
        {description && (
          <blockquote className="border-line-strong text-muted border-l-2 pl-3 whitespace-pre-wrap wrap-anywhere">
            {description}
          </blockquote>
        )}
        <Sentences sentences={plan.summary} />
        <Risks tone="danger" title="Risks" risks={plan.risks.filter(({ kind }) => GRAVE.includes(kind))} />
        <Risks
          tone="warning"
          title="Worth knowing"
          risks={plan.risks.filter(({ kind }) => !GRAVE.includes(kind))}
        />
        {overrides.map(({ rule, reason, problems }) => (
          <Notice
            key={rule}
            tone="danger"
            title={
              <>
                An administrator overrode the rule <Mono>{rule}</Mono>: “{reason}”
              </>
            }
          >
            <ProblemList problems={problems} />
          </Notice>
        ))}
        {warnings.length > 0 && (
          <Notice tone="warning" title={countOf(warnings.length, 'warning')}>
            <ProblemList problems={warnings} />
          </Notice>
        )}
        {alreadyLive.length > 0 && (
          <Notice tone="neutral" title="Already live, and not touched by this change">
            <ProblemList problems={alreadyLive} />
          </Notice>
        )}
      </div>
    </Card>
  );
}

function Sentences({ sentences }: { sentences: string[] }): ReactNode {
  return (
    <ul className="marker:text-faint grid list-disc gap-1 pl-4 wrap-anywhere">
      {sentences.map((sentence, index) => (
        <li key={index}>{sentence}</li>
      ))}
    </ul>
  );
}

function Risks({
  tone,
  title,
  risks,
}: {
  tone: 'danger' | 'warning';
  title: string;
  risks: Risk[];
}): ReactNode {
  if (risks.length === 0) return null;
  return (
    <Notice tone={tone} title={title}>
      <Sentences sentences={risks.map(({ message }) => message)} />
    </Notice>
  );
}
