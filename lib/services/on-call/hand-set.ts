import { findDrifts } from '@/lib/db/drifts';
import type { ProjectRow } from '@/lib/db/projects';
import { findLive } from '@/lib/db/snapshots';
import { groupBy } from '@/lib/model/group-by';
import { linkOf } from '@/lib/model/resource';
import { scalersOf, withScaler, type Slot } from '@/lib/plan/drain';
import { byLink } from '@/lib/plan/inputs';
import type { User } from '@/lib/records/accounts';
import { acceptDrift } from '../drift/decisions';
import { scanNow } from '../drift/scan';
import { reachEditable } from '../load-balancers/editable';
import { isRefusal, Refusal } from '../refusal';

/** A drained backend that somebody has given capacity again. */
export type HandSet = Slot & { loadBalancerId: string };

/**
 * An undrain keeps such a value, so it must replace the drain's 0 in the desired state. Otherwise a revert of that
 * drift would drain the backend again. Gives the reason for each load balancer where that cannot be done now.
 */
export async function acceptHandSet(user: User, slots: HandSet[]): Promise<Map<string, Refusal>> {
  const [refused, scanned] = [new Map<string, Refusal>(), new Set<string>()];
  for (const [loadBalancerId, own] of groupBy(slots, (slot) => slot.loadBalancerId))
    try {
      const { project, desired } = await reachEditable(user, loadBalancerId);
      const fields = own.flatMap((slot) => {
        const service = desired.resources.find((one) => linkOf(one) === slot.service);
        return service && scalersOf(service).get(slot.group) === 0 ? withScaler(desired, slot, 0)!.field : [];
      });
      if (fields.length === 0) continue;
      // The hand edit may be newer than the last scan.
      if (!scanned.has(project.id)) await scanNow(user, project.id);
      scanned.add(project.id);
      await demandScanned(project, own);
      const ids = (await findDrifts({ projectIds: [project.id], loadBalancerId, open: true }))
        .filter(({ link, path }) => fields.some((field) => field.resource === link && field.path === path))
        .map(({ id }) => id);
      if (ids.length > 0)
        await acceptDrift(user, loadBalancerId, ids, { note: 'An undrain kept this value.' });
    } catch (error) {
      if (!isRefusal(error)) throw error;
      refused.set(loadBalancerId, error);
    }
  return refused;
}

/** A scan that failed opens no drift, which must not be taken for nothing to accept. */
async function demandScanned(project: ProjectRow, slots: Slot[]): Promise<void> {
  const stored = byLink(await findLive([project.id], { links: slots.map(({ service }) => service) }));
  const isSeen = ({ service, group }: Slot): boolean =>
    stored.has(service) && scalersOf(stored.get(service)!).get(group) !== 0;
  if (!slots.every(isSeen))
    throw new Refusal(
      'unavailable',
      `Plumbline could not scan ${project.name}, so it cannot keep the capacity that was set by hand. Try again.`,
    );
}
