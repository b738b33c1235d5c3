import type { ReactNode } from 'react';
import { PublishedOutcome } from '@/components/review/published';
import { Card } from '@/components/ui/card';
import type { ListPlace, PageQuery } from '@/components/ui/long-list';
import { Notice } from '@/components/ui/notice';
import type { StepStatus } from '@/lib/change/stored';
import type { FieldChange } from '@/lib/diff/diff';
import { countOf } from '@/lib/model/words';
import type { ChangeReport } from '@/lib/services/views/changes';
import { FieldChanges } from './field-changes';
import { NotKept } from './not-kept';
import { TroubleNotice } from './trouble-notice';
import { WaitStatus } from './wait-status';

interface OutcomeProps {
  change: ChangeReport;
  /** Says which page of each long list is shown. */
  query: PageQuery;
  /** Where to go from here. */
  action?: ReactNode;
  /** What follows the headline. */
  children?: ReactNode;
}

/** How the apply is going, or how it ended. */
export function ChangeOutcome({ change, query, action, children }: OutcomeProps): ReactNode {
  const { history, version, outcome, progress } = change;
  const emergency = history.find((moment) => moment.kind === 'emergency' && moment.version === version);
  const wasFrozen = history.some((moment) => moment.kind === 'passed-freeze' && moment.version === version);
  const passed = `${wasFrozen ? ', during a freeze' : ''}${wasFrozen && change.approvals >= change.approvalsNeeded ? '' : ', without waiting for approval'}`;
  return (
    <>
      <Headline change={change} query={query} action={action} />
      {children}
      {progress.map(
        ({ wait }, index) => wait?.trouble && <TroubleNotice key={index} trouble={wait.trouble} />,
      )}
      {emergency && (
        <Notice
          tone="danger"
          title={`${emergency.userName} ${change.status === 'applied' ? 'applied' : 'asked to apply'} this in an emergency${passed}`}
        >
          {emergency.text}
        </Notice>
      )}
      <Moved changes={outcome.moved ?? []} place={{ query, name: 'moved' }} />
      <NotKept changes={outcome.notKept ?? []} query={query} />
    </>
  );
}

export function Moved({ changes, place }: { changes: FieldChange[]; place: ListPlace }): ReactNode {
  if (changes.length === 0) return null;
  return (
    <Card title="What has changed since it was proposed" className="border-warning/40" flush>
      <FieldChanges changes={changes} place={place} sides={['When proposed', 'Found']} />
    </Card>
  );
}

function Headline({ change, query, action }: OutcomeProps): ReactNode {
  const { kind, status, outcome, progress, history } = change;
  if (kind === 'terraform') return <PublishedOutcome change={change} query={query} />;
  const count = (...wanted: StepStatus[]): number =>
    progress.filter((step) => wanted.includes(step.status)).length;
  const done = `${count('done')} of ${countOf(progress.length, 'step')}`;
  const isTroubled = progress.some(({ wait }) => wait?.trouble && !wait.trouble.awaitsDns);
  switch (status) {
    case 'queued':
      return (
        <Notice role="status" title="Queued">
          It starts automatically when its turn comes, even if you close this tab.
        </Notice>
      );
    case 'applying':
      return (
        <Notice
          role="status"
          tone={outcome.message || isTroubled ? 'warning' : 'info'}
          title={`${isTroubled ? 'Blocked' : 'Applying'}: ${done} done`}
        >
          {progress.map(({ wait }, index) => wait?.message && <WaitStatus key={index} wait={wait} />)}
          {outcome.message} It continues if you close this tab.
          <div aria-hidden className="bg-info/15 mt-2 h-1.5 overflow-hidden rounded-full">
            <div
              className="bg-info h-full transition-[width]"
              style={{ width: `${(100 * count('done')) / (progress.length || 1)}%` }}
            />
          </div>
        </Notice>
      );
    case 'applied': {
      const lost = outcome.notKept?.length ?? 0;
      const deed = kind === 'rollback' ? 'Rolled back' : 'Applied';
      const isPartial =
        ['rollback', 'undo'].includes(kind) &&
        change.plan.risks.some((risk) => risk.kind === 'cannot-restore');
      const flaw =
        (lost > 0 && `${countOf(lost, 'value')} ${lost === 1 ? 'was' : 'were'} not kept by Google`) ||
        (isPartial && 'not everything was restored');
      return (
        <Notice
          role="status"
          tone={flaw ? 'warning' : 'success'}
          title={flaw ? `${deed}, but ${flaw}` : `${deed} and read back`}
          action={action}
        >
          {progress.length > 0
            ? `${countOf(progress.length, 'step')} ran as planned.`
            : 'Nothing was written to Google Cloud.'}
        </Notice>
      );
    }
    case 'failed':
      return (
        <Notice
          role="status"
          tone="danger"
          title={`The apply stopped: ${count('done')} done, ${count('failed')} failed, ${count('pending', 'waiting')} never started`}
        >
          {outcome.message}
        </Notice>
      );
    case 'stale':
      return (
        <Notice role="status" tone="warning" title="This plan is out of date, so nothing was written">
          {outcome.moved?.length
            ? 'Something that it relies on has changed since it was proposed.'
            : outcome.message}
        </Notice>
      );
    case 'rejected':
      return history
        .filter((moment) => moment.kind === 'rejected' && !moment.voided)
        .map(({ userName, text }, index) => (
          <Notice key={index} tone="warning" title={`${userName} requested changes`}>
            {text && <p className="whitespace-pre-wrap">{text}</p>}
          </Notice>
        ));
    default:
      return (
        count('done') > 0 && (
          <Notice tone="neutral" title={`It stopped after ${done}`}>
            {outcome.message} {status === 'withdrawn' && 'Completed steps were not rolled back.'}
          </Notice>
        )
      );
  }
}
