import { toNumber } from '@/lib/catalog/values';
import type { BatchRow } from '@/lib/db/batches';
import { findChange } from '@/lib/db/changes';
import { updateHeld, type DrainRow } from '@/lib/db/drains';
import { withScaler } from '@/lib/plan/drain';

/**
 * A part stops if a scaler has moved since its drain was proposed, and a person can then apply it after a review of
 * its own. An undrain must put back what that change replaced.
 */
export async function correctEarlierValues(drain: DrainRow, { parts }: BatchRow): Promise<void> {
  const byHand = parts.filter(({ stopped, change }) => stopped && change?.status === 'applied');
  for (const { changeId } of byHand) {
    const { revision, changes } = (await findChange(changeId!))!.proposal.plan;
    for (const row of drain.backends) {
      const field = withScaler(revision, row, 0)?.field;
      const written = changes.find(
        ({ resource, path }) => resource === field?.resource && path === field.path,
      );
      const before = written && (toNumber(written.before) ?? 1);
      if (before) await updateHeld([row], { before });
    }
  }
}
