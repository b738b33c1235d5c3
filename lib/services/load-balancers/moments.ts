import { findLoadBalancerHead, findOwners, type LoadBalancerHead } from '@/lib/db/load-balancers';
import type { ProjectRow } from '@/lib/db/projects';
import { findRevisionAt } from '@/lib/db/revisions';
import { findScansAround } from '@/lib/db/scans';
import { findLive } from '@/lib/db/snapshots';
import { withoutFields, type FieldChange } from '@/lib/diff/diff';
import { holdsOwnEndpoints, type Endpoints } from '@/lib/diff/endpoints';
import { describeRulePath } from '@/lib/diff/ignore-paths';
import { changedFields } from '@/lib/diff/merge';
import { takeFields } from '@/lib/diff/take';
import { toDesired } from '@/lib/diff/writable';
import { ownedResources, withoutResource } from '@/lib/model/document';
import { isProjectNumber, partsOf } from '@/lib/model/link';
import { collectionOf, describeLink, linkOf, type Resource } from '@/lib/model/resource';
import { inUtc, type Time } from '@/lib/model/time';
import { isHidden } from '@/lib/model/unread';
import { capitalised } from '@/lib/model/words';
import type { User } from '@/lib/records/accounts';
import { demand, may, reach } from '../access';
import { proposeDocument, type Notes } from '../changes/propose';
import { timeSchema } from '../drift/decisions';
import {
  differencesBetween,
  endpointDifferences,
  isDeletedKey,
  isPolicy,
  isTracked,
  KEY_IS_GONE,
} from '../drift/differences';
import { ignoredFields, takeIgnored } from '../drift/ignored-fields';
import { scanCutoff } from '../drift/overdue';
import { historyHorizon } from '../drift/upkeep';
import { readInput } from '../input';
import { isRefusal, Refusal } from '../refusal';
import { runtime } from '../runtime';
import type { Moment, MomentsCompared } from '../views/load-balancers';
import { reachEditable } from './editable';
import {
  endpointsOf,
  footprintAbroad,
  footprintOf,
  foreignLinksIn,
  partsAmong,
  projectsShownOn,
} from './footprint';

const MOST_NAMED = 12;

/** What was live at a moment, drift included, as far as scans and applies had seen by then. */
export async function getMoment(user: User, id: string, at: Time): Promise<Moment> {
  const [loadBalancer] = await reach(user, 'load balancer', findLoadBalancerHead, id);
  return (await lookBack(loadBalancer, at)).moment;
}

export async function compareMoments(user: User, id: string, from: Time, to: Time): Promise<MomentsCompared> {
  const [loadBalancer, project] = await reach(user, 'load balancer', findLoadBalancerHead, id);
  const looks = await Promise.all([from, to].map((at) => lookBack(loadBalancer, at)));
  const foreign = foreignLinksIn(looks.flatMap(({ footprint }) => footprint));
  const shown = await projectsShownOn(user, project, foreign);
  const unchecked = foreign
    .map((link) => partsOf(link).project)
    .filter((name) => !shown.some((one) => one.name === name))
    .map((name) =>
      isProjectNumber(name)
        ? `Its resources in project ${name} were not compared. Their links use the project’s number, and Plumbline knows only its id.`
        : `Its resources in ${name} were not compared. That project must be in Plumbline, and you need a role in it.`,
    );
  const changes: FieldChange[] = [];
  for (const where of shown) {
    const sides = await Promise.all(
      looks.map(async ({ moment, footprint }) => {
        const at = new Date(moment.at);
        if (where === project) return { at, resources: footprint.filter(isTracked) };
        const resources = (await footprintAbroad(where.id, footprint, at)).filter(isTracked);
        const isUsed = foreignLinksIn(footprint).some((link) => partsOf(link).project === where.name);
        return { at, resources, isUnread: isUsed && resources.length === 0 };
      }),
    );
    const unread = sides.find(({ isUnread }) => isUnread);
    if (unread) {
      unchecked.push(`Its resources in ${where.name} had not been read at ${inUtc(unread.at)}.`);
      continue;
    }
    const compared = await changesBetween(where.id, sides[0], sides[1]);
    changes.push(...compared.changes);
    unchecked.push(...compared.unchecked);
    for (const side of sides) unchecked.push(...(await doubtsAbout(where, side)));
  }
  return { changes, unchecked: [...new Set(unchecked)] };
}

