import { STATUS_AS_REASON } from '@/lib/change/gates';
import { IN_REVIEW, type ChangeStatus, type LifeEvent } from '@/lib/change/life';
import { closureInWords } from '@/lib/change/windows';
import { insertChangeEvent } from '@/lib/db/change-events';
import type { ChangeHead } from '@/lib/db/changes';
import { writeSchedule } from '@/lib/db/schedules';
import type { Schedule } from '@/lib/records/windows';
import { audit, type Actor } from '../audit';
import { Refusal } from '../refusal';
import { freezeNow } from './freeze';
import { recordMissed } from './missed';
import { whenSet } from './set-time';

/** These leave what the scheduler consented to as it was. Any other event ends a set time. */
const KEEP_A_SET_TIME: LifeEvent[] = ['approve', 'lapse', 'hold', 'ticket', 'comment', 'share', 'reopen'];

/** `transition` calls it for every event that queues a change, so nothing can bypass it. What `passes` is recorded. */
export async function meetFreeze(actor: Actor, change: ChangeHead, passes: boolean): Promise<void> {
  const closure = await freezeNow(change.projectId);
  if (!closure) return;
  if (!passes) throw new Refusal('conflict', closureInWords(closure), undefined, 'frozen');
  await insertChangeEvent(change, { kind: 'passed-freeze', userName: actor.name, text: closure.reason });
  await audit(actor, 'change.pass-freeze', `“${change.title}” overrode a freeze. ${closure.reason}`, change);
}

/** What an event does to a change's set time. `change` is as it was before the event. */
export async function followSchedule(
  actor: Actor,
  change: ChangeHead,
  event: LifeEvent,
  next: ChangeStatus,
  message?: string,
): Promise<void> {
  const { schedule } = change;
  if (!schedule) return;
  const hasFired = !change.applyAt && !change.missedBecause;
  if (hasFired) {
    if (next === 'queued' || next === 'applying') return;
    // It was queued at its scheduled time, so nobody is watching to see that it did not run.
    if (next === 'stale') return recordMissed(change, schedule, message ?? STATUS_AS_REASON.stale);
    if (IN_REVIEW.includes(next))
      return recordMissed(change, schedule, 'It went back to review before it started.');
  } else if (KEEP_A_SET_TIME.includes(event)) return;
  if (change.applyAt) await recordCancelled(actor, change, schedule, endingOf(next));
  else await writeSchedule('change', change.id, undefined);
}

function endingOf(next: ChangeStatus): string {
  if (next === 'queued') return 'It was started before its time.';
  return next === 'proposed' ? 'It has a new version.' : STATUS_AS_REASON[next];
}

export async function recordCancelled(
  actor: Actor,
  change: ChangeHead,
  schedule: Schedule,
  why = '',
): Promise<void> {
  await writeSchedule('change', change.id, undefined);
  await insertChangeEvent(change, { kind: 'unscheduled', userName: actor.name, text: why });
  const summary = `“${change.title}” is no longer scheduled for ${whenSet(schedule)}. ${why}`;
  await audit(actor, 'change.unschedule', summary.trim(), change);
}
