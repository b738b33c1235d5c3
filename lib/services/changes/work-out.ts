import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { withPurpose, type Aim } from '@/lib/change/covered';
import type { ChangeKind } from '@/lib/change/life';
import { matchOverrides } from '@/lib/change/overrides';
import type { Asked, Override, Proposal } from '@/lib/change/stored';
import type { ProjectRow } from '@/lib/db/projects';
import { findUnconfirmedLinks } from '@/lib/db/step-runs';
import { toDesired } from '@/lib/diff/writable';
import { ownedResources, withResource, type LoadBalancerDocument } from '@/lib/model/document';
import { asList, asObjects, sameJson, type Json } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import { isError, type Problem } from '@/lib/model/problem';
import { linkOf, type Resource } from '@/lib/model/resource';
import { unreadAt, type Unread } from '@/lib/model/unread';
import { countOf } from '@/lib/model/words';
import { byLink } from '@/lib/plan/inputs';
import { graphAfter } from '@/lib/plan/journeys';
import { needsWholeProject } from '@/lib/plan/neighbourhood';
import { planChange } from '@/lib/plan/plan';
import type { Plan } from '@/lib/plan/types';
import { describeLinks } from '@/lib/plan/problems';
import { rebase } from '@/lib/plan/rebase';
import { unreadInWords, unreadThatMatters } from '@/lib/plan/unread';
import type { User } from '@/lib/records/accounts';
import { judgeForReaders } from '@/lib/validation/quotes';
import type { StateBefore } from '@/lib/validation/verdict';
import { demand } from '../access';
import { findJustIssued } from '../apply/waits';
import { ignoredFields } from '../drift/ignored-fields';
import { reachEditable, type Editable } from '../load-balancers/editable';
import { endpointsOf } from '../load-balancers/footprint';
import { referredTo } from '../projects/surroundings';
import { Refusal } from '../refusal';
import { privateKeyProblems } from '../secrets/sealing';
import { refusingFor } from '../visibility';
import { assess } from './assess';
import { freshNeighbourhood, refuseUnread, widened, type Surroundings } from './fresh-surroundings';
import { mayInOtherProjects } from './other-projects';
import { checkOwnership } from './ownership';
import { revertedBy } from './pending-reverts';

export interface Intent extends Asked, Pick<Aim, 'purpose'> {
  kind: Exclude<ChangeKind, 'undo' | 'rollback' | 'terraform'>;
  project: ProjectRow;
  loadBalancerId: string | null;
  name: string;
}

/** A plan that has not run yet. */
export type Planned = { loadBalancerId: string; plan: Plan };

/** Reads, validates and plans. It writes nothing to Google. With `earlier`, it foresees the plan that follows those. */
export async function workOut(
  user: User,
  intent: Intent,
  overrides: Override[],
  earlier: Planned[] = [],
): Promise<Proposal> {
  const { project, loadBalancerId, name } = intent;
  const existing = loadBalancerId ? after(earlier, await reachEditable(user, loadBalancerId)) : undefined;
  const document = mergedWith(existing?.desired, intent);
  const [unconfirmed] = await Promise.all([
    findUnconfirmedLinks(project.id, name),
    checkOwnership(project, loadBalancerId, name, document),
  ]);
  demand(await mayInOtherProjects(user, project, 'editor', { before: existing?.desired, after: document }));
  const owned = [...(existing?.loadBalancer.links ?? []), ...unconfirmed];
  const besides = [...owned, ...revertedBy(intent).map(({ resource }) => resource)];
  const near = await freshNeighbourhood(project, [document, existing?.desired], besides);
  // An earlier plan may have tied any other part of the project to this one.
  const read = earlier.length > 0 ? await widened(near) : near;
  const around = { ...read, surroundings: resultsOf(earlier, read.surroundings) };
  return proposalFor(intent, document, existing, new Set(owned), overrides, around).catch(
    refusingFor(user, project),
  );
}

const resultsOf = (earlier: Planned[], resources: Resource[]): Resource[] =>
  earlier.reduce(
    (before, { plan }) => graphAfter(plan.steps, new ResourceGraph(before)).resources,
    resources,
  );

function after(earlier: Planned[], editable: Editable): Editable {
  const { loadBalancer } = editable;
  const own = earlier.filter(({ loadBalancerId }) => loadBalancerId === loadBalancer.id);
  const desired = own.at(-1)?.plan.revision;
  if (!desired) return editable;
  const links = ownedResources(desired).map(linkOf);
  const applied = resultsOf(own, loadBalancer.applied).filter((one) => links.includes(linkOf(one)));
  return { ...editable, desired, loadBalancer: { ...loadBalancer, links, applied } };
}

