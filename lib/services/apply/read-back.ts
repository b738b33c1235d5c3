import { findAppliedEndpoints, findBaselines, storeAppliedEndpoints } from '@/lib/db/baselines';
import { updateChange, type ChangeRow } from '@/lib/db/changes';
import type { ProjectTransaction } from '@/lib/db/client';
import { findEndpoints, storeEndpoints } from '@/lib/db/endpoint-lists';
import {
  findLoadBalancerHead,
  findOwners,
  insertLoadBalancer,
  loadLoadBalancer,
  storeOneApplied,
  updateLoadBalancer,
  type LoadBalancerHead,
  type LoadBalancerRow,
} from '@/lib/db/load-balancers';
import { findLive, findLiveDigests, storeSightings } from '@/lib/db/snapshots';
import { diffResource } from '@/lib/diff/diff';
import { endpointsLacking, holdsOwnEndpoints, type Endpoints } from '@/lib/diff/endpoints';
import { changedFields } from '@/lib/diff/merge';
import { namesWith, signedUrlKeyNamesOf, withKeyNames } from '@/lib/diff/signed-url-keys';
import { takeFields } from '@/lib/diff/take';
import { subjectOf } from '@/lib/model/document';
import { asObjects, sameJson, type JsonObject } from '@/lib/model/json';
import { partsOf, type Link } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import { canOwn } from '@/lib/model/subjects';
import { byLink } from '@/lib/plan/inputs';
import { keyNameOf } from '@/lib/plan/members';
import type { Step } from '@/lib/plan/types';
import { apartFrom } from '../drift/overlap';
import { trackDrift } from '../drift/track';
import { mayCompareLater } from './compare-later';
import type { Run } from './lease';

type Subject = Pick<Run, 'change' | 'project'> & Partial<Pick<Run, 'toCompare'>>;

/** A new load balancer's row is created with its first resource, so an apply that creates nothing leaves no row. */
export async function loadBalancerOf(run: Subject): Promise<LoadBalancerRow> {
  const { id, projectId, loadBalancerId, loadBalancerName, proposal } = run.change;
  if (loadBalancerId) return loadLoadBalancer(loadBalancerId);
  const created = await insertLoadBalancer(
    projectId,
    loadBalancerName,
    'managed',
    subjectOf(proposal.plan.revision),
  );
  await updateChange(id, { loadBalancerId: created.id });
  run.change = { ...run.change, loadBalancerId: created.id };
  return created;
}

/** Stores a new status that a wait has seen. An edit is left to the scan, which finds out who made it. */
export async function recordSightings(
  tx: ProjectTransaction,
  { project, change }: Subject,
  seen: Map<Link, Resource>,
): Promise<void> {
  const news = (await findLive([project.id], { links: [...seen.keys()] })).flatMap((last) => {
    const now = seen.get(linkOf(last));
    return now && !sameJson(last, now) && diffResource(last, now, { intent: 'neither' }).length === 0
      ? [now]
      : [];
  });
  if (news.length === 0) return;
  await storeSightings(project.id, byLink(news), new Map());
  if (change.loadBalancerId) await trackDrift(tx, await loadLoadBalancer(change.loadBalancerId), change);
}

/** Moves the live and the applied state together, so that no scan can take a step for drift. */
export async function recordReadBack(
  tx: ProjectTransaction,
  run: Subject,
  step: Step,
  found: Resource | undefined,
  readBack: Resource | undefined,
): Promise<void> {
  const { projectId } = run.change;
  const link = step.resource;
  if (partsOf(link).project !== run.project.name) return;
  await storeSightings(projectId, new Map([[link, readBack]]), await findLiveDigests(projectId, link));
  if (!canOwn(subjectOf(run.change.proposal.plan.revision), partsOf(link).collection)) return;

  const owner = await ownerOf(run, step);
  if (owner.deletedAt && readBack) await updateLoadBalancer(owner.id, { deletedAt: null });
  const [applied] = owner.links.includes(link) ? await findBaselines(projectId, [link]) : [];
  const written = readBack ? withoutUntouchedDrift(run.change, step, applied, found, readBack) : [];
  const { revision, restoredDrift = [] } = run.change.proposal.plan;
  // What is restored in other resources is no part of this step.
  const restored = restoredDrift.filter(({ resource }) => resource === link);
  const [next] = restored.length > 0 ? takeFields(written, revision.resources, restored) : written;
  await storeOneApplied(owner, link, next && withOwnKeys(next, applied, step));
  if (readBack && holdsOwnEndpoints(readBack)) await recordEndpoints(run.change, step, readBack);
  if (run.toCompare && (await mayCompareLater(owner, link, readBack))) run.toCompare.add(owner.id);
  else await trackDrift(tx, await loadLoadBalancer(owner.id), run.change);
}

/** A signed URL key that somebody else added or deleted must not become the applied state. */
function withOwnKeys(resource: Resource, applied: Resource | undefined, step: Step): Resource {
  if (!applied || step.method === 'insert') return resource;
  const names = signedUrlKeyNamesOf(applied);
  const isKeyCall = step.method.endsWith('SignedUrlKey');
  return withKeyNames(
    resource,
    isKeyCall ? namesWith(names, keyNameOf(step), step.method === 'addSignedUrlKey') : names,
  );
}

/** A group's body doesn't hold its endpoints, so they follow from the call that Google has carried out. */
async function recordEndpoints(
  { projectId, proposal }: ChangeRow,
  step: Step,
  group: Resource,
): Promise<void> {
  const link = linkOf(group);
  const named = asObjects(step.request?.body?.networkEndpoints);
  const afterCall = (before: Endpoints): JsonObject[] => {
    const others = step.method === 'insert' ? [] : endpointsLacking(group, before.get(link) ?? [], named);
    return step.method.startsWith('attach') ? [...others, ...named] : others;
  };
  const live = afterCall(await findEndpoints(projectId, [link]));
  const applied = afterCall(await findAppliedEndpoints(projectId, [link]));
  // What was detached by hand, and is no longer wanted, needs no call.
  const dropped = endpointsLacking(group, applied, [
    ...live,
    ...(proposal.plan.revision.endpoints?.[link] ?? []),
  ]);
  await storeEndpoints(projectId, new Map([[link, live]]));
  await storeAppliedEndpoints(projectId, new Map([[link, endpointsLacking(group, applied, dropped)]]));
}

/** A resource can pass to another load balancer between a change's proposal and its apply. */
async function ownerOf(
  run: Subject,
  { method, resource }: Step,
): Promise<Pick<LoadBalancerHead, 'id' | 'projectId' | 'links' | 'footprint' | 'deletedAt'>> {
  const { loadBalancerId } = run.change;
  const own = (loadBalancerId && (await findLoadBalancerHead(loadBalancerId))) || (await loadBalancerOf(run));
  if (method === 'insert' || own.links.includes(resource)) return own;
  const other = (await findOwners(own.projectId, [resource])).get(resource);
  return other ? { ...other, deletedAt: null } : own;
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
