import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { anchor } from '@/lib/catalog/keyed-path';
import { toDesired } from '@/lib/diff/writable';
import { ownedResources, type LoadBalancerDocument } from '@/lib/model/document';
import { canonicalJson, type Json } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import { parsePath, valueAt } from '@/lib/model/path';
import { isError, type Problem } from '@/lib/model/problem';
import { identityOf, linkOf, type Resource } from '@/lib/model/resource';
import type { Unread } from '@/lib/model/unread';
import { validateDocument } from './validate';

export interface StateBefore {
  /** Everything live in the project. */
  surroundings: Resource[];
  unread?: Unread[];
  /** What the load balancer owns, as it is live. */
  live: Resource[];
  /** The desired state before the change; nothing for a new load balancer. */
  base?: LoadBalancerDocument;
  /** For a way back, how things stood before the change that it reverses. What was live then may be live again. */
  former?: StateBefore;
}

/** Only `errors` stand in a change's way. Those that are `alreadyLive` were there before it, and it leaves them alone. */
export type Verdict = { errors: Problem[]; alreadyLive: Problem[]; warnings: Problem[] };

/** Validates a draft, both as it is typed and when it is proposed. It can be kept and reused. */
export function judgeAgainst(stateBefore: StateBefore): (document: LoadBalancerDocument) => Verdict {
  let inherited: Set<string> | undefined;
  return (document) => {
    const problems = problemsOf(document, stateBefore);
    const identify = identifier(document);
    const isInherited = (error: Problem): boolean =>
      (inherited ??= inheritedErrors(stateBefore)).has(identify(error));
    const errors = problems.filter(isError);
    return {
      errors: errors.filter((error) => !isInherited(error)),
      alreadyLive: errors.filter(isInherited),
      warnings: problems.filter((problem) => !isError(problem)),
    };
  };
}

function inheritedErrors(stateBefore: StateBefore): Set<string> {
  const { base, live, former } = stateBefore;
  const documents = base ? [base, { ...base, resources: live.map(toDesired) }] : [];
  const errors = documents.flatMap((one) =>
    problemsOf(one, stateBefore).filter(isError).map(identifier(one)),
  );
  return new Set([...errors, ...(former ? inheritedErrors(former) : [])]);
}

function problemsOf(document: LoadBalancerDocument, { surroundings, live, unread }: StateBefore): Problem[] {
  // What the change removes won't be there to refer to, or to collide with.
  const removed = new Set(live.map(linkOf));
  for (const resource of [...document.resources, ...(document.context ?? [])])
    removed.delete(linkOf(resource));
  const remaining =
    removed.size === 0 ? surroundings : surroundings.filter((one) => !removed.has(linkOf(one)));
  // A document's own copy of something in the project may be out of date.
  const projects = new Set(ownedResources(document).map((resource) => identityOf(resource).project));
  const context = document.context?.filter((resource) => !projects.has(identityOf(resource).project));
  return validateDocument({ ...document, context }, { surroundings: remaining, unread });
}

/** An error is the same one while its rule, fields and values are, even if its list has been reordered. */
function identifier(document: LoadBalancerDocument): (problem: Problem) => string {
  const graph = new ResourceGraph(document.resources);
  const stateOf = (place: { resource: Link; path: string }): Json => {
    const [resource, path] = [graph.get(place.resource), parsePath(place.path)];
    const keyed =
      resource && path.map((_, depth) => anchor(resource, path.slice(0, depth + 1))).findLast(Boolean);
    const field = [keyed ?? '', ...path.filter((part) => typeof part === 'string')];
    return [place.resource, field, path.length > 0 ? (valueAt(resource, path) ?? null) : null];
  };
  return (problem) => {
    const { rule, resource, path, message, clashesWith = [] } = problem;
    const isAboutAValue = path !== '' && valueAt(graph.get(resource), parsePath(path)) !== undefined;
    return canonicalJson([rule, isAboutAValue || message, [problem, ...clashesWith].map(stateOf)]);
  };
}