type Side = { at: Date; resources: Resource[] };

async function changesBetween(projectId: string, first: Side, second: Side): Promise<MomentsCompared> {
  // What only entered or left the footprint was neither made nor deleted. The reference to it shows the change.
  async function completed({ at, resources }: Side, other: Side): Promise<[Resource[], Endpoints]> {
    const held = new Set(resources.map(linkOf));
    const candidates = other.resources.filter((resource) => collectionOf(resource) !== 'forwardingRules');
    const links = candidates.map(linkOf).filter((link) => !held.has(link));
    const all = [...resources, ...(await findLive([projectId], { links, at }))];
    return [all, await endpointsOf(projectId, all, at)];
  }
  const [[before, endpointsBefore], [after, endpointsAfter]] = [
    await completed(first, second),
    await completed(second, first),
  ];
  const unread = ({ at, resources }: Side, endpoints: Endpoints): string[] =>
    resources
      .filter((resource) => holdsOwnEndpoints(resource) && !endpoints.has(linkOf(resource)))
      .map(
        (group) => `The endpoints of the ${describeLink(linkOf(group))} had not been read at ${inUtc(at)}.`,
      );
  return {
    changes: [
      ...differencesBetween(before, after),
      ...endpointDifferences(after, endpointsBefore, endpointsAfter),
    ],
    unchecked: [...unread(first, endpointsBefore), ...unread(second, endpointsAfter)],
  };
}

/** Why what is stored for a moment may not be what was live then. */
async function doubtsAbout({ id, name }: ProjectRow, { at, resources }: Side): Promise<string[]> {
  const intervalMs = runtime().settings.scanIntervalSeconds * 1000;
  if (at.getTime() > Date.now() + intervalMs) return [`${inUtc(at)} is in the future.`];
  const [last, next] = await findScansAround(id, at);
  const sinceLastMs = at.getTime() - (last?.startedAt.getTime() ?? 0);
  if (last && !next && last.startedAt < scanCutoff(at))
    return [`${name} has not been scanned since ${inUtc(last.startedAt)}.`];
  const failures = [next, (!next || sinceLastMs < intervalMs) && last].flatMap((scan) =>
    scan ? scan.failures : [],
  );
  return resources.some((resource) => isHidden(linkOf(resource), failures))
    ? [`Around ${inUtc(at)}, scans could not read all its resources in ${name}.`]
    : [];
}

const leftAbroad = (name: string): string =>
  `Its resources in ${name}: A restore does not change other projects.`;

/** Of what has changed since a moment, what a restore leaves as it is: a sentence for each, which may repeat. */
export async function listUnrestorable(user: User, id: string, changes: FieldChange[]): Promise<string[]> {
  const [{ projectId, links, attached }, project] = await reach(
    user,
    'load balancer',
    findLoadBalancerHead,
    id,
  );
  const unignored = new Set(withoutFields(changes, await ignoredFields(id)));
  const owners = await findOwners(
    projectId,
    changes.map(({ resource }) => resource),
  );
  function whyNot(change: FieldChange): string | undefined {
    const { resource, path, before } = change;
    if (!unignored.has(change)) return 'An ignore rule covers it.';
    if (path === 'id') return 'It was deleted and recreated, and the old one cannot be restored.';
    if (isDeletedKey(change)) return KEY_IS_GONE;
    if (links.includes(resource)) return undefined;
    if (isPolicy(resource)) return 'A Cloud Armor policy is restored on its own page.';
    if (owners.has(resource)) return `It belongs to ${owners.get(resource)?.name}.`;
    if (path !== '') return 'No load balancer here owns it.';
    return before || attached.includes(resource)
      ? undefined
      : 'It will no longer be used, and is not deleted.';
  }
  return changes.flatMap((change) => {
    const { project: where, collection } = partsOf(change.resource);
    // The sentence goes into a change, whose readers may have no role in another project.
    if (where !== project.name) return leftAbroad(where);
    const reason = whyNot(change);
    const isField = change.path !== '' && change.path !== 'id';
    const field = isField ? `, ${describeRulePath(collection, change.path)}` : '';
    return reason ? `${capitalised(describeLink(change.resource))}${field}: ${reason}` : [];
  });
}

