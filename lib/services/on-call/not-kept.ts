import { OPEN } from '@/lib/change/life';
import type { BatchRow } from '@/lib/db/batches';
import { updateHeld, type DrainRow } from '@/lib/db/drains';
import { findLive } from '@/lib/db/snapshots';
import { groupBy } from '@/lib/model/group-by';
import { linkOf } from '@/lib/model/resource';
import { scalersOf } from '@/lib/plan/drain';
import { isSettled } from '../batches/life';

/**
 * Call it before an undrain is marked as applied. A backend that was read back at 0 stays in its drain: Google
 * ignored the value, or Plumbline had nothing that it could write.
 */
export async function holdWhatWasNotKept(drain: DrainRow, { id, status, parts }: BatchRow): Promise<void> {
  // Its backends pass to another undrain only once it has ended, so until then `drain` names the right ones.
  if (!OPEN.includes(status) || !parts.every(isSettled)) return;
  const own = drain.backends.filter(({ undrainId }) => undrainId === id);
  for (const [projectId, rows] of groupBy(own, (row) => row.projectId)) {
    const services = await findLive([projectId], { links: rows.map(({ service }) => service) });
    const scalers = new Map(services.map((service) => [linkOf(service), scalersOf(service)]));
    for (const [notKept, alike] of groupBy(rows, (row) => scalers.get(row.service)?.get(row.group) === 0))
      await updateHeld(alike, { notKept });
  }
}
