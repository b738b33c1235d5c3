import { updateChange, type ChangeRow } from '@/lib/db/changes';
import { findStepRuns } from '@/lib/db/step-runs';
import { isOutage } from '@/lib/gcp/errors';
import { reviseForStepsDone } from './conclude';
import type { Run } from './lease';

const PATIENCE_MS = 10 * 60_000;

/** Whether an error means that Google is unavailable, and the outage is still too short to fail the change. */
export function isWorthWaitingOut(error: unknown, { outcome: { awaySince } }: ChangeRow): boolean {
  return isOutage(error) && (!awaySince || Date.now() - Date.parse(awaySince) < PATIENCE_MS);
}

/** Returns when the outage began. A step that has finished since the last one shows that it is a new one. */
export function recordOutage(run: Run, cause: string): Promise<Date> {
  return run.record(async () => {
    const { id, outcome } = run.change;
    const known = new Date(outcome.awaySince ?? Date.now());
    const isNew = (await findStepRuns(id)).some(({ finishedAt }) => finishedAt && finishedAt > known);
    const since = isNew ? new Date() : known;
    await updateChange(id, {
      outcome: {
        revision: await reviseForStepsDone(run.change),
        awaySince: since.toISOString(),
        message: `Google is not answering. The apply continues when Google answers again. ${cause}`,
      },
    });
    return since;
  });
}
