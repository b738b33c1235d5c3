import { inPiece } from '@/lib/db/client';
import { findEndedSnoozes } from '@/lib/db/drifts';
import { findExpiredIgnoreRules } from '@/lib/db/ignore-rules';
import { findProjects } from '@/lib/db/projects';
import { deleteHistoryBefore } from '@/lib/db/retention';
import { findLastScan } from '@/lib/db/scans';
import { DAY_MS } from '@/lib/model/time';
import { PLUMBLINE } from '../audit';
import { runtime } from '../runtime';
import { endRule } from './ignore-rules';
import { markWoken } from './ledger';

const WOKEN_AT_ONCE = 10;

export async function actOnExpiries(projectId: string): Promise<void> {
  for (let more = true; more;)
    more = await inPiece(projectId, async (tx) => {
      const snoozes = await findEndedSnoozes(projectId, WOKEN_AT_ONCE);
      for (const row of snoozes) await markWoken(tx, row);
      const [rule] = await findExpiredIgnoreRules(projectId);
      if (rule) await endRule(tx, PLUMBLINE, rule);
      return snoozes.length > 0 || Boolean(rule);
    });
}

/** The earliest moment that history is kept for. Nothing where all of it is kept. */
export function historyHorizon(): Date | undefined {
  const { retentionDays } = runtime().settings;
  return retentionDays ? new Date(Date.now() - retentionDays * DAY_MS) : undefined;
}

export async function deleteOldHistory(): Promise<void> {
  const horizon = historyHorizon();
  if (!horizon) return;
  for (const { id } of await findProjects({ removedToo: true }))
    await deleteHistoryBefore(id, horizon, (await findLastScan(id))?.id);
}
