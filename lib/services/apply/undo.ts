import type { Proposal } from '@/lib/change/stored';
import { findChange, updateChange, type ChangeRow } from '@/lib/db/changes';
import { inProject } from '@/lib/db/client';
import { findLoadBalancer, findOwners, loadLoadBalancer } from '@/lib/db/load-balancers';
import type { ProjectRow } from '@/lib/db/projects';
import { findDesired } from '@/lib/db/revisions';
import { findStepRuns, updateStepRun, type StepRunRow } from '@/lib/db/step-runs';
import { takesRequestId } from '@/lib/gcp/driver';
import { isComputeError } from '@/lib/gcp/errors';
import { partsOf } from '@/lib/model/link';
import { describeLink, linkOf } from '@/lib/model/resource';
import { checkStep } from '@/lib/plan/execution';
import type { Risk, Step } from '@/lib/plan/types';
import { planUndo } from '@/lib/plan/undo';
import type { StateBefore } from '@/lib/validation/verdict';
import { byLink } from '@/lib/plan/inputs';
import { freshSurroundings } from '../changes/fresh-surroundings';
import { noWayBack } from '../changes/later-changes';
import { checkOwnership } from '../changes/ownership';
import { vet } from '../changes/work-out';
import { ignoredFields } from '../drift/ignored-fields';
import { gatewayFor } from '../gateways';
import { endpointsOf } from '../load-balancers/footprint';
import { isRefusal, Refusal } from '../refusal';
import { reviseForStepsDone } from './conclude';
import { fateOf } from './fate';
import { recordReadBack } from './read-back';
import { findJustIssued } from './waits';

/** Plans the way back from all that a change has done, from fresh reads. It writes nothing to Google. */
export async function workOutUndo(
  original: ChangeRow,
  project: ProjectRow,
  kind: 'undo' | 'rollback',
): Promise<Proposal> {
  const known = original.loadBalancerId ? await findLoadBalancer(original.loadBalancerId) : null;
  if (known?.mode === 'watched')
    throw new Refusal('conflict', `${known.name} is only watched now, so Plumbline does not change it.`);
  const unsettled: string[] = [];
  for (const entry of await findStepRuns(original.id))
    if (entry.requestId && entry.status !== 'done')
      await settle(original, project, entry).catch((error: unknown) => {
        if (!isComputeError(error)) throw error;
        const { resource } = original.proposal.plan.steps[entry.index];
        const message = `The result of step ${entry.index + 1}, on the ${describeLink(resource)}, could not be read. ${error.message}`;
        // Only a backend lies in a zone, and a zone that is down must not hold up the rest.
        if (!partsOf(resource).scope.startsWith('zones/')) throw new Refusal('unavailable', message);
        unsettled.push(`${message} If that step succeeded, it is not rolled back.`);
      });

  const { id, loadBalancerId, loadBalancerName, proposal, outcome } =
    (await findChange(original.id)) ?? original;
  const { surroundings, unread } = await freshSurroundings(project, [
    proposal.before,
    proposal.plan.revision,
  ]);
  const loadBalancer = loadBalancerId ? await loadLoadBalancer(loadBalancerId) : undefined;
  const current = loadBalancer && (await findDesired(loadBalancer));
  const [owners, owned] = [await findOwners(project.id), new Set(loadBalancer?.links)];
  const live = surroundings.filter((resource) => owned.has(linkOf(resource)));
  const done = (await findStepRuns(id)).filter(({ status }) => status === 'done').map(({ index }) => index);
  const plan = planUndo({
    plan: proposal.plan,
    before: proposal.before,
    done,
    current,
    live,
    liveEndpoints: await endpointsOf(project.id, live),
    applied: loadBalancer?.applied,
    surroundings,
    unread,
    ignored: loadBalancerId ? await ignoredFields(loadBalancerId) : [],
    justIssued: await findJustIssued(project, [proposal.before, current]),
    isRollback: kind === 'rollback',
    isAnothers: (link) => owners.has(link) && !owned.has(link),
  });
  const stateBefore = { surroundings, unread, live, base: current, former: stateWhenProposed(proposal) };
  const undo = await vet(project, loadBalancer, plan, stateBefore, { undoes: id }).catch(
    async (error: unknown) => {
      throw isRefusal(error) && error.kind === 'conflict' && error.problems
        ? await noWayBack(original, error.problems)
        : error;
    },
  );
  await checkOwnership(project, loadBalancerId, plan.revision.name ?? loadBalancerName, plan.revision);
  const unrecorded = proposal.plan.steps.find(({ wait }, index) => !wait && !done.includes(index));
  const risks = outcome.restored && unrecorded ? [mayHaveRun(unrecorded), ...plan.risks] : plan.risks;
  return { ...undo, plan: { ...plan, risks }, unread: [...unsettled, ...(undo.unread ?? [])] };
}

const mayHaveRun = ({ resource }: Step): Risk => ({
  kind: 'cannot-restore',
  resource,
  message:
    'Plumbline was restored from a backup in which this change was running. Steps that ran after the backup was taken are not rolled back. Look at the load balancer’s drift, and revert it there.',
});

/** What a change found: the desired state, but each resource that it wrote as that was live. */
function stateWhenProposed({ before, plan, surroundings }: Proposal): StateBefore {
  const resources = before?.resources ?? [];
  const owned = new Set(resources.map(linkOf));
  const found = plan.steps
    .toReversed()
    .flatMap(({ expected }) => (expected && owned.has(linkOf(expected)) ? [expected] : []));
  const live = [...byLink([...resources, ...found]).values()];
  return { surroundings: [...surroundings, ...live], live, base: before };
}

/** A step can fail although its call went through. It then counts as done, so that it is undone too. */
async function settle(original: ChangeRow, project: ProjectRow, entry: StepRunRow): Promise<void> {
  const step = original.proposal.plan.steps[entry.index];
  const gateway = gatewayFor(project).brief();
  const operation = takesRequestId({ method: step.method, link: step.resource })
    ? await gateway.findOperation(step.resource, entry.requestId!)
    : undefined;
  if (operation && operation.status !== 'DONE')
    throw new Refusal(
      'unavailable',
      `Google is still working on the ${describeLink(step.resource)}. Try again when that has finished.`,
    );
  const readBack = await gateway.get(step.resource);
  const wentThrough = operation
    ? fateOf(operation) === 'succeeded' && (step.method === 'insert' || !entry.journal.ineffective)
    : entry.journal.unconfirmed && checkStep(step, readBack) === 'done';
  if (!wentThrough) return;

  await inProject(project.id, async (tx) => {
    const change = await findChange(original.id);
    const isAsRead = (await findStepRuns(original.id))[entry.index].status === entry.status;
    if (!change || change.leaseOwner || !isAsRead) return;
    const subject = { change, project };
    await recordReadBack(tx, subject, step, entry.journal.found, readBack);
    await updateStepRun(entry, { status: 'done', finishedAt: new Date(), journal: {} });
    const revision = await reviseForStepsDone(subject.change);
    await updateChange(change.id, { outcome: { ...change.outcome, revision } });
  });
}
