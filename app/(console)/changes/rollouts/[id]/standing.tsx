import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button-link';
import { Notice } from '@/components/ui/notice';
import { TimeLeft } from '@/components/ui/time-left';
import type { PauseCause } from '@/lib/canary/rollout';
import { lastSegment } from '@/lib/model/link';
import type { RolloutView } from '@/lib/services/views/rollouts';
import { urls } from '@/lib/urls';

const PAUSES: Record<PauseCause, [title: string, advice: string]> = {
  person: ['Paused', 'No further stage starts. Plumbline still aborts it if the live stage gets worse.'],
  edited: ['Paused: it was changed outside this rollout', 'Check the edit, and then resume or abort.'],
  stopped: ['Paused: a stage could not be applied', 'Fix the cause and resume, or abort.'],
  'no-way-back': [
    'Paused: the new service failed its checks, and the old one is down',
    'Plumbline rolls back when the old service is up again.',
  ],
  restored: ['Paused: Plumbline was restored from a backup', 'Nothing runs until you resume or abort.'],
};

const changeLink = (id: string | undefined): ReactNode =>
  id && <ButtonLink href={urls.change(id)}>Open the change</ButtonLink>;

/** What is happening, and what it waits for. */
export function Standing({ rollout }: { rollout: RolloutView }): ReactNode {
  const { status, route, stage, stages, reason, trouble, pausedFor, backChangeIds } = rollout;
  switch (status) {
    case 'running':
      return <Running rollout={rollout} />;
    case 'paused': {
      const [title, advice] = PAUSES[pausedFor ?? 'person'];
      return (
        <Notice
          role="status"
          tone={pausedFor === 'no-way-back' ? 'danger' : 'warning'}
          title={title}
          action={pausedFor === 'stopped' && changeLink(stages.at(stage)?.changeId)}
        >
          {reason} {advice}
        </Notice>
      );
    }
    case 'aborting':
      return (
        <Notice
          role="status"
          tone={trouble ? 'danger' : 'warning'}
          title={
            rollout.isStuck
              ? 'The rollback failed. Traffic has not fully moved back'
              : 'Rolling back. This has not finished yet'
          }
          action={changeLink(backChangeIds.at(-1))}
        >
          {trouble && <p className="font-medium">{trouble}</p>}
          {reason && <p>Why it was aborted: {reason}</p>}
        </Notice>
      );
    case 'aborted':
      return (
        <Notice
          role="status"
          tone="warning"
          title={
            route
              ? `Aborted, and rolled back to ${lastSegment(route.from)}`
              : 'Aborted, and rolled back to where it began'
          }
        >
          {reason}
        </Notice>
      );
    case 'finished':
      return (
        <Notice
          role="status"
          tone="success"
          title={route ? `Rolled out to ${lastSegment(route.to)}` : 'Moved to global external'}
        >
          {route && `${lastSegment(route.from)} has not been deleted.`}
        </Notice>
      );
    case 'withdrawn':
      return (
        <Notice tone="neutral" title="Withdrawn">
          {reason} {stages[0].changeId && 'Traffic was left where it was, and is no longer checked.'}
        </Notice>
      );
    default:
      return null;
  }
}

function Running({ rollout }: { rollout: RolloutView }): ReactNode {
  const { stage, stages, isMoving, look, dueAt, secondsLeft } = rollout;
  const coming = stages.at(stage);
  if (coming && (isMoving || stage === 0))
    return (
      <Notice
        role="status"
        title={`${coming.message ? 'Waiting to apply' : 'Applying'} stage ${stage + 1} of ${stages.length}`}
        action={changeLink(coming.changeId)}
      >
        {coming.message ?? (isMoving ? `${coming.title}.` : look?.detail)}
      </Notice>
    );
  const [live, then] = [`Stage ${stage} of ${stages.length}`, coming ? 'continues' : 'finishes'];
  if (!dueAt)
    return (
      <Notice role="status" title={`${live} is waiting to be continued manually`}>
        Press {coming ? 'Next' : 'Finish'} when you are satisfied. Plumbline aborts it if it gets worse
        meanwhile.
      </Notice>
    );
  if (secondsLeft)
    return (
      <Notice
        title={
          <>
            {live}: <TimeLeft until={dueAt} seconds={secondsLeft} />
          </>
        }
      >
        It then {then} automatically, if its checks pass. That time includes Cloud Monitoring’s delay.
      </Notice>
    );
  return (
    <Notice
      role="status"
      tone={look?.verdict === 'fine' ? 'info' : 'warning'}
      title={`${live}: its time is up`}
    >
      {look?.verdict === 'fine'
        ? `It ${then} at the next check, within a minute.`
        : `It waits until its checks pass. ${look?.detail ?? ''}`}
    </Notice>
  );
}
