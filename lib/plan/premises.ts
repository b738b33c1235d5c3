import { normalise } from '@/lib/diff/normalise';
import { PathSet } from '@/lib/diff/path-set';
import { sha256Of } from '@/lib/diff/secrets';
import { takePaths } from '@/lib/diff/take';
import { isOwnable } from '@/lib/model/collections';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { canonicalJson, type Json } from '@/lib/model/json';
import { partsOf, type Link } from '@/lib/model/link';
import { pathsIn, type PlanInputs } from './inputs';
import { linksTakenUp } from './order';
import type { Plan, Premise, Step } from './types';

/** `compared` are the Cloud Armor policies on whose rules the review's verdict rests. */
export function premisesOf(steps: Step[], inputs: PlanInputs, compared: Link[]): Premise[] {
  const touched = new Set(steps.map(({ resource }) => resource));
  const used = steps.flatMap((step) =>
    linksTakenUp(step, inputs).filter(
      (link) => inputs.live.get(link) && partsOf(link).project === partsOf(step.resource).project,
    ),
  );
  const projects = new Set([...touched].map((link) => partsOf(link).project));
  const policies = compared.filter((link) => inputs.live.get(link) && projects.has(partsOf(link).project));
  return [...new Set([...touched, ...used, ...policies])].sort().map((resource: Link) => {
    const state = inputs.live.get(resource);
    const ignored = pathsIn(inputs.ignored, resource);
    // Networks and instance groups change all the time, for reasons unrelated to the plan.
    const contentMatters =
      touched.has(resource) || isPolicy(resource) || isOwnable(partsOf(resource).collection);
    return {
      resource,
      exists: state !== undefined,
      ...(state && contentMatters && { state }),
      ...(ignored.length > 0 && { ignored }),
    };
  });
}

const isPolicy = (link: Link): boolean => partsOf(link).collection === 'securityPolicies';

/** A digest of each Cloud Armor policy that a plan relies on and does not write. */
export const policiesBehind = ({ steps, premises }: Plan): Record<Link, string> =>
  Object.fromEntries(
    premises
      .filter(({ resource }) => isPolicy(resource) && !steps.some((step) => step.resource === resource))
      .map((premise) => [premise.resource, sha256Of(canonicalJson(essenceOf(premise)))]),
  );

export function checksumOf(revision: LoadBalancerDocument, steps: Step[], premises: Premise[]): string {
  const calls = steps.map(({ method, resource, after }) => [method, resource, after]);
  return sha256Of(canonicalJson([revision, calls, premises.map(essenceOf)]));
}

function essenceOf({ resource, exists, state, ignored = [] }: Premise): Json {
  if (!state) return [resource, exists];
  const nothing = { kind: state.kind, selfLink: state.selfLink };
  return [resource, normalise(takePaths(state, nothing, new PathSet(ignored)))];
}
