import { secretPathsOf } from '@/lib/catalog/catalog';
import { isCertificate } from '@/lib/catalog/rules/frontend/certificate-facts';
import { diffResource, type FieldChange } from '@/lib/diff/diff';
import { documentOf, type SetAsideValue } from '@/lib/model/document';
import type { Link } from '@/lib/model/link';
import { isError, type Problem } from '@/lib/model/problem';
import { describeLink, identityOf } from '@/lib/model/resource';
import { actionsFor } from './actions';
import type { EndState } from './immutability';
import { inputsOf, type PlanInputs } from './inputs';
import { journeysOf } from './journeys';
import { lacking } from './members';
import { requestsMovedBy } from './migration';
import { linksTakenUp, orderActions } from './order';
import { withEntryFrom } from './partial-revision';
import { uncheckedOrders } from './policy-rules';
import { checksumOf, premisesOf } from './premises';
import { planError, planWarning } from './problems';
import { rebase } from './rebase';
import { planRemovals } from './removals';
import { endStateOf, planReplacements } from './replacements';
import { risksOf, withTrafficStops } from './risks';
import { toSteps } from './sequence';
import { shadowsOf } from './shadows';
import { summaryOf } from './summary';
import { findTargets, type Target } from './targets';
import type { Plan, PlanInput, Step } from './types';
import { unreadDependencies } from './unread';
import { migrationWaits } from './waits/migration-settled';
import { healthWaits } from './waits/service-healthy';

/** The first half of a plan: what has to be done, before its effect on requests is followed. */
function workOutActions(input: PlanInput) {
  const origin = input.base ?? documentOf([], undefined, input.draft.subject);
  const base = input.current ?? origin;
  const rebased = rebase([origin, input.draft, base]);
  const inputs = inputsOf(input, base, rebased.document);

  const merged = findTargets(inputs);
  const { targets, revision: drafted, ...replacements } = planReplacements(merged.targets, inputs);
  const { deleted, kept, retained, ...removals } = planRemovals(targets, inputs);
  const revision = retained.reduce((document, link) => withEntryFrom(base, document, link), drafted);
  const endState = endStateOf(targets, inputs);
  const { actions, ...calls } = actionsFor(targets, deleted, endState);
  const problems = [
    ...unreadDependencies(actions, inputs),
    ...[rebased, merged, replacements, removals, calls].flatMap((stage) => stage.problems),
    ...orderActions(actions, endState),
    ...actions.flatMap((action) => usesDeleted(action, endState)),
    ...targets.flatMap((target) => lacksPrivateKey(target, inputs)),
  ];

  const isBlocked = problems.some(isError);
  const planned = isBlocked ? [] : [...actions, ...migrationWaits(actions, inputs)];
  return { base, inputs, merged, targets, revision, kept, endState, problems, isBlocked, planned };
}

/** Only the steps, without the waits for health. It is empty exactly when the plan is. */
export const bareStepsOf = (input: PlanInput): Step[] => toSteps(workOutActions(input).planned);

/** Works out the calls that carry the difference between a draft and its base over to what is live. */
export function planChange(input: PlanInput): Plan {
  const { base, inputs, merged, targets, revision, kept, endState, problems, isBlocked, planned } =
    workOutActions(input);
  const unguarded = toSteps(planned);
  const journeys = journeysOf(unguarded, inputs.live, [base, revision]);
  const waits =
    inputs.knowsProject && !input.isRollback ? healthWaits(planned, journeys.questions, endState) : [];
  const ordered = waits.length > 0 ? toSteps([...planned, ...waits]) : unguarded;
  const risks = isBlocked ? [] : risksOf(ordered, targets, endState, journeys.risks);
  const steps = withTrafficStops(ordered, risks);
  const changes = netChanges(steps, endState);
  const shadows = shadowsOf(steps, changes);
  const premises = premisesOf(steps, inputs, journeys.policies);
  const setAside = newlySetAside(inputs);
  const gone = new Set(steps.filter(({ method }) => method === 'delete').map(({ resource }) => resource));
  return {
    version: 2,
    steps,
    revision,
    problems,
    checksum: checksumOf(revision, steps, premises),
    summary: isBlocked
      ? ['This change has errors, so it cannot be applied.']
      : [
          ...summaryOf(ordered, journeys.summary, kept, setAside),
          ...requestsMovedBy(steps),
          ...shadows.summary,
        ],
    risks: [...risks, ...shadows.risks],
    unchecked: [...journeys.unchecked, ...uncheckedOrders(steps), ...shadows.unchecked],
    changes,
    setAside,
    kept,
    untouchedDrift: merged.untouchedDrift.filter(({ resource }) => !gone.has(resource)),
    premises,
  };
}

const newlySetAside = ({ base, draft }: PlanInputs): SetAsideValue[] =>
  lacking(draft.setAside ?? [], base.setAside ?? [], ({ resource, path }) => `${resource} ${path}`);

function netChanges(steps: Step[], { comparison }: EndState): FieldChange[] {
  const calls = steps.filter(({ method }) => method !== 'wait');
  const first = new Map(calls.toReversed().map((step) => [step.resource, step]));
  const last = new Map(calls.map((step) => [step.resource, step]));
  return [
    ...[...last].flatMap(([link, { result }]) => diffResource(first.get(link)?.expected, result, comparison)),
    // Endpoints and signed URL keys leave no trace in a body.
    ...calls.filter(({ expected, result }) => expected === result).flatMap(({ changes }) => changes),
  ];
}

function usesDeleted(step: Omit<Step, 'after'>, { inputs, planned }: EndState): Problem[] {
  const isDeleted = (link: Link): boolean =>
    inputs.draftOwned.has(link) && !planned.has(link) && !inputs.live.get(link);
  return linksTakenUp(step, inputs)
    .filter(isDeleted)
    .map((link) =>
      planError(
        'uses-deleted-resource',
        step.resource,
        `The ${describeLink(step.resource)} needs ${describeLink(link)}, which was deleted outside Plumbline.`,
        'Revert that deletion first, or together with this.',
      ),
    );
}

function lacksPrivateKey({ link, live, wanted }: Target, { knowsProject }: PlanInputs): Problem[] {
  if (live || !isCertificate(wanted) || wanted.managed) return [];
  if (secretPathsOf(wanted).length > 0) return [];
  return [
    (knowsProject ? planError : planWarning)(
      'private-key-needed',
      { resource: link, path: identityOf(wanted).api ? 'selfManaged.pemPrivateKey' : 'privateKey' },
      `The ${describeLink(link)} has to be created, and Google never returns a private key.`,
      'Give the private key again.',
    ),
  ];
}
