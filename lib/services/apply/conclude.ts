import { updateChange, type ChangeRow } from '@/lib/db/changes';
import {
  findOwners,
  loadLoadBalancer,
  storeApplied,
  updateLoadBalancer,
  type LoadBalancerRow,
} from '@/lib/db/load-balancers';
import { appendRevision, findDesired } from '@/lib/db/revisions';
import { findLive } from '@/lib/db/snapshots';
import { findStepRuns } from '@/lib/db/step-runs';
import { changedFields, overlapping } from '@/lib/diff/merge';
import { takeFields } from '@/lib/diff/take';
import { toDesired } from '@/lib/diff/writable';
import { ownedResources, withResource, type LoadBalancerDocument } from '@/lib/model/document';
import { ResourceGraph } from '@/lib/model/graph';
import { sameJson } from '@/lib/model/json';
import { linkOf, type Resource } from '@/lib/model/resource';
import { audit, PLUMBLINE } from '../audit';
import { apartFrom } from '../drift/overlap';
import { trackDrift } from '../drift/track';
import { notKeptOf } from '../load-balancers/not-kept';
import type { Outcome } from '../views/runs';
import type { Run } from './lease';
import { loadBalancerOf } from './read-back';
import { finalRevision, partialRevision } from './revisions';

export function concludeApplied(run: Run): Promise<void> {
  return run.record(async () => {
    const loadBalancer = await loadBalancerOf(run);
    const { change } = run;
    const current = await findDesired(loadBalancer);
    const document = finalRevision(change, current);
    const applied = await settleApplied(loadBalancer, current?.resources ?? [], ownedResources(document));
    const settled = await storeApplied(loadBalancer.id, applied);
    const revision = await revise(change, loadBalancer, document, 'applied');
    await updateLoadBalancer(loadBalancer.id, {
      name: document.name?.trim() || loadBalancer.name,
      deletedAt: settled.links.length === 0 ? new Date() : null,
    });
    await trackDrift(settled, change);
    await passOnReleased(run, loadBalancer);
    const notKept = notKeptOf(document, settled.applied).filter(({ resource }) =>
      change.links.includes(resource),
    );
    await end(run, 'applied', { revision, notKept });
  });
}

export function concludeFailed(run: Run, message: string): Promise<void> {
  return run.record(async () =>
    end(run, 'failed', { message, revision: await reviseForStepsDone(run.change) }),
  );
}

/** For a change that ends early. Returns the number of the revision that holds what it did, if it did anything. */
export async function reviseForStepsDone(change: ChangeRow): Promise<number | undefined> {
  const { id, loadBalancerId, proposal, outcome } = change;
  const done = (await findStepRuns(id)).filter(({ status }) => status === 'done');
  if (!loadBalancerId || done.length === 0) return undefined;
  const loadBalancer = await loadLoadBalancer(loadBalancerId);
  const current = await findDesired(loadBalancer);
  const document = partialRevision(
    change,
    current,
    done.map(({ index }) => proposal.plan.steps[index]),
  );
  return sameJson(document, current)
    ? outcome.revision
    : revise(change, loadBalancer, document, 'partly-applied');
}

export const concludeStale = (run: Run, outcome: Outcome): Promise<void> =>
  run.record(() => end(run, 'stale', outcome));

async function end({ change }: Run, status: 'applied' | 'failed' | 'stale', outcome: Outcome): Promise<void> {
  await updateChange(change.id, { status, outcome, finishedAt: new Date() });
  const words = { applied: 'was applied', failed: 'failed', stale: 'was stale, and nothing was written' }[
    status
  ];
  await audit(PLUMBLINE, `change.${status}`, `“${change.title}” ${words}.`, change);
}

function revise(
  change: ChangeRow,
  { id: loadBalancerId }: LoadBalancerRow,
  document: LoadBalancerDocument,
  cause: 'applied' | 'partly-applied',
): Promise<number> {
  return appendRevision({
    loadBalancerId,
    document,
    cause,
    authorName: change.author.name,
    changeId: change.id,
  });
}

/** What no step wrote: resources that joined or left as they were, and hand edits that the change agrees with. */
async function settleApplied(
  { projectId, applied }: LoadBalancerRow,
  before: Resource[],
  after: Resource[],
): Promise<Resource[]> {
  const [had, has] = [new Set(before.map(linkOf)), new Set(after.map(linkOf))];
  const live = await findLive([projectId], { links: [...has] });
  // What is in neither revision stays: another change that is still running has made it.
  const owned = new ResourceGraph([...applied, ...live]).resources.filter(
    (resource) => has.has(linkOf(resource)) || !had.has(linkOf(resource)),
  );
  const asked = changedFields(before, after, { intent: 'neither' });
  const agreed = apartFrom(asked, changedFields(after, live, {}));
  const drift = changedFields(owned, live, {}).filter(({ path }) => path !== '');
  return takeFields(owned, live, overlapping(drift, agreed));
}

/** A resource that was kept because another load balancer uses it now belongs to that one. */
async function passOnReleased({ change }: Run, formerOwner: LoadBalancerRow): Promise<void> {
  const { kept } = change.proposal.plan;
  if (kept.length === 0) return;
  const live = new ResourceGraph(await findLive([change.projectId]));
  for (const { resource: link } of kept) {
    const resource = live.get(link);
    const owners = await findOwners(change.projectId);
    if (!resource || owners.has(link)) continue;
    const users = live.upstreamOf(resource).map((user) => owners.get(linkOf(user)));
    const heir = users.find((owner) => owner && owner.id !== formerOwner.id);
    const desired = heir && (await findDesired(heir));
    if (!heir || !desired) continue;
    await storeApplied(heir.id, [...(await loadLoadBalancer(heir.id)).applied, resource]);
    const document = withResource(desired, toDesired(resource));
    await appendRevision({
      loadBalancerId: heir.id,
      document,
      cause: 'inherited',
      authorName: PLUMBLINE.name,
      changeId: change.id,
    });
  }
}