/** The draft together with the revisions made since it began. */
function mergedWith(
  latest: LoadBalancerDocument | undefined,
  { base, document }: Asked,
): LoadBalancerDocument {
  if (!base || !latest) return document;
  const rebased = rebase([base, document, latest]);
  if (rebased.conflicts.length === 0) return rebased.document;
  const message = `This has ${countOf(rebased.conflicts.length, 'conflict')} with later revisions. Nothing has been changed.`;
  throw new Refusal('invalid', message, rebased.problems.filter(isError), 'draft-behind');
}

async function proposalFor(
  intent: Intent,
  merged: LoadBalancerDocument,
  existing: Editable | undefined,
  owned: Set<Link>,
  overrides: Override[],
  around: Surroundings,
): Promise<Proposal> {
  const { kind, project, loadBalancerId, document, revert, remove, job, purpose, base: draftedFrom } = intent;
  const { surroundings, unread, whole } = around;
  const before = existing?.desired;
  const live = surroundings.filter((resource) => owned.has(linkOf(resource)));
  const stateBefore = { surroundings, unread, live, base: before };

  refuseInvalid(stateBefore, document, merged, overrides);
  const base = draftedFrom ?? before;
  // The planner deletes what a base has and a draft lacks, so what is to go is counted as owned.
  const strays = surroundings.filter((resource) => remove?.includes(linkOf(resource)));
  const withStrays = (revision?: LoadBalancerDocument): LoadBalancerDocument | undefined =>
    revision && strays.map(toDesired).reduce(withResource, revision);
  const plan = planChange({
    base: withStrays(base),
    current: withStrays(before),
    draft: document,
    live: [...live, ...strays],
    liveEndpoints: await endpointsOf(project.id, live),
    applied: existing && [...existing.loadBalancer.applied, ...strays],
    surroundings,
    unread,
    revert,
    justIssued: await findJustIssued(project, [before, document]),
    ignored: loadBalancerId ? await ignoredFields(loadBalancerId) : [],
  });
  if (whole && needsWholeProject(plan, surroundings))
    return proposalFor(intent, merged, existing, owned, overrides, await widened(around));
  // A deletion has no steps when all was deleted by hand, and must still be able to end the load balancer.
  if (plan.steps.length === 0 && kind !== 'delete' && !plan.problems.some(isError))
    throw nothingToChange(plan, owned, unread, before);
  const asked = { base: sameJson(base, before) ? undefined : base, document, revert, remove, job };
  return vet(
    project,
    existing?.loadBalancer,
    withPurpose(plan, purpose),
    { ...stateBefore, whole },
    { asked, overrides },
  );
}

/** Where it can, a problem points into the draft that its author sees. */
function refuseInvalid(
  stateBefore: StateBefore,
  draft: LoadBalancerDocument,
  merged: LoadBalancerDocument,
  overrides: Override[],
): void {
  const judge = judgeForReaders(stateBefore);
  const { errors } = judge(merged);
  if (merged === draft || matchOverrides(errors, overrides).size === errors.length)
    return refuseErrors(errors, overrides);
  refuseErrors(
    judge(draft).errors.filter((own) => errors.some(({ message }) => message === own.message)),
    overrides,
  );
  const message = 'Together with later revisions, this has errors. Revise it on the latest revision.';
  throw new Refusal('invalid', message, errors, 'draft-behind');
}

/** A write carries along the hand edits that stay. Each may be valid alone, and the two together not. */
function clashesWithDrift(plan: Plan, stateBefore: StateBefore, known: Problem[]): Problem[] {
  const calls = plan.steps.filter(({ wait }) => !wait);
  const results = new Map(calls.map(({ resource, result }) => [resource, result]));
  const drifted = new Set([
    ...[...plan.untouchedDrift, ...(plan.restoredDrift ?? [])].map(({ resource }) => resource),
    ...calls.filter(({ ignored }) => ignored?.length).map(({ resource }) => resource),
  ]);
  if (drifted.size === 0) return [];
  const live = byLink(stateBefore.live);
  const resources = plan.revision.resources.map((resource) => {
    const link = linkOf(resource);
    const state = drifted.has(link) && (results.get(link) ?? live.get(link));
    return state ? toDesired(state) : resource;
  });
  return judgeForReaders(stateBefore)({ ...plan.revision, resources })
    .errors.filter((error) =>
      [error, ...(error.clashesWith ?? [])].some(({ resource }) => results.get(resource)),
    )
    .filter(
      (error) => !known.some(({ rule, resource }) => rule === error.rule && resource === error.resource),
    )
    .map((error) => ({
      ...error,
      message: `With an edit made outside Plumbline, this would be invalid: ${error.message}`,
      fix: 'Accept or revert that drift first.',
      quickFix: undefined,
    }));
}

