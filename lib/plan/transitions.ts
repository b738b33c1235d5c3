import { labelOfPath } from '@/lib/catalog/describe-value';
import { graphOf } from '@/lib/catalog/graph/document-graph';
import type { ResourceGraph } from '@/lib/catalog/graph/graph';
import { comparisonOf } from '@/lib/diff/diff';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { partsOf, type Link } from '@/lib/model/link';
import { schemeOf } from '@/lib/model/load-balancer-types';
import type { Problem } from '@/lib/model/problem';
import { collectionOf, describeLink, linkOf, type Resource } from '@/lib/model/resource';
import { immutableKeys, type EndState } from './immutability';
import { inputsOf } from './inputs';
import { canMigrate, skippedState, stateKeyOf } from './migration';
import { planError, planWarning } from './problems';

/** What another tool's plan starts from. */
export interface Prior {
  document: LoadBalancerDocument;
  /** What the plan changes in place. One that it replaces is not among these. */
  updated: Link[];
}

/** The updates in another tool's plan that Google refuses, however sound their result would be. */
export function transitionProblems(
  { document: before, updated }: Prior,
  after: LoadBalancerDocument,
): Problem[] {
  const endState: EndState = {
    inputs: inputsOf({ base: before, draft: after, live: before.resources }, before, after),
    planned: new Set(after.resources.map(linkOf)),
    future: graphOf(after),
    comparison: comparisonOf(before.resources, after.resources, { intent: 'after' }),
  };
  return updated.flatMap((link) => {
    const [old, next] = [endState.inputs.liveOwned.get(link), endState.future.at(link)];
    return old && next ? problemsOfUpdate(old, next, endState) : [];
  });
}

const SCHEME = 'loadBalancingScheme';

function problemsOfUpdate(old: Resource, next: Resource, endState: EndState): Problem[] {
  const keys = immutableKeys(old, next, endState);
  const migrates = canMigrate(old) && canMigrate(next);
  const fixed = keys.filter((key) => !migrates || key !== SCHEME);
  return [
    ...fixed.map((key) =>
      planError(
        'immutable-field',
        { resource: linkOf(old), path: key },
        `Google cannot make this change to “${labelOfPath(collectionOf(old), key)}” in place, and the plan updates ${describeLink(linkOf(old))} without replacing it.`,
        'Keep the old value, or replace the resource: give it a new name, or plan with -replace.',
      ),
    ),
    ...(migrates ? migrationProblems(old, next, keys.includes(SCHEME), endState) : []),
  ];
}

function migrationProblems(
  old: Resource,
  next: Resource,
  isSchemeFixed: boolean,
  { inputs }: EndState,
): Problem[] {
  const resource = linkOf(old);
  const stateKey = stateKeyOf(old);
  const skipped = skippedState(old, next);
  if (schemeOf(old) === schemeOf(next))
    return skipped
      ? [
          planError(
            'migration-order',
            { resource, path: stateKey },
            `Google takes the migration states only in order, and this change skips ${skipped}.`,
            `Apply ${skipped} first, and wait six minutes before the next state.`,
          ),
        ]
      : [];

  const at = { resource, path: SCHEME };
  const change = `Google refuses to change the scheme from ${schemeOf(old)} to ${schemeOf(next)}`;
  const isForward = schemeOf(old) === 'EXTERNAL';
  const behind = inputs.live.downstreamOf(old);
  const isRule = collectionOf(old) === 'forwardingRules';
  // A rule's own state is that of its buckets, and it needs none without them.
  const needsState = !isRule || behind.some((one) => collectionOf(one) === 'backendBuckets');
  const lacksServices = !behind.some((one) => collectionOf(one) === 'backendServices');
  if (isRule && !needsState && leadsOutside(behind, inputs.live) && (lacksServices || !isSchemeFixed))
    return [
      planWarning(
        'unchecked',
        at,
        'Not checked: the scheme changes in place only if the backends behind this rule have migrated, and they are not all in this plan.',
        'Check their schemes by hand.',
      ),
    ];
  if (skipped && (needsState || (lacksServices && isSchemeFixed)))
    return [
      planError(
        'migration-order',
        at,
        `${change} unless the migration state is TEST_ALL_TRAFFIC.`,
        isForward
          ? `Set ${stateKey} to PREPARE and then to TEST_ALL_TRAFFIC, each in a separate apply, and change the scheme last. Or replace the resource.`
          : `Set ${stateKey} to TEST_ALL_TRAFFIC in the same apply, or replace the resource.`,
      ),
    ];
  return isSchemeFixed
    ? [
        planError(
          'migration-order',
          at,
          `${change} before the backend services behind this rule have migrated.`,
          'Migrate the backend services first, or replace the rule.',
        ),
      ]
    : [];
}

const leadsOutside = (resources: Resource[], graph: ResourceGraph): boolean =>
  resources
    .flatMap((resource) => graph.referencesOf(resource))
    .some(({ link }) => /^(target|urlMaps|backend)/.test(partsOf(link).collection) && !graph.at(link));
