import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button-link';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { countOf } from '@/components/ui/words';
import type { ChangeView } from '@/lib/services/views/changes';
import type { StepStatus } from '@/lib/services/views/runs';
import { urls } from '@/lib/urls';
import { FieldChanges } from './field-changes';
import { NotKept } from './not-kept';

/** How the apply is going, or how it ended. */
export function ChangeOutcome({ change }: { change: ChangeView }): ReactNode {
  const { moved = [], notKept = [] } = change.outcome;
  return (
    <>
      <Headline change={change} />
      {moved.length > 0 && (
        <Card title="What moved since the review" flush>
          <FieldChanges changes={moved} sides={['Reviewed', 'Found']} />
        </Card>
      )}
      <NotKept changes={notKept} />
    </>
  );
}

function Headline({ change }: { change: ChangeView }): ReactNode {
  const { status, outcome, progress, loadBalancerId } = change;
  const count = (wanted: StepStatus): number => progress.filter((step) => step.status === wanted).length;
  switch (status) {
    case 'queued':
    case 'applying':
      return (
        <Notice
          role="status"
          title={`Applying: ${count('done')} of ${countOf(progress.length, 'step')} done`}
        >
          It carries on if you close this tab.
          <div aria-hidden className="bg-info/15 mt-2 h-1.5 overflow-hidden rounded-full">
            <div
              className="bg-info h-full transition-[width]"
              style={{ width: `${(100 * count('done')) / progress.length}%` }}
            />
          </div>
        </Notice>
      );
    case 'applied': {
      const lost = outcome.notKept?.length ?? 0;
      return (
        <Notice
          role="status"
          tone={lost > 0 ? 'warning' : 'success'}
          title={
            lost > 0
              ? `Applied, but ${countOf(lost, 'value')} did not stay as asked`
              : 'Applied and read back'
          }
          action={
            loadBalancerId && (
              <ButtonLink href={urls.loadBalancer(loadBalancerId)}>Open the load balancer</ButtonLink>
            )
          }
        >
          {countOf(progress.length, 'step')} ran as planned.
        </Notice>
      );
    }
    case 'failed':
      return (
        <Notice
          role="status"
          tone="danger"
          title={`The apply stopped: ${count('done')} done, ${count('failed')} failed, ${count('pending')} never started`}
        >
          {outcome.message}
        </Notice>
      );
    case 'stale':
      return (
        <Notice role="status" tone="warning" title="This plan is out of date, so nothing was written">
          {outcome.message}
        </Notice>
      );
    default:
      return outcome.message && <Notice tone="neutral">{outcome.message}</Notice>;
  }
}
