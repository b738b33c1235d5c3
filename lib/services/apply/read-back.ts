import { updateChange, type ChangeRow } from '@/lib/db/changes';
import {
  findOwners,
  insertLoadBalancer,
  loadLoadBalancer,
  storeApplied,
  type LoadBalancerRow,
} from '@/lib/db/load-balancers';
import { findLiveDigests, storeSightings } from '@/lib/db/snapshots';
import { changedFields } from '@/lib/diff/merge';
import { takeFields } from '@/lib/diff/take';
import { isOwnable } from '@/lib/model/collections';
import { partsOf } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import type { Step } from '@/lib/plan/types';
import { apartFrom } from '../drift/overlap';
import { trackDrift } from '../drift/track';
import type { Run } from './lease';

/** A new load balancer comes into being with its first resource, so an apply that makes nothing leaves nothing. */
export async function loadBalancerOf(run: Run): Promise<LoadBalancerRow> {
  const { id, projectId, loadBalancerId, loadBalancerName } = run.change;
  if (loadBalancerId) return loadLoadBalancer(loadBalancerId);
  const created = await insertLoadBalancer(projectId, loadBalancerName);
  await updateChange(id, { loadBalancerId: created.id });
  run.change = { ...run.change, loadBalancerId: created.id };
  return created;
}

/** Moves the live and the applied state together, so that no scan can take a step for drift. */
export async function recordReadBack(
  run: Run,
  step: Step,
  found: Resource | undefined,
  readBack: Resource | undefined,
): Promise<void> {
  const { projectId } = run.change;
  const link = step.resource;
  if (partsOf(link).project !== run.project.name) return;
  await storeSightings(projectId, new Map([[link, readBack]]), await findLiveDigests(projectId, link));
  if (!isOwnable(partsOf(link).collection)) return;

  const owner = (await findOwners(projectId)).get(link);
  const { id, applied } = owner ? await loadLoadBalancer(owner.id) : await loadBalancerOf(run);
  const index = applied.findIndex((resource) => linkOf(resource) === link);
  const next = readBack ? withoutUntouchedDrift(run.change, step, applied[index], found, readBack) : [];
  const stored = await storeApplied(
    id,
    index < 0 ? [...applied, ...next] : applied.toSpliced(index, 1, ...next),
  );
  await trackDrift(stored, run.change);
}

/** A write carries other people's edits along. They must not become the applied state, or their drift would close. */
function withoutUntouchedDrift(
  { proposal: { plan } }: ChangeRow,
  step: Step,
  applied: Resource | undefined,
  found: Resource | undefined,
  readBack: Resource,
): Resource[] {
  if (applied && found && step.result) {
    const edited = changedFields([step.expected ?? found], [step.result], { intent: 'neither' });
    return takeFields([readBack], [applied], apartFrom(changedFields([applied], [found], {}), edited));
  }
  const carriedOver = plan.untouchedDrift.filter(
    ({ resource, path }) => resource === step.resource && path !== '',
  );
  return takeFields([readBack], plan.revision.resources, carriedOver);
}
