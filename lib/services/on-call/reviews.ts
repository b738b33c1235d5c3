import { z } from 'zod';
import { exclusively } from '@/lib/db/client';
import { findEmergencies, storeEmergencyReview, type EmergencyRow } from '@/lib/db/emergencies';
import type { ProjectRow } from '@/lib/db/projects';
import { groupBy } from '@/lib/model/group-by';
import { DAY_MS } from '@/lib/model/time';
import type { User } from '@/lib/records/accounts';
import { EMERGENCY_VERDICTS } from '@/lib/records/on-call';
import { demand, filterableProjects, idsOf, listedProjects, may, withProjects } from '../access';
import { audit } from '../audit';
import { isStorable, readInput, text } from '../input';
import { Refusal } from '../refusal';
import type { Permission } from '../views/common';
import type { EmergencyView } from '../views/on-call';

const DAYS_LISTED = 30;

type Placed = [EmergencyRow, ProjectRow][];

/** Each project's approvers review it for that project. */
const reviewableBy = (user: User, rows: Placed): Placed =>
  rows.filter(
    ([row, project]) => !row.reviewedAt && row.userId !== user.id && may(user, project, 'approver').allowed,
  );

function mayReview(user: User, rows: Placed): Permission {
  const open = rows.find(([row]) => !row.reviewedAt);
  if (!open) return { allowed: false, reason: 'It has been reviewed.' };
  if (reviewableBy(user, rows).length > 0) return { allowed: true };
  return open[0].userId === user.id
    ? { allowed: false, reason: 'Somebody else must review what you did.' }
    : may(user, open[1], 'approver');
}

function viewsOf(user: User, rows: EmergencyRow[], projects: ProjectRow[]): EmergencyView[] {
  return [...groupBy(withProjects(rows, projects), ([{ id }]) => id).values()].map((own) => {
    const [[{ id, subjectId, page, title, reason, userName, createdAt }]] = own;
    const reviewed = groupBy(
      own.filter(([row]) => row.reviewedAt),
      ([row]) => row.reviewedAt!.toISOString(),
    );
    return {
      id,
      subjectId,
      page,
      title,
      reason,
      userName,
      at: createdAt.toISOString(),
      awaitedIn: own.filter(([row]) => !row.reviewedAt).map(([, project]) => project.name),
      reviews: [...reviewed].map(([at, alike]) => ({
        verdict: alike[0][0].verdict!,
        comment: alike[0][0].comment,
        userName: alike[0][0].reviewedByName!,
        at,
        projects: alike.map(([, project]) => project.name),
      })),
      mayReview: mayReview(user, own),
    };
  });
}

/** Newest first: all that await a review and, unless `open`, the rest of the last 30 days. */
export async function listEmergencies(
  user: User,
  query: { projectId?: string; open?: boolean } = {},
): Promise<EmergencyView[]> {
  const projects = (await listedProjects(user, query)).filter(({ removedAt }) => !removedAt);
  const orSince = query.open ? undefined : new Date(Date.now() - DAYS_LISTED * DAY_MS);
  return viewsOf(user, await findEmergencies({ projectIds: idsOf(projects), open: true, orSince }), projects);
}

/** Of some changes, batches or rollouts. */
export async function emergenciesOf(user: User, subjectIds: string[]): Promise<EmergencyView[]> {
  const rows = await findEmergencies({ subjectIds });
  return rows.length > 0 ? viewsOf(user, rows, await filterableProjects(user)) : [];
}

/** Cheap enough for every page: there is usually none. */
export async function countReviewsDue(user: User): Promise<number> {
  const rows = await findEmergencies({ open: true });
  if (rows.length === 0) return 0;
  return new Set(reviewableBy(user, withProjects(rows, await listedProjects(user))).map(([{ id }]) => id))
    .size;
}

const reviewSchema = z
  .object({
    verdict: z.enum(EMERGENCY_VERDICTS, 'The verdict must be “justified” or “questioned”.'),
    comment: text('A comment', 5_000).default(''),
  })
  .refine(
    ({ verdict, comment }) => verdict === 'justified' || comment,
    'Say in the comment what should have been different.',
  );

/** It covers each of the emergency's projects in which the user may approve. It undoes nothing. */
export async function reviewEmergency(
  user: User,
  id: string,
  given: { verdict: string; comment?: string },
): Promise<EmergencyView> {
  const projects = await filterableProjects(user);
  const read = async (): Promise<EmergencyRow[]> =>
    isStorable(id) ? findEmergencies({ id, projectIds: idsOf(projects) }) : [];
  return exclusively('emergencies', async () => {
    const rows = withProjects(await read(), projects);
    if (rows.length === 0) throw new Refusal('not-found', 'There is no such emergency.');
    demand(mayReview(user, rows));
    const { verdict, comment } = readInput(reviewSchema, given);
    const own = reviewableBy(user, rows).map(([row]) => row);
    const review = { verdict, comment, reviewedById: user.id, reviewedByName: user.name };
    await storeEmergencyReview(
      id,
      own.map(({ projectId }) => projectId),
      review,
    );
    for (const { projectId, title, userName } of own)
      await audit(
        user,
        'emergency.review',
        `Reviewed “${title}”, an emergency by ${userName}: ${verdict}. ${comment}`.trim(),
        { id, projectId },
      );
    return viewsOf(user, await read(), projects)[0];
  });
}
