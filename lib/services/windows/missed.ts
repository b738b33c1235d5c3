import { insertChangeEvent } from '@/lib/db/change-events';
import type { ChangeHead } from '@/lib/db/changes';
import { spendSchedule } from '@/lib/db/schedules';
import type { Schedule } from '@/lib/records/windows';
import { audit, PLUMBLINE } from '../audit';
import { announceChange } from '../changes/news';
import { whenSet } from './set-time';

/** Tells the author on the change, in their list of what waits for them, and in the project's channels. */
export async function recordMissed(change: ChangeHead, schedule: Schedule, reason: string): Promise<void> {
  const { id, title, author } = change;
  const when = whenSet(schedule);
  await spendSchedule('change', id, reason);
  await insertChangeEvent(change, { kind: 'missed', userName: PLUMBLINE.name, text: reason });
  await audit(PLUMBLINE, 'change.missed', `“${title}” was not applied on ${when}. ${reason}`, change);
  await announceChange(change, {
    type: 'apply.failed',
    message: reason,
    missed: { when, author: author.name },
  });
}
