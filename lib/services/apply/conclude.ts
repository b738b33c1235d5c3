import { ResourceGraph } from '@/lib/catalog/graph/graph';
import type { Outcome } from '@/lib/change/stored';
import { updateChange, type ChangeRow } from '@/lib/db/changes';
import {
  loadLoadBalancer,
  storeApplied,
  updateLoadBalancer,
  type LoadBalancerRow,
} from '@/lib/db/load-balancers';
import { appendRevision, findDesired } from '@/lib/db/revisions';
import { findLive } from '@/lib/db/snapshots';
import { closeOpenSteps, findStepRuns, markRevised } from '@/lib/db/step-runs';
import { changedFields, overlapping } from '@/lib/diff/merge';
import { takeFields } from '@/lib/diff/take';
import { documentOf, ownedResources, type LoadBalancerDocument } from '@/lib/model/document';
import { sameJson } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import { partialRevision } from '@/lib/plan/partial-revision';
import { beginWatch } from '../after-apply/begin';
import { PLUMBLINE } from '../audit';
import { transition } from '../changes/transition';
import { apartFrom } from '../drift/overlap';
import { trackDrift } from '../drift/track';
import { notKeptOf } from '../load-balancers/not-kept';
import { passOn } from '../load-balancers/pass-on';
import type { Run } from './lease';
import { loadBalancerOf } from './read-back';
import { finalRevision } from './revisions';

export function concludeApplied(run: Run): Promise<void> {
  return run.record(async (tx) => {
    // The rollback of a change that made nothing.
    if (!run.change.loadBalancerId && run.change.links.length === 0) return end(run, 'finish', {});
    const loadBalancer = await loadBalancerOf(run);
    const { change } = run;
    const current = await findDesired(loadBalancer);
    const document = finalRevision(change, current, await settledLinks(change));
    const applied = await settleApplied(loadBalancer, current?.resources ?? [], ownedResources(document));
    // A hand edit that a rollback left is drift from the state that it went back to.
    const { restoredDrift = [] } = change.proposal.plan;
    const settled = await storeApplied(
      loadBalancer.id,
      takeFields(applied, document.resources, restoredDrift),
    );
    const revision = await revise(change, loadBalancer, document, 'applied');
    await updateLoadBalancer(loadBalancer.id, {
      name: document.name?.trim() || loadBalancer.name,
      deletedAt: settled.links.length === 0 ? new Date() : null,
    });
    const kept = change.proposal.plan.kept.map(({ resource }) => resource);
    const released = loadBalancer.applied.filter((resource) => kept.includes(linkOf(resource)));
    await passOn(tx, loadBalancer.id, released, current, change.id);
    await trackDrift(tx, settled, change);
    const notKept = notKeptOf(document, settled.applied).filter(({ resource }) =>
      change.links.includes(resource),
    );
    await end(run, 'finish', { revision, notKept });
  });
}

export function concludeFailed(run: Run, message: string, more: Outcome = {}): Promise<void> {
  const { restored } = run.change.outcome;
  return run.record(async () =>
    end(run, 'fail', { ...more, message, restored, revision: await reviseForStepsDone(run.change) }),
  );
}

/** While a change waits, others may edit what it has finished with, so that has to be in a revision. */
export function recordPause(run: Run): Promise<void> {
  return run.record(async () => {
    const revision = await reviseForStepsDone(run.change);
    await updateChange(run.change.id, { outcome: { revision } });
  });
}

/** For a change that stops early. Returns the number of the revision that holds what it did, if it did anything. */
export async function reviseForStepsDone(change: ChangeRow): Promise<number | undefined> {
  const { id, loadBalancerId, proposal, outcome } = change;
  const done = (await findStepRuns(id)).filter(
    ({ status, journal }) => status === 'done' && !journal.revised,
  );
  if (!loadBalancerId || done.length === 0) return outcome.revision;
  const loadBalancer = await loadLoadBalancer(loadBalancerId);
  const current = await findDesired(loadBalancer);
  const document = partialRevision(
    proposal.plan,
    current ?? documentOf([], change.loadBalancerName, loadBalancer.kind),
    done.map(({ index }) => proposal.plan.steps[index]),
  );
  await markRevised(id);
  return sameJson(document, current)
    ? outcome.revision
    : revise(change, loadBalancer, document, 'partly-applied');
}

/** The resources whose steps are all in a revision already. */
async function settledLinks({ id, links }: ChangeRow): Promise<Link[]> {
  const unsettled = (await findStepRuns(id)).filter(({ journal }) => !journal.revised);
  return links.filter((link) => !unsettled.some((entry) => entry.link === link));
}

export const concludeStale = (run: Run, outcome: Outcome): Promise<void> =>
  run.record(() => end(run, 'findStale', outcome));

async function end({ change }: Run, event: 'finish' | 'fail' | 'findStale', outcome: Outcome): Promise<void> {
  const finishedAt = new Date();
  await transition(PLUMBLINE, change, event, { outcome, finishedAt });
  if (event === 'finish') await beginWatch(change, finishedAt);
  const { projectId, kind, proposal } = change;
  if (event === 'fail' || kind !== 'rollback' || !proposal.undoes) return;
  const original = { id: proposal.undoes, projectId };
  await transition(PLUMBLINE, original, event === 'finish' ? 'finishRollback' : 'abandonRollback');
  if (event === 'finish') await closeOpenSteps(original.id);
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
