import { closureInWords } from '@/lib/change/windows';
import { updatePart, type BatchRow, type PartRow } from '@/lib/db/batches';
import { emergencyFollowedBy } from '../batches/cover';
import { freezeNow } from './freeze';

/** Whether a part whose turn has come must wait, which it then says. It is planned only once the freeze has ended. */
export async function waitsForFreeze(batch: BatchRow, part: PartRow): Promise<boolean> {
  const closure = await freezeNow(part.projectId);
  if (!closure || batch.onCallId || (await emergencyFollowedBy(batch))) {
    // Planning a part clears its message, and this one was planned before the freeze.
    if (part.changeId && part.message) await updatePart(part, { message: null });
    return false;
  }
  const message = closureInWords(closure);
  // Time in a freeze must not count towards the hour that an outage may last.
  if (part.message !== message) await updatePart(part, { message, awaySince: null });
  return true;
}
