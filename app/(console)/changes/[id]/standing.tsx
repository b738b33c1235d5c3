import type { ReactNode } from 'react';
import { AfterApply } from '@/components/change/after-apply';
import { ChangeOutcome, Moved } from '@/components/change/change-outcome';
import { ChangeStatusBadge } from '@/components/change/change-status';
import { NextPlanNotice } from '@/components/change/next-plan';
import { WaitStatus } from '@/components/change/wait-status';
import { ButtonLink } from '@/components/ui/button-link';
import { Link } from '@/components/ui/link';
import type { PageQuery } from '@/components/ui/long-list';
import { Notice } from '@/components/ui/notice';
import { ScheduleNotice } from '@/components/windows/schedule-notice';
import type { ChangeKind } from '@/lib/change/life';
import { subjectOf } from '@/lib/model/document';
import { SUBJECTS } from '@/lib/model/subjects';
import { describeLinks } from '@/lib/plan/problems';
import type { ChangeRef, ChangeView } from '@/lib/services/views/changes';
import type { ChangeAhead } from '@/lib/services/views/runs';
import { urls } from '@/lib/urls';
import { unscheduleAction } from '../../windows/actions';
import { UndoDialog } from './undo-dialog';

const RELATIONS: Partial<Record<ChangeKind, [active: string, passive: string]>> = {
  undo: ['Undoes', 'Undo change:'],
  rollback: ['Rolls back', 'Rollback change:'],
};
const REPLACEMENT = ['Follows', 'Followed by'];

/** Where a change stands now, above its report. */
export function Standing({ change, query }: { change: ChangeView; query: PageQuery }): ReactNode {
  const { id, kind, version, latestVersion, loadBalancerId, movedSince, follows, followedBy } = change;
  if (version < latestVersion)
    return (
      <Notice
        title={`This is version ${version}, as it was proposed`}
        action={<ButtonLink href={urls.change(id)}>Read version {latestVersion}</ButtonLink>}
      >
        {change.autoUndo && 'It asked for an automatic undo.'}
      </Notice>
    );
  const subject = subjectOf(change.plan.revision);
  const onward =
    loadBalancerId &&
    (kind === 'migrate' ? (
      <ButtonLink href={urls.migration(loadBalancerId)}>Back to the migration</ButtonLink>
    ) : (
      <ButtonLink href={urls.subject(subject, loadBalancerId)}>Open the {SUBJECTS[subject].noun}</ButtonLink>
    ));
  return (
    <>
      <ScheduleNotice
        of={change}
        isOutOfDate={movedSince.length > 0}
        cancel={unscheduleAction.bind(null, id)}
      />
      <ChangeOutcome
        change={change}
        query={query}
        action={onward && <span className="print:hidden">{onward}</span>}
      >
        {change.status === 'stale' && <NextPlanNotice change={change} />}
      </ChangeOutcome>
      <AfterApply
        change={change}
        undo={
          change.may.undo.allowed && (
            <UndoDialog
              id={id}
              loadBalancerId={loadBalancerId}
              revisionBefore={change.revisionBefore}
              label="Undo this change"
            />
          )
        }
      />
      {change.heldUpBy.map((holder) => (
        <HeldUp key={holder.id} holder={holder} isQueued={change.status === 'queued'} />
      ))}
      {movedSince.length > 0 && (
        <Notice role="status" tone="warning" title="This plan is out of date">
          The last scan found that something it relies on has changed. Applying it would be refused.
        </Notice>
      )}
      {change.status !== 'stale' && <NextPlanNotice change={change} />}
      <Moved changes={movedSince} place={{ query, name: 'since' }} />
      {follows && <Related relation={(RELATIONS[kind] ?? REPLACEMENT)[0]} change={follows} />}
      {followedBy.map((other) => (
        <Related key={other.id} relation={(RELATIONS[other.kind] ?? REPLACEMENT)[1]} change={other} />
      ))}
    </>
  );
}

function HeldUp({ holder, isQueued }: { holder: ChangeAhead; isQueued: boolean }): ReactNode {
  const { id, title, authorName, resources, wait } = holder;
  return (
    <Notice
      tone={wait ? 'warning' : 'info'}
      title={`This change ${isQueued ? 'is queued' : 'would be queued'} behind “${title}”`}
      action={<ButtonLink href={urls.change(id)}>Open that change</ButtonLink>}
    >
      <p>
        {resources.length > 0
          ? `Both need ${describeLinks(resources)}.`
          : 'Both give a load balancer the same name.'}
      </p>
      {wait && (
        <>
          <WaitStatus wait={wait} />
          <p>
            If this one is urgent, {authorName} or an administrator can withdraw that change. Its completed
            steps are not rolled back.
          </p>
        </>
      )}
    </Notice>
  );
}

function Related({ relation, change }: { relation: string; change: ChangeRef }): ReactNode {
  return (
    <Notice tone="neutral" action={<ChangeStatusBadge status={change.status} waitsFor={change.waitsFor} />}>
      {relation}{' '}
      <Link href={urls.change(change.id)} className="link">
        {change.title}
      </Link>
    </Notice>
  );
}
