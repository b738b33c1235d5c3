// What the set time of a change and that of a batch have in common.
import { z } from 'zod';
import { closureInWords } from '@/lib/change/windows';
import { findToken } from '@/lib/db/api-tokens';
import { findProjects } from '@/lib/db/projects';
import { findEnabledUser } from '@/lib/db/users';
import { DAY_MS } from '@/lib/model/time';
import { timeInWords } from '@/lib/model/time-zone';
import type { User } from '@/lib/records/accounts';
import type { Schedule } from '@/lib/records/windows';
import { may } from '../access';
import { readInput, text } from '../input';
import { Refusal } from '../refusal';
import type { ScheduleView } from '../views/windows';
import { freezeNow } from './freeze';
import { readTime, shownIn, timeZoneSchema } from './times';

const MOST_DAYS_AHEAD = 90;

export type Timed = { schedule: Schedule | null; applyAt: Date | null; missedBecause: string | null };

export const setTimeSchema = z.object({
  at: text('The time', 40).describe(
    'A day and a time in `timeZone`, such as 2026-01-31T22:00, or with an offset.',
  ),
  timeZone: timeZoneSchema.optional().describe('Such as Europe/Paris. Needed unless `at` has an offset.'),
});

export type SetTime = z.input<typeof setTimeSchema>;

/** All of a schedule but the consent. */
export function readSetTime(user: User, input: SetTime): Omit<Schedule, 'consent'> {
  const typed = readInput(setTimeSchema, input);
  const [at, timeZone] = [readTime('The time', typed.at, typed.timeZone), shownIn(typed.timeZone)];
  const now = new Date();
  if (at <= now)
    throw new Refusal(
      'invalid',
      `The time has passed: it is ${timeInWords(now, timeZone)} now. Choose a later one.`,
    );
  if (at.getTime() - now.getTime() > MOST_DAYS_AHEAD * DAY_MS)
    throw new Refusal('invalid', `The time can be at most ${MOST_DAYS_AHEAD} days from now.`);
  return { at: at.toISOString(), timeZone, userId: user.id, userName: user.name, tokenId: user.token?.id };
}

export const whenSet = ({ at, timeZone }: Schedule): string => timeInWords(new Date(at), timeZone);

/** Whether this very schedule is still to come. It may have been cancelled, moved or started since it was read. */
export const isSetTo = ({ applyAt, schedule }: Timed, wanted: Schedule): boolean =>
  applyAt !== null && JSON.stringify(schedule) === JSON.stringify(wanted);

/** What closes the first of these projects that is closed at that moment. */
export async function obstacleIn(projectIds: string[], at: Date): Promise<string | undefined> {
  for (const id of projectIds) {
    const closure = await freezeNow(id, at);
    if (closure) return closureInWords(closure);
  }
  return undefined;
}

export async function demandOpen(projectIds: string[], at: string): Promise<void> {
  const obstacle = await obstacleIn(projectIds, new Date(at));
  if (obstacle)
    throw new Refusal('conflict', `It could not start at that time. ${obstacle}`, undefined, 'frozen');
}

/** Why whoever set the time could not apply then, as far as that is known now. */
async function whyNotTheScheduler(
  { at, userId, userName, tokenId }: Schedule,
  projectIds: string[],
): Promise<string | undefined> {
  const [user, token] = [await findEnabledUser(userId), tokenId && (await findToken({ id: tokenId }))];
  if (tokenId && (!token || token.revokedAt || token.expiresAt <= new Date(at)))
    return `The API token with which ${userName} scheduled it will not work then. Schedule it again.`;
  const projects = (await findProjects()).filter(({ id }) => projectIds.includes(id));
  if (!user || projects.some((project) => !may(user, project, 'editor').allowed))
    return `${userName} scheduled it, but can no longer apply it. Schedule it again.`;
  return undefined;
}

/** `projectIds` are those of its projects that the reader can see. */
export async function scheduleView(
  { schedule, applyAt, missedBecause }: Timed,
  projectIds: string[],
): Promise<ScheduleView | undefined> {
  if (!schedule || !(applyAt || missedBecause)) return undefined;
  const { at, timeZone, userName } = schedule;
  const obstacle = applyAt
    ? ((await obstacleIn(projectIds, applyAt)) ?? (await whyNotTheScheduler(schedule, projectIds)))
    : undefined;
  return { at, timeZone, when: whenSet(schedule), setByName: userName, obstacle };
}
