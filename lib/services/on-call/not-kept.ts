import type { BatchRow } from '@/lib/db/batches';
import { findDrainOfBatch, updateHeld } from '@/lib/db/drains';
import { findLive } from '@/lib/db/snapshots';
import { scalersOf } from '@/lib/plan/drain';
import { isSettled } from '../batches/life';

/**
 * Call it before an undrain is marked as applied. A backend that was read back at 0 stays in its drain: Google
 * ignored the value, or Plumbline had nothing that it could write.
 */
export async function holdWhatWasNotKept({ id, status, parts }: BatchRow): Promise<void> {
  if (status === 'applied' || !parts.every(isSettled)) return;
  const rows = (await findDrainOfBatch(id))?.backends.filter(({ undrainId }) => undrainId === id) ?? [];
  for (const row of rows) {
    const [service] = await findLive([row.projectId], { links: [row.service] });
    const notKept = service !== undefined && scalersOf(service).get(row.group) === 0;
    if (notKept !== row.notKept) await updateHeld([row], { notKept });
  }
}
