import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { withoutFields, type FieldAddress } from '@/lib/diff/diff';
import { changedFields, overlapping } from '@/lib/diff/merge';
import { takeFields } from '@/lib/diff/take';
import { toDesired } from '@/lib/diff/writable';
import { documentOf, ownedResources, withoutResource, type LoadBalancerDocument } from '@/lib/model/document';
import { asObject, asStrings } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import type { Problem } from '@/lib/model/problem';
import { collectionOf, describeLink, linkOf, type Resource } from '@/lib/model/resource';
import { writtenBy } from './execution';
import { losesEphemeralIp } from './frontends';
import { byLink } from './inputs';
import { lossesOf } from './losses';
import { canMigrate, stageOfPart } from './migration';
import { partialRevision, withEntryFrom } from './partial-revision';
import { planChange } from './plan';
import { checksumOf } from './premises';
import { inWords, placeOf, planError } from './problems';
import { EDIT_CONFLICT, STILL_NEEDED } from './rebase';
import { FIREWALL_STAYS } from './removals';
import { restorable, type Done } from './restorable';
import type { Plan, PlanInput, Risk, Step } from './types';

export const LATER_STAGE = 'later-stage';

export type UndoInput = Pick<
  PlanInput,
  'current' | 'live' | 'liveEndpoints' | 'applied' | 'ignored' | 'justIssued' | 'unread'
> & {
  plan: Plan;
  /** The desired state that the plan was made from; nothing for a new load balancer. */
  before: LoadBalancerDocument | undefined;
  /** The indexes of the steps that were carried out. */
  done: number[];
  surroundings: Resource[];
  /** Whether another load balancer owns a resource now. */
  isAnothers?: (link: Link) => boolean;
  /** Nobody reviews a rollback, so it leaves alone what was edited by hand. */
  isRollback?: boolean;
};

/** Plans how to reverse all or some of a plan's steps. Changes that were applied since then stay. */
export function planUndo(input: UndoInput): Plan {
  const { plan, current, applied, ignored, surroundings, isAnothers = () => false } = input;
  const before = input.before ?? documentOf([], plan.revision.name, plan.revision.subject);
  const steps = input.done.toSorted((a, b) => a - b).map((index) => plan.steps[index]);
  const after = steps.length === plan.steps.length ? plan.revision : partialRevision(plan, before, steps);
  const done: Done = { steps, before, after, surroundings };

  const possible = restorable(done);
  const released = releasedBy(done);
  const spared = input.isRollback ? handEditsToSpare(done, input) : [];
  const goal = withEditedResources(
    released.filter(isAnothers).reduce(withoutResource, possible.document),
    after,
    spared,
  );
  const takenBack = surroundings.filter((one) => released.includes(linkOf(one)) && !isAnothers(linkOf(one)));
  const found = firstStates(done);
  const handEdits = overwrittenHandEdits(done, found);
  const unwritten = [...handEdits, ...internalIps(done, goal)];
  const undo = planChange({
    base: after,
    current,
    draft: { ...goal, resources: takeFields(goal.resources, found, unwritten) },
    live: [...byLink([...input.live, ...takenBack]).values()],
    applied: applied && [...byLink([...takenBack, ...applied]).values()],
    surroundings,
    unread: input.unread,
    liveEndpoints: input.liveEndpoints,
    ignored,
    spared,
    justIssued: input.justIssued,
    isRollback: input.isRollback,
  });

  const revision = {
    ...undo.revision,
    resources: takeFields(undo.revision.resources, goal.resources, unwritten),
  };
  const reversed = changedFields(after.resources, before.resources, { intent: 'neither' });
  const left = overlapping(spared, [...reversed, ...handEdits]);
  const overtaken = laterStages(done, current);
  return {
    ...undo,
    ...(overtaken.length > 0 && { steps: [] }),
    revision,
    checksum: checksumOf(revision, undo.steps, undo.premises),
    problems: [...overtaken, ...undo.problems.map(inUndoWords)],
    risks: [
      ...lossesOf(steps, before, surroundings),
      ...possible.risks,
      ...left.map((field) => staysAsEdited(field, before)),
      ...undo.steps.flatMap((step) => unissuedCertificate(step, undo)),
      ...undo.problems
        .filter(({ rule }) => LEFT_IN_PLACE.includes(rule))
        .map(({ resource, message }) => notRestored(resource, message)),
      ...undo.risks,
    ],
    restoredDrift: [...handEdits, ...overlapping(reversed, left).filter(({ path }) => path !== '')],
  };
}

/** The warnings that say that part of a change is not taken back. */
const LEFT_IN_PLACE = [FIREWALL_STAYS, STILL_NEEDED, 'still-in-use', 'not-deleted', 'edit-is-ignored'];

const notRestored = (resource: Link, message: string): Risk => ({
  kind: 'cannot-restore',
  resource,
  message,
});

const staysAsEdited = (field: FieldAddress, { resources }: LoadBalancerDocument): Risk =>
  notRestored(
    field.resource,
    `Somebody ${field.path ? 'changed' : 'deleted'} ${placeOf(field)} outside Plumbline. ${resources.some((one) => linkOf(one) === field.resource) ? 'That stays' : 'So it is not deleted. The edit stays'}, and shows as drift.`,
  );

