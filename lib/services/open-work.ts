import type { User } from '@/lib/records/accounts';
import { listBatches } from './batches/queries';
import { countChangesFor } from './changes/queries';
import { listRollouts } from './rollouts/queries';
import type { BatchSummary } from './views/batches';
import type { RolloutSummary } from './views/rollouts';

export type OpenWork = { batches: BatchSummary[]; rollouts: RolloutSummary[] };

/** What the Changes page lists above its changes. */
export async function listOpenWork(user: User): Promise<OpenWork> {
  const [batches, rollouts] = await Promise.all([
    listBatches(user, { open: true }),
    listRollouts(user, { open: true }),
  ]);
  // A rollout is a batch too, but only the rollout knows whose turn it is once it runs.
  return { batches: batches.filter(({ id }) => !rollouts.some((one) => one.id === id)), rollouts };
}

export const waitingIn = ({ batches, rollouts }: OpenWork): OpenWork => ({
  batches: batches.filter(({ waitsForMe }) => waitsForMe),
  rollouts: rollouts.filter(({ waitsForMe }) => waitsForMe),
});

export const sizeOf = ({ batches, rollouts }: OpenWork): number => batches.length + rollouts.length;

/** The changes, batches and rollouts under “Waiting for you”. */
export async function countWaiting(user: User): Promise<number> {
  const [changes, work] = await Promise.all([countChangesFor(user, { waiting: true }), listOpenWork(user)]);
  return changes + sizeOf(waitingIn(work));
}
