import { RUNNING } from '@/lib/change/life';
import type { PartRow } from '@/lib/db/batches';
import { findChange } from '@/lib/db/changes';
import { some } from '@/lib/journey/finding';
import type { User } from '@/lib/records/accounts';
import { mayReach } from '../access';
import { findHolders } from '../apply/lease';
import { partsInTurn, type CountedBatch } from '../batches/life';

/** Nothing where it is being written. */
async function whyPartWaits({ changeId, message, loadBalancerName }: PartRow): Promise<string | undefined> {
  const change = changeId ? await findChange(changeId) : null;
  const trouble = change ? change.outcome.awaySince && change.outcome.message : message;
  if (trouble) return `${loadBalancerName}: ${trouble}`;
  if (change?.status === 'applying') return undefined;
  const ahead = change?.status === 'queued' ? await findHolders(change) : [];
  return ahead.length > 0
    ? `${loadBalancerName} waits for ${some(ahead.map((one) => `“${one.change.title}”`))}, which changes the same resources.`
    : 'Plumbline has not started to write yet.';
}

const MOST_REASONS = 5;

/** Why a drain or an undrain that was started is writing nothing in the user's projects, if it is not. */
export async function whyQueued(user: User, batch: CountedBatch): Promise<string | undefined> {
  if (!RUNNING.includes(batch.status)) return undefined;
  const shown = batch.projects.filter((project) => mayReach(user, project));
  const reasons = new Set<string>();
  for (const part of partsInTurn(batch).filter(({ projectId }) => shown.some(({ id }) => id === projectId))) {
    const reason = await whyPartWaits(part);
    if (!reason) return undefined;
    reasons.add(reason);
  }
  return [...reasons].slice(0, MOST_REASONS).join(' ') || undefined;
}
