import { toStored } from '@/lib/change/stored';
import type { NewPart } from './batches';
import { db } from './client';
import { json } from './row';

/** Puts other parts in the place of those that follow a change. False, and nothing is written, if those have started or their number differs. */
export async function replaceFollowUps(followsId: string, parts: NewPart[]): Promise<boolean> {
  const batch = { followsId, status: { in: ['proposed', 'withdrawn'] } };
  if ((await db().batchPart.count({ where: { batch } })) !== parts.length) return false;
  for (const [index, { content }] of parts.entries())
    await db().batchPart.updateMany({
      where: { batch, index },
      data: { content: json(toStored('part', content)) },
    });
  return true;
}
