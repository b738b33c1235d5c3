import type { WatchView } from '@/lib/change/watch';
import { findWatch } from '@/lib/db/change-watches';
import type { ChangeRow } from '@/lib/db/changes';
import { spansOf } from './begin';
import { followUndo } from './undo';

export async function watchOf(change: ChangeRow): Promise<WatchView | undefined> {
  const watch = change.status === 'applied' && (await findWatch(change.id));
  if (!watch || !watch.status) return undefined;
  const { minutes, checks, lookedAt, undo, afterUndo } = watch.record;
  return {
    status: watch.status,
    minutes,
    until: spansOf(watch.record, change.finishedAt!).after.to.toISOString(),
    checks,
    lookedAt,
    // The undo's own status is newer than the last look.
    undo: undo?.changeId ? await followUndo(undo.changeId) : undo,
    afterUndo: afterUndo && { status: afterUndo.status, checks: afterUndo.checks },
  };
}
