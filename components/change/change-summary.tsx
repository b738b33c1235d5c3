import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/mono';
import { Notice } from '@/components/ui/notice';
import { ProblemList } from '@/components/ui/problem-list';
import { unexpected } from '@/lib/change/covered';
import { riskMarksOf } from '@/lib/change/risk-marks';
import { isError } from '@/lib/model/problem';
import { countOf } from '@/lib/model/words';
import type { Risk } from '@/lib/plan/types';
import type { ChangeReport } from '@/lib/services/views/changes';
import { LiveFindings } from './live-findings';
import { RiskBadges } from './risk-badges';
import { InferredNotice, RiskNotices, Sentences, UncheckedNotice, UnreadNotice } from './risk-notices';

interface ChangeSummaryProps {
  change: ChangeReport;
  remedy?: (risk: Risk) => ReactNode;
  checkAgain?: ReactNode;
}

/** The effect in plain words, and all that a reviewer should weigh before the details. */
export function ChangeSummaryCard({ change, remedy, checkAgain }: ChangeSummaryProps): ReactNode {
  const { plan, description, authorName, overrides, alreadyLive } = change;
  const warnings = [...plan.problems, ...change.warnings].filter((problem) => !isError(problem));
  // Only a Terraform plan gets here with an error.
  const errors = plan.problems.filter(isError);
  const addresses = new Map(change.terraform?.addresses.map(({ resource, address }) => [resource, address]));
  const inCode = ({ resource }: Risk): ReactNode =>
    addresses.has(resource) && (
      <span className="block text-xs">
        In <Mono>{addresses.get(resource)}</Mono>
      </span>
    );
  return (
    <Card title="What this does" actions={<Verdict change={change} />}>
      <div className="grid gap-3">
        <div className="text-[15px] leading-relaxed">
          <Sentences sentences={plan.summary} />
        </div>
        {description && (
          <figure className="border-line-strong border-l-2 pl-3">
            <blockquote className="whitespace-pre-wrap wrap-anywhere">{description}</blockquote>
            <figcaption className="text-muted text-xs">{authorName}</figcaption>
          </figure>
        )}
        {errors.length > 0 && (
          <Notice tone="danger" title={`${countOf(errors.length, 'error')} that Google would refuse`}>
            <ProblemList problems={errors} />
          </Notice>
        )}
        <RiskNotices risks={plan.risks} remedy={change.terraform ? inCode : remedy} />
        <UncheckedNotice unchecked={plan.unchecked} />
        <InferredNotice inferred={change.terraform?.inferred} />
        <UnreadNotice unread={change.unread} />
        {overrides.map(({ rule, reason, problems }, index) => (
          <Notice
            key={index}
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
        <LiveFindings live={change.live} action={checkAgain} />
      </div>
    </Card>
  );
}

function Verdict({ change }: { change: ChangeReport }): ReactNode {
  const marks = riskMarksOf(change);
  const count = unexpected(change.plan.risks).length + (change.live?.risks.length ?? 0);
  if (marks.includes('traffic-stops')) return <Badge tone="danger">Interrupts traffic</Badge>;
  if (count > 0) return <Badge tone="warning">{countOf(count, 'risk')}</Badge>;
  return change.plan.risks.length > 0 ? <Badge>Ends a block</Badge> : <RiskBadges marks={marks} />;
}
