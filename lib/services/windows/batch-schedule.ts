import { STATUS_AS_REASON } from '@/lib/change/gates';
import { IN_REVIEW } from '@/lib/change/life';
import { writeSchedule } from '@/lib/db/schedules';
import type { User } from '@/lib/records/accounts';
import { demand, idsOf, mayReach } from '../access';
import { actOnBatch, demandAcknowledged, lacksInBatch, mayInBatch, reachBatch } from '../batches/decide';
import { endSetTime, inBatch, traceBatch, type CountedBatch } from '../batches/life';
import { Refusal } from '../refusal';
import type { Permission } from '../views/common';
import type { Timing } from '../views/windows';
import { closureView, freezeNow } from './freeze';
import { demandOpen, isSetTo, readSetTime, scheduleView, whenSet, type SetTime } from './set-time';

/** As for a change. Every one of its projects must be open at that time. */
export const scheduleBatch = (
  user: User,
  id: string,
  { acknowledge, ...time }: SetTime & { acknowledge?: string[] },
): Promise<void> =>
  actOnBatch(user, id, 'apply', async (batch) => {
    const given = readSetTime(user, time);
    await demandOpen(idsOf(batch.projects), given.at);
    const accepted = batch.approvals === 0 ? await demandAcknowledged(batch, acknowledge) : [];
    const schedule = { ...given, consent: { version: 1, acknowledge: accepted } };
    if (isSetTo(batch, schedule)) return;
    await writeSchedule('batch', id, schedule);
    await traceBatch(
      user,
      batch,
      'schedule',
      `Scheduled the batch “${batch.title}” for ${whenSet(schedule)}.`,
    );
  });

function mayUnschedule(user: User, batch: CountedBatch): Permission {
  const reason = lacksInBatch(user, batch, 'editor');
  return reason ? { allowed: false, reason } : { allowed: true };
}

export async function unscheduleBatch(user: User, id: string): Promise<void> {
  demand(mayUnschedule(user, await reachBatch(user, id)));
  await inBatch(id, async (batch) => {
    if (batch.applyAt) return endSetTime(user, batch);
    if (!IN_REVIEW.includes(batch.status))
      throw new Refusal('conflict', `It is too late to cancel. ${STATUS_AS_REASON[batch.status]}`);
  });
}

export async function timingOfBatch(user: User, batch: CountedBatch): Promise<Timing> {
  const seen = idsOf(batch.projects.filter((project) => mayReach(user, project)));
  let closure;
  if (batch.status === 'approved') for (const id of seen) closure ??= await freezeNow(id);
  return {
    schedule: await scheduleView(batch, seen),
    closure: closure && closureView(closure),
    maySchedule: mayInBatch(user, batch, 'apply'),
    mayUnschedule: batch.applyAt
      ? mayUnschedule(user, batch)
      : { allowed: false, reason: 'It is not scheduled.' },
  };
}
