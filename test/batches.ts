import { vi } from 'vitest';
import { db } from '@/lib/db/client';
import { approveBatch } from '@/lib/services/batches/decide';
import { proposeBatch } from '@/lib/services/batches/propose';
import { getBatch } from '@/lib/services/batches/queries';
import { reachEditable } from '@/lib/services/load-balancers/editable';

/** A batch in which each edit of the sandbox's shop is a part. */
export async function proposeParts(app, ...edits) {
  const { loadBalancer, project, desired } = await reachEditable(
    app.author,
    (await app.loadBalancer('shop')).id,
  );
  const parts = edits.map((edit, index) => ({
    project,
    loadBalancerId: loadBalancer.id,
    loadBalancerName: 'shop',
    title: `Part ${index + 1}`,
    base: desired,
    document: edit(desired),
  }));
  return (await proposeBatch(app.author, { title: 'Tidy up' }, parts)).id;
}

/** Approves a batch, a drain or a rollout, and accepts every risk. */
export async function approveWhole(user, id) {
  const ids = (await getBatch(user, id)).toAcknowledge.map((risk) => risk.id);
  await approveBatch(user, id, '', ids);
}

export async function batchEnded(app, id) {
  const where = { id, status: { in: ['queued', 'applying'] } };
  await vi.waitUntil(async () => (await db().batch.count({ where })) === 0, {
    timeout: 90_000,
    interval: 100,
  });
  return getBatch(app.author, id);
}
