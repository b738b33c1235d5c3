import { IN_REVIEW, RUNNING } from '@/lib/change/life';
import { exclusively } from '@/lib/db/client';
import { findActiveDrains, findDrainOfBatch, type DrainRow, type HeldRow } from '@/lib/db/drains';
import { lastSegment } from '@/lib/model/link';
import { canonicalJson } from '@/lib/model/json';
import { isSameSlot, type Slot } from '@/lib/plan/drain';
import { Refusal } from '../refusal';

/** Its drain has yet to put the earlier value back. */
export const isHeld = ({ releasedAt, undrain, notKept }: HeldRow): boolean =>
  !releasedAt && (notKept || undrain?.status !== 'applied');

export const hasWritten = ({ batch }: DrainRow): boolean =>
  batch.status === 'applied' || batch.parts.length > 0;

/** Any other may wait for days, in a review or a freeze. If it is then withdrawn, it puts nothing back. */
const hasStarted = (drain: DrainRow): boolean =>
  hasWritten(drain) || (drain.batch.onCallId !== null && RUNNING.includes(drain.batch.status));

/** The drains that have started and that keep a backend at 0, each with its note of the earlier value. */
export const holdersOf = (drains: DrainRow[], slot: Slot): { drain: DrainRow; row: HeldRow }[] =>
  drains
    .filter(hasStarted)
    .flatMap((drain) =>
      drain.backends.filter((row) => isHeld(row) && isSameSlot(row, slot)).map((row) => ({ drain, row })),
    );

const essenceOf = (drains: DrainRow[]): string =>
  canonicalJson(
    drains.map((drain) => [
      drain.id,
      IN_REVIEW.includes(drain.batch.status),
      hasStarted(drain),
      drain.backends.filter(isHeld).map(({ service, group, undrainId }) => [service, group, undrainId]),
    ]),
  );

export const movedOn = (): Refusal =>
  new Refusal(
    'conflict',
    'A drain of these services started or ended just now. Nothing was done. Look again.',
  );

/**
 * Drains and undrains are recorded one at a time, and only if the drains of `services` are still as `read`.
 * Take this before a batch's turn.
 */
export const whileHoldsStand = <Result>(
  services: string[],
  read: DrainRow[],
  work: () => Promise<Result>,
): Promise<Result> =>
  exclusively('drains', async () => {
    if (essenceOf(await findActiveDrains({ services })) !== essenceOf(read)) throw movedOn();
    return work();
  });

/** An undrain can wait long for its approval, and must not undo a drain that began meanwhile. */
export async function whyStillDrained(batchId: string, written: string[]): Promise<string | undefined> {
  const own = await findDrainOfBatch(batchId);
  const rows = own?.backends.filter(
    ({ undrainId, service }) => undrainId === batchId && written.includes(service),
  );
  if (!rows?.length) return undefined;
  const others = (await findActiveDrains({ services: written })).filter(({ id }) => id !== own!.id);
  const [holder] = rows.flatMap((row) => holdersOf(others, row));
  return holder && `“${holder.drain.batch.title}” now keeps ${lastSegment(holder.row.group)} drained.`;
}
