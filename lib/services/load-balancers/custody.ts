import { discover } from '@/lib/catalog/graph/discover';
import { OPEN } from '@/lib/change/life';
import { findChangeHeads } from '@/lib/db/changes';
import { inProject, type ProjectTransaction } from '@/lib/db/client';
import {
  findLoadBalancerHead,
  loadLoadBalancer,
  storeApplied,
  updateLoadBalancer,
  type LoadBalancerRow,
} from '@/lib/db/load-balancers';
import { leaveOut } from '@/lib/db/projects';
import { appendRevision, findDesired } from '@/lib/db/revisions';
import { changedFields } from '@/lib/diff/merge';
import { takeFields } from '@/lib/diff/take';
import { toDesired } from '@/lib/diff/writable';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { countOf } from '@/lib/model/words';
import type { User } from '@/lib/records/accounts';
import type { Mode } from '@/lib/records/load-balancers';
import { demand, may, reach } from '../access';
import { audit } from '../audit';
import { compareWaiting, trackDrift } from '../drift/track';
import { asRefusal, Refusal } from '../refusal';
import { keysOf } from './discovery';
import { passOn } from './pass-on';
import { auditMode, causeOf, demandEmptyPlan } from './take-in';

/** Adopts a watched load balancer, or goes back to watching a managed one. Nothing is written to Google. */
export function setMode(user: User, id: string, mode: Mode): Promise<void> {
  return whileIdle(user, id, async (tx, loadBalancer, desired) => {
    const { name, applied } = loadBalancer;
    if (loadBalancer.mode === mode) throw new Refusal('conflict', `${name} is ${mode} already.`);
    // A pushed document omits the fields that its tool doesn't know, but a managed document must be complete.
    const resources = takeFields(
      desired.resources,
      applied.map(toDesired),
      changedFields(desired.resources, applied, {}),
    );
    if (mode === 'managed') demandEmptyPlan(name, resources, applied, loadBalancer.kind);
    await updateLoadBalancer(id, { mode, automatic: false });
    const document = { ...desired, resources };
    await appendRevision({ loadBalancerId: id, document, cause: causeOf(mode), authorName: user.name });
    await auditMode(user, mode, [loadBalancer]);
  });
}

const MOST_ADOPTED = 100;
const MOST_REFUSALS_NAMED = 5;

/** Adopts watched load balancers of any projects. One that is refused stops no other, and is named at the end. */
export async function adoptWatched(user: User, given: string[]): Promise<void> {
  const ids = [...new Set(given)];
  if (ids.length > MOST_ADOPTED)
    throw new Refusal('invalid', `Adopt at most ${MOST_ADOPTED} load balancers at a time.`);
  const reached = [];
  for (const id of ids) {
    const [head, project] = await reach(user, 'load balancer', findLoadBalancerHead, id);
    demand(may(user, project, 'editor'));
    reached.push({ ...head, label: `${head.name} in ${project.name}` });
  }
  const refused: string[] = [];
  for (const { id, label } of reached.filter(({ mode }) => mode === 'watched')) {
    const refusal = await setMode(user, id, 'managed').catch(asRefusal);
    if (refusal) refused.push(`${label}: ${refusal.message}`);
  }
  if (refused.length > 0)
    throw new Refusal(
      'conflict',
      [
        `${countOf(refused.length, 'load balancer')} of ${ids.length} could not be adopted.`,
        ...refused.slice(0, MOST_REFUSALS_NAMED),
      ].join(' '),
    );
}

/** It stays in Google Cloud as it is, and its history stays here. It comes back only if somebody asks, as a new one. */
export function forgetLoadBalancer(user: User, id: string): Promise<void> {
  return whileIdle(user, id, async (tx, loadBalancer, desired) => {
    const emptied = await storeApplied(id, []);
    await updateLoadBalancer(id, { deletedAt: new Date(), forgotten: true });
    const keys = discover(loadBalancer.applied).loadBalancers.flatMap(keysOf);
    await leaveOut(tx.projectId, [...keys, ...loadBalancer.attached]);
    await passOn(tx, id, loadBalancer.applied, desired);
    await trackDrift(tx, emptied, undefined, { closeAs: 'released', by: user });
    await compareWaiting(tx);
    await audit(user, 'load-balancer.forget', `Forgot ${loadBalancer.name}.`, loadBalancer);
  });
}

async function whileIdle(
  user: User,
  id: string,
  work: (
    tx: ProjectTransaction,
    loadBalancer: LoadBalancerRow,
    desired: LoadBalancerDocument,
  ) => Promise<void>,
): Promise<void> {
  const [, project] = await reach(user, 'load balancer', findLoadBalancerHead, id);
  demand(may(user, project, 'editor'));
  await inProject(project.id, async (tx) => {
    const loadBalancer = await loadLoadBalancer(id);
    const [open] = await findChangeHeads({
      projectIds: [project.id],
      loadBalancerId: id,
      statuses: OPEN,
    });
    if (open)
      throw new Refusal('conflict', `The change “${open.title}” is open. Apply or withdraw it first.`);
    const desired = await findDesired(loadBalancer);
    if (loadBalancer.deletedAt || !desired)
      throw new Refusal('conflict', `Plumbline no longer has ${loadBalancer.name}.`);
    await work(tx, loadBalancer, desired);
  });
}
