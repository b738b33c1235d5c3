import { moveResources } from '@/lib/catalog/graph/document-graph';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { repoint } from '@/lib/catalog/graph/references';
import { comparisonOf } from '@/lib/diff/diff';
import { onAddress } from '@/lib/edit/frontends';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { partsOf, type Link } from '@/lib/model/link';
import type { Problem } from '@/lib/model/problem';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import { dropLostAddresses, pinAddresses } from './addresses';
import { clash, isSteering, shareAddress, sharePort } from './frontends';
import { whyReplaced, type EndState } from './immutability';
import type { PlanInputs } from './inputs';
import { freeLink } from './names';
import { asCreated } from './sendable';
import type { Target } from './targets';

export type Replacements = { targets: Target[]; revision: LoadBalancerDocument; problems: Problem[] };

const futureOf = (targets: Target[], inputs: PlanInputs): ResourceGraph =>
  new ResourceGraph([
    ...targets.map(({ wanted }) => wanted),
    ...inputs.live.resources,
    ...inputs.draft.resources,
    ...(inputs.draft.context ?? []),
  ]);

export function endStateOf(targets: Target[], inputs: PlanInputs): EndState {
  const wanted = targets.map((target) => target.wanted);
  const surroundings = inputs.live.all('addresses');
  const comparison = comparisonOf(surroundings, wanted, { intent: 'neither', surroundings });
  return {
    inputs,
    planned: new Set(targets.map(({ link }) => link)),
    future: futureOf(targets, inputs),
    comparison,
  };
}

/** Gives each resource that can't change in place a successor, and points its users at that. */
export function planReplacements(merged: Target[], inputs: PlanInputs): Replacements {
  const moves = new Map<Link, Link>();
  const taken = new Set([...inputs.live.resources, ...inputs.draft.resources].map(linkOf));
  const isRule = ({ wanted }: Target): boolean => collectionOf(wanted) === 'forwardingRules';
  const rename = (target: Target): Target => {
    const link = freeLink(partsOf(target.link), taken);
    taken.add(link);
    moves.set(target.link, link);
    return { ...target, link, wanted: { ...target.wanted, selfLink: link, name: partsOf(link).name } };
  };

  // A replacement changes its users, which may have to be replaced in turn.
  let targets = pinAddresses(merged, inputs);
  for (let known = -1; known < moves.size;) {
    known = moves.size;
    const endState = endStateOf(targets, inputs);
    targets = targets
      .map((target) => {
        const successor = isRule(target) ? undefined : successorOf(target, endState);
        return successor ? rename(successor) : target;
      })
      .map((target) => ({ ...target, wanted: repoint(target.wanted, moves) }));
  }

  const endState = endStateOf(targets, inputs);
  const withRules = targets.map((target) => (isRule(target) && successorOf(target, endState)) || target);
  const freed = dropLostAddresses(withSteeringRules(withRules, endState), inputs);
  const future = futureOf(freed.targets, inputs);
  targets = freed.targets.map((target) => {
    const old = isRule(target) && target.replaces?.resource;
    return old && !clash(target.wanted, old, future) ? rename(target) : target;
  });
  return { targets, revision: revisionOf(targets, moves, inputs), problems: freed.problems };
}

/** A rule that steers some clients away from another cannot outlive it, so it is made again with it. */
function withSteeringRules(targets: Target[], endState: EndState): Target[] {
  const parents = targets
    .flatMap(({ replaces }) => replaces?.resource ?? [])
    .filter((old) => old.IPAddress && !isSteering(old));
  return targets.map((target) => {
    const { live } = target;
    const follows =
      live &&
      isSteering(live) &&
      parents.some((parent) => shareAddress(live, parent, endState.future) && sharePort(live, parent));
    return (follows && successorOf(target, endState, 'its parent forwarding rule is replaced')) || target;
  });
}

function successorOf(
  target: Target,
  endState: EndState,
  because = whyReplaced(target, endState),
): Target | undefined {
  if (!because || !target.live) return undefined;
  const wanted = asCreated(target.wanted, target.written, endState.future);
  return { link: target.link, written: target.written, wanted, replaces: { resource: target.live, because } };
}

function revisionOf(targets: Target[], moves: Map<Link, Link>, { draft }: PlanInputs): LoadBalancerDocument {
  const written = new Map<Link, Resource>();
  const successors = new Set(moves.values());
  for (const target of targets) {
    // A rule that gives its address as a literal has to follow that address to its successor.
    const { IPAddress } = target.wanted;
    const follows = typeof IPAddress === 'string' && successors.has(IPAddress);
    written.set(linkOf(target.written), follows ? onAddress(target.written, IPAddress) : target.written);
  }
  const resources = draft.resources.map((resource) => written.get(linkOf(resource)) ?? resource);
  return moves.size > 0 ? moveResources({ ...draft, resources }, moves) : { ...draft, resources };
}
