import type { NotificationEvent } from '@/lib/records/notifications';
import { bulkInsert } from './bulk';
import { db } from './client';
import { gathered } from './gather';
import type { Announcement } from './generated/client';
import { newId } from './ids';
import type { Typed } from './row';

export type AnnouncementRow = Typed<Announcement, { event: NotificationEvent }>;

/** Does nothing where the project already has one with that key. */
export function insertAnnouncement(projectId: string, key: string, event: NotificationEvent): Promise<void> {
  return insertIfNew({ id: newId(), projectId, key, event, at: new Date() });
}

const insertIfNew = gathered(
  bulkInsert(
    'Announcement',
    { id: 'text', projectId: 'text', key: 'text', event: 'json', at: 'timestamp' },
    { skipDuplicates: true },
  ),
);

export async function findProjectsWithAnnouncements(): Promise<string[]> {
  const rows = await db().announcement.groupBy({ by: ['projectId'], where: { waiting: true } });
  return rows.map(({ projectId }) => projectId);
}

/** Takes the oldest pending announcements and marks them as sent. */
export async function takeAnnouncements(projectId: string, limit: number): Promise<AnnouncementRow[]> {
  const rows = await db().announcement.findMany({
    where: { projectId, waiting: true },
    orderBy: { id: 'asc' },
    take: limit,
  });
  await db().announcement.updateMany({
    where: { id: { in: rows.map(({ id }) => id) } },
    data: { waiting: false },
  });
  return rows as AnnouncementRow[];
}

/** Warnings about certificates stay, since their keys are what stops them being sent again. */
export async function deleteAnnouncementsBefore(time: Date): Promise<void> {
  await db().announcement.deleteMany({
    where: { waiting: false, at: { lt: time }, NOT: { key: { startsWith: 'certificate.' } } },
  });
}
