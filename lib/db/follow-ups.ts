import { toStored } from '@/lib/change/stored';
import type { NewPart } from './batches';
import { db } from './client';
import { json } from './row';

/** Puts other parts in the place of those that follow a change. False, and nothing is written, if those have started or their number differs. */
export async function replaceFollowUps(followsId: string, parts: NewPart[]): Promise<boolean> {
  const batch = { followsId };
  if ((await db().batch.count({ where: { followsId, status: { notIn: ['proposed', 'withdrawn'] } } })) > 0)
    return false;
  if ((await db().batchPart.count({ where: { batch } })) !== parts.length) return false;
  for (const [index, { content }] of parts.entries())
    await db().batchPart.updateMany({
      where: { batch, index },
      data: { content: json(toStored('part', content)) },
    });
  return true;
}
