import { findBatch } from '@/lib/db/batches';
import { findChange, loadChangeHead, type ChangeHead } from '@/lib/db/changes';
import { inProject } from '@/lib/db/client';
import { spendSchedule } from '@/lib/db/schedules';
import { findEnabledUser } from '@/lib/db/users';
import { MINUTE_MS } from '@/lib/model/time';
import type { User } from '@/lib/records/accounts';
import type { Schedule } from '@/lib/records/windows';
import { idsOf } from '../access';
import { findHolders } from '../apply/lease';
import { PLUMBLINE } from '../audit';
import { applyBatch } from '../batches/decide';
import { inBatch, loadBalancersOf, traceBatch } from '../batches/life';
import { applyChange } from '../changes/start';
import { announce } from '../notifications/announce';
import { asRefusal, Refusal } from '../refusal';
import { userForTokenId } from '../tokens';
import { LATEST_START_MINUTES } from '../views/windows';
import { recordMissed } from './missed';
import { isSetTo, obstacleIn, whenSet, type Timed } from './set-time';

const TOO_LATE = `It could not start within ${LATEST_START_MINUTES} minutes of its time`;

/** The job, for a change or a batch. Running it twice, or on two consoles at once, starts one apply. */
export async function applyOnTime(id: string): Promise<void> {
  const change = await findChange(id);
  const timed = change ?? (await findBatch(id));
  if (!timed?.schedule || !timed.applyAt || timed.applyAt > new Date()) return;
  await (change ? startChange(change, timed.schedule) : startBatch(id, timed.schedule));
}

const isTooLate = ({ at }: Schedule): boolean =>
  Date.now() - Date.parse(at) > LATEST_START_MINUTES * MINUTE_MS;

function demandStill(timed: Timed, schedule: Schedule): void {
  if (!isSetTo(timed, schedule)) throw new Refusal('conflict', 'Its scheduled time has been changed.');
}

async function startChange(change: ChangeHead, schedule: Schedule): Promise<void> {
  const { id, projectId } = change;
  // Queued behind another change, it could start at any hour. So it waits here, where it can be too late.
  const [holder] = await findHolders(change);
  if (holder && !isTooLate(schedule)) return;
  const reason = holder
    ? `${TOO_LATE}: “${holder.change.title}” is running, and needs the same resources.`
    : await asScheduler(schedule, (user) =>
        applyChange(user, id, schedule.consent, async (current) => {
          demandStill(current, schedule);
          await spendSchedule('change', id);
          return `Plumbline started it at the scheduled time, ${whenSet(schedule)}.`;
        }),
      );
  if (!reason) return;
  await inProject(projectId, async () => {
    const current = await loadChangeHead(id);
    if (isSetTo(current, schedule)) await recordMissed(current, schedule, reason);
  });
}

async function startBatch(id: string, schedule: Schedule): Promise<void> {
  const found = await asScheduler(schedule, (user) =>
    applyBatch(user, id, schedule.consent.acknowledge, async (batch) => {
      demandStill(batch, schedule);
      // Its parts would wait, and then run at an hour that nobody chose.
      const obstacle = await obstacleIn(idsOf(batch.projects), new Date());
      if (obstacle) throw new Refusal('conflict', obstacle);
      await spendSchedule('batch', id);
      await traceBatch(PLUMBLINE, batch, 'on-time', `The batch “${batch.title}” reached its scheduled time.`);
    }),
  );
  if (!found) return;
  await inBatch(id, async (batch) => {
    if (!isSetTo(batch, schedule)) return;
    const { title, author, parts } = batch;
    // A reader may have a role in only one of its projects.
    const isPrivate = batch.projects.length > 1 && !isTooLate(schedule);
    const message = isPrivate
      ? `One of its projects was frozen or outside its window, or ${schedule.userName} could not have applied it there.`
      : found;
    const when = whenSet(schedule);
    await spendSchedule('batch', id, message);
    await traceBatch(
      PLUMBLINE,
      batch,
      'missed',
      `The batch “${title}” was not started on ${when}. ${message}`,
    );
    await announce(parts[0].projectId, `${id} ${crypto.randomUUID()}`, {
      type: 'apply.failed',
      change: { id, title, isBatch: true },
      loadBalancerName: loadBalancersOf(parts),
      message,
      missed: { when, author: author.name },
    });
  });
}

/** Presses Apply in the scheduler's name, with the rights that they have now. Gives the reason where the time is missed. */
async function asScheduler(
  schedule: Schedule,
  apply: (user: User) => Promise<void>,
): Promise<string | undefined> {
  const { userId, userName, tokenId } = schedule;
  if (isTooLate(schedule)) return `${TOO_LATE}: Plumbline was stopped or too busy.`;
  const user = await (tokenId ? userForTokenId(tokenId) : findEnabledUser(userId));
  if (!user)
    return tokenId
      ? `The API token with which ${userName} scheduled it no longer works.`
      : `${userName} scheduled it, but that account has been disabled.`;
  return apply(user).then(
    () => undefined,
    (error: unknown) => reasonOf(asRefusal(error), userName),
  );
}

function reasonOf({ kind, code, message }: Refusal, userName: string): string | undefined {
  // It is tried again until it is too late.
  if (kind === 'unavailable') return undefined;
  if (kind === 'not-found') return `${userName} scheduled it, but no longer has a role in the project.`;
  // The risk's own words may tell of a project that other readers cannot see.
  if (code === 'unacknowledged')
    return `It has a risk now that ${userName} did not accept when scheduling it.`;
  return kind === 'forbidden'
    ? `${userName} scheduled it, but could not have applied it at that time. ${message}`
    : message;
}
