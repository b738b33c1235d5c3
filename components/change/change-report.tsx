import type { ReactNode } from 'react';
import { PullRequestCard } from '@/components/review/published';
import { UrlMapDiff } from '@/components/review/url-map-diff';
import { Card } from '@/components/ui/card';
import type { PageQuery } from '@/components/ui/long-list';
import { RUNNING } from '@/lib/change/life';
import { countOf } from '@/lib/model/words';
import type { Risk } from '@/lib/plan/types';
import type { ChangeReport } from '@/lib/services/views/changes';
import { FollowUps } from './batch-parts';
import { ChangeDiagram } from './change-diagram';
import { ChangeSummaryCard } from './change-summary';
import { FieldChanges, type FieldExtras } from './field-changes';
import { GoogleChecks } from './google-checks';
import { SetAsideValues } from './set-aside-values';
import { SinceLast } from './since-last';
import { StepList } from './step-list';
import { TrafficImpact } from './traffic-impact';

interface ChangeReportProps {
  change: ChangeReport;
  /** Says which page of each long list is shown. */
  query: PageQuery;
  /** The column beside the report. */
  aside: ReactNode;
  remedy?: (risk: Risk) => ReactNode;
  checkAgain?: ReactNode;
  fieldExtras?: FieldExtras;
}

/** A change from its effect down to its calls. The review link and a share link show the same one. */
export function ChangeReportBody({
  change,
  query,
  aside,
  remedy,
  checkAgain,
  fieldExtras,
}: ChangeReportProps): ReactNode {
  const { plan, status, progress, impact, shared = [], checks = [], sinceLast } = change;
  const isRunning = RUNNING.includes(status);
  const hasRun = isRunning || progress.some(({ startedAt }) => startedAt);
  const stepsComeFirst = isRunning || status === 'failed';
  const steps = plan.steps.length > 0 && (
    <Card
      title={countOf(plan.steps.length, 'step')}
      description="The API calls, in order. Calls that don’t depend on each other run in parallel."
      flush
    >
      <StepList steps={plan.steps} progress={hasRun ? progress : undefined} ended={!isRunning} />
    </Card>
  );
  return (
    <div className="grid grid-cols-1 items-start gap-5 xl:grid-cols-[minmax(0,1fr)_19rem] print:grid-cols-1 print:[&_details::details-content]:[content-visibility:visible]">
      <div className="grid grid-cols-1 gap-5 print:block print:space-y-5">
        {stepsComeFirst && steps}
        <ChangeSummaryCard change={change} remedy={remedy} checkAgain={checkAgain} />
        {change.followUps && <FollowUps {...change.followUps} hasLinks={Boolean(fieldExtras)} />}
        {sinceLast && <SinceLast version={change.version} difference={sinceLast} query={query} />}
        {impact && <TrafficImpact impact={impact} shared={shared} query={query} />}
        {change.terraform?.urlMaps.map((map, index) => (
          <UrlMapDiff key={map.resource} {...map} place={{ query, name: `map${index + 1}` }} />
        ))}
        <ChangeDiagram plan={plan} before={change.before} surroundings={change.surroundings} />
        {plan.changes.length > 0 && (
          <Card title="Fields" flush>
            <FieldChanges changes={plan.changes} extras={fieldExtras} place={{ query, name: 'fields' }} />
          </Card>
        )}
        <SetAsideValues values={plan.setAside} />
        {!stepsComeFirst && steps}
        <GoogleChecks checks={checks} />
      </div>
      <div className="grid grid-cols-1 gap-5">
        <PullRequestCard change={change} />
        {aside}
      </div>
    </div>
  );
}