/** Every kind of proposal is made here, so that none can skip a check. */
export async function vet(
  project: ProjectRow,
  loadBalancer: { id: string; revision: number } | undefined,
  plan: Plan,
  stateBefore: StateBefore & Surroundings,
  { overrides: given = [], ...origin }: Pick<Proposal, 'asked' | 'undoes'> & { overrides?: Override[] },
): Promise<Proposal> {
  const { surroundings, unread, base: before } = stateBefore;
  const overrides = given.map((override) => ({
    ...override,
    resource: plannedLink(plan, override.resource),
  }));
  const refuse = origin.undoes ? refuseUndo : refuseErrors;
  refuseUnread(plan);
  refuse(plan.problems.filter(isError), []);
  const { errors, alreadyLive, warnings } = judgeForReaders(stateBefore)(plan.revision);
  refuse(errors, overrides);
  const clashes = clashesWithDrift(plan, stateBefore, [...errors, ...alreadyLive]);
  refuse(clashes, overrides);
  const keyErrors = await privateKeyProblems(project.id, plan);
  refuse(keyErrors, overrides);
  const { objections, ...assessment } = await assess(project, loadBalancer?.id ?? null, plan, stateBefore);
  // Google's checks can be wrong, and a way back has no draft in which to override them. There they are only shown.
  if (!origin.undoes) refuse(objections, overrides);
  const overridden = [...errors, ...clashes, ...keyErrors, ...objections];

  return {
    plan,
    ...origin,
    ...assessment,
    before,
    baseRevision: loadBalancer?.revision,
    surroundings: referredTo([...plan.revision.resources, ...(before?.resources ?? [])], surroundings),
    unread: unreadInWords(unreadThatMatters(unread, plan, surroundings), plan.steps),
    warnings,
    alreadyLive,
    overrides: [...matchOverrides(overridden, overrides)].map(([problem, { rule, reason }]) => ({
      rule,
      reason,
      problems: [problem],
    })),
  };
}

/** A replacement has a new name. */
const plannedLink = ({ steps }: Plan, link: Link | undefined): Link | undefined =>
  link && (steps.find(({ replaces }) => replaces === link)?.resource ?? link);

const ONLY_REGROUPED =
  'This only groups or orders the same hosts and paths differently, so no request is routed differently. A draft keeps the new grouping, and sends it with its next change to those rules.';

const groupingOf = ({ resources }: LoadBalancerDocument): Json =>
  resources
    .filter(({ hostRules }) => hostRules)
    .map(({ hostRules, pathMatchers }) => [
      asObjects(hostRules).map(({ hosts }) => asList(hosts)),
      asObjects(pathMatchers).map(({ pathRules }) => asObjects(pathRules).map(({ paths }) => asList(paths))),
    ]);

/** "Nothing to change" is true only if every resource involved was read. */
function nothingToChange(
  { problems, revision }: Plan,
  owned: Set<Link>,
  unread: Unread[],
  before: LoadBalancerDocument | undefined,
): Refusal {
  const isRegrouped = before && !sameJson(groupingOf(before), groupingOf(revision));
  const reasons = problems.map(({ message }) => message).join(' ') || (isRegrouped && ONLY_REGROUPED);
  const unknown = [...owned].filter((link) => unreadAt(unread, link));
  if (unknown.length === 0)
    return new Refusal(
      'invalid',
      reasons
        ? `There is nothing to change. ${reasons}`
        : 'There is nothing to change: what is live matches this already.',
      undefined,
      'nothing-to-change',
    );
  return new Refusal(
    'unavailable',
    `Nothing that could be read has to change, but ${describeLinks(unknown)} could not be read. ${unreadAt(unread, unknown[0])?.message}`,
  );
}

function refuseUndo(errors: Problem[]): void {
  if (errors.length > 0)
    throw new Refusal('conflict', `This cannot be undone now. ${errors[0].message}`, errors);
}

function refuseErrors(found: Problem[], overrides: Override[]): void {
  const overridden = matchOverrides(found, overrides);
  const errors = found.filter((error) => !overridden.has(error));
  if (errors.length === 0) return;
  const count = errors.length === 1 ? 'One error' : `${errors.length} errors`;
  throw new Refusal('invalid', `${count} must be fixed first. Nothing has been changed.`, errors);
}
