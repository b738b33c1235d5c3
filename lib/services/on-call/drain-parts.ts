import type { Aim } from '@/lib/change/covered';
import type { BatchRow } from '@/lib/db/batches';
import type { ChangeRow } from '@/lib/db/changes';
import { findDrainOfBatch } from '@/lib/db/drains';
import type { Risk } from '@/lib/plan/types';
import { correctEarlierValues } from './earlier-values';
import { whyStillDrained } from './holds';
import { holdWhatWasNotKept } from './not-kept';

/** What the purpose of a batch adds to the running of its parts. */
export interface PartHooks {
  /** At the start of each turn. */
  catchUp?(batch: BatchRow): Promise<void>;
  /** Whether a part may run in spite of a live risk. */
  accepts?(aim: Aim, risk: Risk): boolean;
  /** Why a part's change may not start. It runs under the project's lock. */
  whyNot?(change: ChangeRow): Promise<string | undefined>;
}

/** Those of a drain or an undrain. Any other batch has none. */
export async function drainHooksOf(batchId: string): Promise<PartHooks> {
  const drain = await findDrainOfBatch(batchId);
  if (!drain) return {};
  return {
    async catchUp(batch) {
      await (batch.id === drain.id ? correctEarlierValues : holdWhatWasNotKept)(drain, batch);
    },
    accepts: ({ mayGoDown }, { kind, resource }) =>
      mayGoDown !== undefined && (kind !== 'traffic-stops' || mayGoDown.includes(resource)),
    whyNot: ({ links }) => whyStillDrained(batchId, links),
  };
}
