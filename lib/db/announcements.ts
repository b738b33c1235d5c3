import type { NotificationEvent } from '@/lib/services/views/notifications';
import { db } from './client';
import { json } from './row';

/** Does nothing where the project already has one with that key. */
export async function insertAnnouncement(
  projectId: string,
  key: string,
  event: NotificationEvent,
): Promise<void> {
  await db().announcement.createMany({ data: { projectId, key, event: json(event) }, skipDuplicates: true });
}
