import { WATCHED_KINDS, type WatchRecord } from '@/lib/change/watch';
import { findWatch, storeWatch } from '@/lib/db/change-watches';
import type { ChangeRow } from '@/lib/db/changes';
import { findRolloutIdOf } from '@/lib/db/rollouts';
import { MINUTE_MS } from '@/lib/model/time';
import { Refusal } from '../refusal';
import { runtime } from '../runtime';
import type { Span } from '../traffic/sources';
import { readingsOf } from './health';
import { reachOf } from './reach';

/** After the watched time: for Monitoring's delay, and for a Google that is briefly away. */
export const GRACE_MS = 10 * MINUTE_MS;

/** Whole minutes that the apply itself has no part in. */
export function spansOf({ beganAt, minutes }: WatchRecord, finishedAt: Date): { before: Span; after: Span } {
  const to = Math.floor(Date.parse(beganAt) / MINUTE_MS) * MINUTE_MS;
  const from = Math.ceil(+finishedAt / MINUTE_MS) * MINUTE_MS;
  return {
    before: { from: new Date(to - minutes * MINUTE_MS), to: new Date(to) },
    after: { from: new Date(from), to: new Date(from + minutes * MINUTE_MS) },
  };
}

export function demandAutoUndoPossible(kind: ChangeRow['kind']): void {
  if (kind !== 'edit')
    throw new Refusal('invalid', 'Only an edit can be undone automatically. Leave out autoUndo.');
  if (runtime().settings.watchMinutes === 0)
    throw new Refusal(
      'invalid',
      'This console does not watch changes, so it cannot undo one automatically. Turn off autoUndo, or have the operator set PLUMBLINE_WATCH_MINUTES.',
    );
}

/** Before an apply's first call, while the stored health is still that of the old state. */
export async function prepareWatch(change: ChangeRow): Promise<void> {
  const minutes = runtime().settings.watchMinutes;
  if (minutes === 0 || !WATCHED_KINDS.includes(change.kind)) return;
  // A rollout judges its own stages, and its way back must not offer the bad stage as an undo.
  if (await findRolloutIdOf(change.id)) return;
  const healthBefore = await readingsOf(change.projectId, (await reachOf(change)).services);
  const record = { beganAt: new Date().toISOString(), minutes, healthBefore, healthAfter: {}, checks: [] };
  await storeWatch({ changeId: change.id, status: null, dueAt: null, undoBy: null, record });
}

/** In the transaction that records the change as applied. */
export async function beginWatch({ id, proposal }: ChangeRow, finishedAt: Date): Promise<void> {
  const watch = runtime().settings.watchMinutes > 0 && (await findWatch(id));
  if (!watch) return;
  const { to } = spansOf(watch.record, finishedAt).after;
  await storeWatch({
    ...watch,
    status: 'watching',
    dueAt: new Date(+finishedAt + MINUTE_MS),
    undoBy: proposal.autoUndo ? new Date(+to + GRACE_MS) : null,
  });
}
