import { changeDrift, closeDrift, findDrifts, openDrift } from '@/lib/db/drifts';
import type { LoadBalancerRow } from '@/lib/db/load-balancers';
import { findOperationsSince } from '@/lib/db/operations';
import { findLastScan } from '@/lib/db/scans';
import { findLive } from '@/lib/db/snapshots';
import { diffResources, type FieldAddress } from '@/lib/diff/diff';
import { PathSet } from '@/lib/diff/path-set';
import { sameJson } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import type { ChangeKind } from '../views/changes';
import type { CloseReason, Suspect } from '../views/drift';
import { assess } from './assess';

const keyOf = ({ resource, path }: FieldAddress): string => `${resource} ${path}`;

/**
 * Opens, changes and closes a load balancer's drift until it matches live against applied.
 * Call it in the project's transaction; `change` is the one whose step has just been read back.
 */
export async function trackDrift(
  loadBalancer: LoadBalancerRow,
  change?: { id: string; kind: ChangeKind },
): Promise<void> {
  const { id: loadBalancerId, projectId, links, applied } = loadBalancer;
  const differences = diffResources(applied, await findLive([projectId], { links }));
  const rows = await findDrifts({ projectIds: [projectId], loadBalancerId, open: true });
  const unmatched = new Map(rows.map((row) => [keyOf({ resource: row.link, path: row.path }), row]));
  const suspectsOf = suspectFinder(projectId);

  for (const difference of differences) {
    const { resource: link, path, before, after } = difference;
    const open = unmatched.get(keyOf(difference));
    unmatched.delete(keyOf(difference));
    if (open && sameJson(open.values.after, after)) continue;
    const assessed = { values: { before, after }, ...assess(difference) };
    const details = { after, suspects: await suspectsOf(link) };
    if (open) await changeDrift(open, assessed, details);
    else await openDrift({ projectId, loadBalancerId, link, path, ...assessed }, details);
  }

  const stillDiffering = PathSet.byResource(differences);
  const reasonFor = (field: FieldAddress): CloseReason => {
    if (!links.includes(field.resource)) return 'released';
    if (stillDiffering.get(field.resource)?.overlaps(field.path)) return 'superseded';
    if (!change) return 'restored-by-hand';
    return change.kind === 'revert' ? 'reverted' : 'overwritten';
  };
  for (const row of unmatched.values()) {
    const { link, path } = row;
    const reason = reasonFor({ resource: link, path });
    await closeDrift(row, { reason, changeId: change?.id, suspects: change ? [] : await suspectsOf(link) });
  }
}

/** Every operation on a resource since the last complete scan is a candidate: none is picked by guessing. */
function suspectFinder(projectId: string): (link: Link) => Promise<Suspect[]> {
  const found = new Map<Link, Suspect[]>();
  return async (link) => {
    const known = found.get(link);
    if (known) return known;
    const since = (await findLastScan(projectId, 'complete'))?.startedAt ?? new Date(0);
    const operations = await findOperationsSince(projectId, link, since);
    const suspects = operations.map(({ user, method, at }) => ({
      user: user ?? undefined,
      method,
      at: at.toISOString(),
    }));
    found.set(link, suspects);
    return suspects;
  };
}