/** With no old certificate to serve meanwhile, there is no wait. */
function unissuedCertificate({ method, resource, result }: Step, { steps }: Plan): Risk[] {
  if (
    method !== 'insert' ||
    !result?.managed ||
    steps.some((step) => step.wait && step.resource === resource)
  )
    return [];
  const domains = inWords(asStrings(asObject(result.managed).domains));
  return [
    notRestored(
      resource,
      `The ${describeLink(resource)} is recreated, and Google must issue it again. HTTPS for ${domains} does not work with it until then, which can take hours.`,
    ),
  ];
}

/** All drift, but in a new resource only what came after the steps: a replacement carries drift along. */
function handEditsToSpare({ steps, before, after, surroundings }: Done, input: UndoInput): FieldAddress[] {
  const { live, applied = after.resources, ignored = [] } = input;
  const old = byLink(before.resources);
  const last = new Map(steps.filter(({ wait }) => !wait).map(({ resource, result }) => [resource, result]));
  const written = [...last.values()].filter((result) => result !== undefined);
  const drift = withoutFields(changedFields(applied, live, { surroundings }), ignored);
  const inNewOnes = drift.filter(({ resource, path }) => !old.has(resource) && path !== '');
  return [
    ...drift.filter(({ resource }) => old.has(resource)),
    ...overlapping(
      inNewOnes,
      changedFields(written, live, { surroundings }).filter(({ path }) => path !== ''),
    ),
  ];
}

/** A new resource that somebody has edited since is not deleted, and neither is what it uses. */
function withEditedResources(
  goal: LoadBalancerDocument,
  after: LoadBalancerDocument,
  edits: FieldAddress[],
): LoadBalancerDocument {
  const wanted = byLink(goal.resources);
  const made = new ResourceGraph(after.resources.filter((resource) => !wanted.has(linkOf(resource))));
  return edits
    .flatMap(({ resource, path }) => (path && made.at(resource)) || [])
    .flatMap((resource) => made.downstreamOf(resource))
    .reduce((document, resource) => withEntryFrom(after, document, linkOf(resource)), goal);
}

/** Google takes a migration back only in order, whichever resource a later stage moved. */
function laterStages({ before, after }: Done, current = after): Problem[] {
  const moved = (from: LoadBalancerDocument, to: LoadBalancerDocument): Link[] => {
    const now = byLink(to.resources.filter(canMigrate));
    return from.resources
      .filter((part) => stageOfPart(part) !== stageOfPart(now.get(linkOf(part)) ?? part))
      .map(linkOf);
  };
  if (moved(before, after).length === 0) return [];
  return moved(after, current).map((link) =>
    planError(
      LATER_STAGE,
      link,
      `A later stage of the migration has moved ${describeLink(link)}, and Google goes back only one stage at a time.`,
      'Go back stage by stage, on the migration’s page.',
    ),
  );
}

/** What left the load balancer without being deleted. */
function releasedBy({ steps, before, after }: Done): Link[] {
  const accounted = new Set([
    ...after.resources.map(linkOf),
    ...steps.flatMap(({ resource, wait }) => (wait ? [] : resource)),
  ]);
  return ownedResources(before)
    .map(linkOf)
    .filter((link) => !accounted.has(link));
}

/** Each resource that the steps changed or deleted, as they found it. */
function firstStates({ steps }: Done): Resource[] {
  const first = new Map(
    steps
      .filter(({ wait }) => !wait)
      .toReversed()
      .map(({ resource, expected }) => [resource, expected]),
  );
  return [...first.values()].flatMap((resource) => (resource ? toDesired(resource) : []));
}

/** Going back means back to what was live, also where that was not what was desired. */
function overwrittenHandEdits({ steps, before, surroundings }: Done, found: Resource[]): FieldAddress[] {
  const addresses = [...found, ...surroundings];
  const drift = changedFields(before.resources, found, { surroundings: addresses });
  return overlapping(
    drift.filter(({ path }) => path !== '' && path !== 'IPAddress'),
    writtenBy(steps),
  );
}

/** An internal IP that the server chose can be asked for again, and clients still use it. */
function internalIps({ steps }: Done, goal: LoadBalancerDocument): FieldAddress[] {
  const written = byLink(goal.resources);
  return steps.flatMap(({ method, resource, expected }) => {
    if (method !== 'delete' || !expected?.subnetwork) return [];
    const path = { addresses: 'address', forwardingRules: 'IPAddress' }[collectionOf(expected)];
    if (path === 'IPAddress' && losesEphemeralIp(expected)) return [];
    const isInternal = String(expected.addressType ?? expected.loadBalancingScheme).startsWith('INTERNAL');
    return path && isInternal && !written.get(resource)?.[path] ? [{ resource, path }] : [];
  });
}

const inUndoWords = (problem: Problem): Problem =>
  problem.rule === EDIT_CONFLICT
    ? { ...problem, fix: 'Undo the later change first, or make the edit in a new draft.' }
    : problem;