/** Proposes the change that makes the load balancer what it was then. Drift since then goes with it. */
export async function proposeRestore(
  user: User,
  id: string,
  at: Time,
  notes: Notes = {},
): Promise<{ id: string }> {
  const { loadBalancer, project, desired } = await reachEditable(user, id);
  demand(may(user, project, 'editor'));
  const { moment } = await lookBack(loadBalancer, at);
  // What was part of it then, still exists and is no longer its own, is referred to and not made again.
  const others = moment.document.resources.map(linkOf).filter((link) => !loadBalancer.links.includes(link));
  const kept = (await findLive([project.id], { links: others })).map(linkOf);
  const document = takeIgnored(
    kept.reduce(withoutResource, moment.document),
    desired,
    await ignoredFields(id),
  );
  const { changes } = await compareMoments(user, id, at, new Date().toISOString());
  // Whether or not it differs, which the author may have no role to see.
  const abroad = loadBalancer.foreign.map((link) => leftAbroad(partsOf(link).project));
  const left = [...new Set([...abroad, ...(await listUnrestorable(user, id, changes))])];
  const lines = [
    ...left.slice(0, MOST_NAMED),
    ...(left.length > MOST_NAMED ? [`And ${left.length - MOST_NAMED} more.`] : []),
  ];
  return proposeDocument(
    user,
    { loadBalancerId: id, revertDrift: true, keepAttached: kept },
    { ...document, name: loadBalancer.name },
    {
      ...notes,
      title: notes.title || `Restore ${loadBalancer.name} to ${inUtc(new Date(moment.at))}`,
      description: [notes.description, left.length > 0 && ['This does not restore:', ...lines].join('\n')]
        .filter(Boolean)
        .join('\n\n'),
    },
  ).catch((error: unknown) => {
    if (left.length === 0 || !isRefusal(error) || error.code !== 'nothing-to-change') throw error;
    throw new Refusal('conflict', `There is nothing to restore. ${lines.join(' ')}`);
  });
}

async function lookBack(
  loadBalancer: LoadBalancerHead,
  time: Time,
): Promise<{ moment: Moment; footprint: Resource[] }> {
  const { id, name, deletedAt } = loadBalancer;
  const at = readInput(timeSchema('The point in time'), time);
  const horizon = historyHorizon();
  if (horizon && at < horizon)
    throw new Refusal('invalid', `History is kept only back to ${inUtc(horizon)}.`);
  if (loadBalancer.forgotten && deletedAt && at > deletedAt)
    throw new Refusal('invalid', `${name} was forgotten at ${inUtc(deletedAt)}. Choose an earlier time.`);
  const revision = await findRevisionAt(id, at);
  if (!revision)
    throw new Refusal('invalid', `Plumbline has no record of ${name} at ${inUtc(at)}. Choose a later time.`);

  const desired = ownedResources(revision.document);
  const footprint = await footprintOf(loadBalancer, at);
  const live = await partsAmong(loadBalancer.projectId, footprint, desired);
  // The revision is the starting point because it holds the references to secrets, which Google never returns.
  const resources = takeFields(desired, live.map(toDesired), changedFields(desired, live, {}));
  const endpoints = Object.fromEntries(await endpointsOf(loadBalancer.projectId, live, at));
  return {
    footprint,
    moment: {
      at: at.toISOString(),
      revision: revision.number,
      document: {
        ...revision.document,
        resources,
        endpoints: Object.keys(endpoints).length > 0 ? endpoints : undefined,
      },
      policies: footprint.filter((resource) => isPolicy(linkOf(resource)) && !live.includes(resource)),
    },
  };
}
