import { describeValue, fieldAtPathText } from '@/lib/catalog/describe-value';
import { moveResources } from '@/lib/catalog/graph/document-graph';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { locate, stepsOf, withStep } from '@/lib/catalog/keyed-path';
import type { FieldAddress, FieldChange } from '@/lib/diff/diff';
import { changedFields, mergeResources, overlapping } from '@/lib/diff/merge';
import { PathSet } from '@/lib/diff/path-set';
import { CHANGED_SECRET_MASK, SECRET_MASK } from '@/lib/diff/secrets';
import { takeFields } from '@/lib/diff/take';
import { documentOf, type LoadBalancerDocument, type SetAsideValue } from '@/lib/model/document';
import { asObjects, asStrings, canonicalJson, sameJson, type Json } from '@/lib/model/json';
import { partsOf, type Link } from '@/lib/model/link';
import { valueAt } from '@/lib/model/path';
import type { Problem } from '@/lib/model/problem';
import { linkOf, type Resource } from '@/lib/model/resource';
import { byLink } from './inputs';
import { areVersions } from './names';
import { withEntryFrom } from './partial-revision';
import { placeOf, planError, planWarning } from './problems';

export const EDIT_CONFLICT = 'edit-conflict';
export const STILL_NEEDED = 'still-needed';

export type Rebased = {
  document: LoadBalancerDocument;
  /** The newer revision's value is `before`, and the draft's is `after`. */
  conflicts: FieldChange[];
  problems: Problem[];
};

type Versions = [base: LoadBalancerDocument, draft: LoadBalancerDocument, current: LoadBalancerDocument];

/**
 * Carries a draft over to a revision that was made after it began, so that neither undoes the other.
 * A conflict takes the draft's value, unless `yields` names it.
 */
export function rebase(given: Versions, yields: FieldAddress[] = []): Rebased {
  if (sameJson(given[0], given[2])) return { document: given[1], conflicts: [], problems: [] };
  const versions = underOneName(given);
  const [base, draft, current] = versions;
  const { resources, conflicts } = mergeResources(base.resources, draft.resources, current.resources, yields);
  const endpoints = mergeLists(
    versions.map((one) => one.endpoints),
    canonicalJson,
    {
      conflict: (resource, before, after) => ({ resource, path: 'endpoints', before, after }),
      yields,
    },
  );
  const keys = mergeLists(
    versions.map((one) => one.signedUrlKeys),
    ({ keyName }) => keyName,
    {
      conflict: (resource, before, after) => ({
        resource,
        path: 'signedUrlKeys',
        before: before?.map(({ keyName }) => `${keyName} ${SECRET_MASK}`),
        after: after?.map(({ keyName }) => `${keyName} ${CHANGED_SECRET_MASK}`),
      }),
      yields,
    },
  );
  const context = mergeItems(
    versions.map((one) => one.context),
    linkOf,
  ).items;
  const mergedByLink = byLink(resources);
  const setAside = mergeItems(
    versions.map((one) =>
      one.setAside?.map((entry) => underItsRule(entry, mergedByLink.get(entry.resource))),
    ),
    ({ resource, path }) => `${resource} ${path}`,
  ).items;
  const name = draft.name === base.name ? current.name : draft.name;
  const merged: LoadBalancerDocument = {
    ...documentOf(resources, name, draft.subject),
    ...(context.length > 0 && { context }),
    ...(endpoints.merged && { endpoints: endpoints.merged }),
    ...(keys.merged && { signedUrlKeys: keys.merged }),
    ...(setAside.length > 0 && { setAside }),
  };
  const { document, stayed } = withWhatIsNowUsed(merged, versions);
  const all = [...conflicts, ...endpoints.conflicts, ...keys.conflicts];
  return { document, conflicts: all, problems: [...all.map(conflictProblem), ...stayed.map(stillNeeded)] };
}

/** A path rule is known by its list of paths, which a merge can change. */
function underItsRule(entry: SetAsideValue, map: Resource | undefined): SetAsideValue {
  const steps = stepsOf(entry.path);
  const index = steps.findIndex((step) => typeof step === 'object' && step.key === 'paths');
  const list = map && index > 0 && locate(map, steps.slice(0, index).reduce(withStep, ''));
  if (!list) return entry;
  const own = new PathSet([entry.path]);
  const path = asObjects(valueAt(map, list))
    .map(({ paths }) => steps.with(index, { key: 'paths', text: asStrings(paths).toSorted().join(',') }))
    .map((rekeyed) => rekeyed.reduce(withStep, ''))
    .find((rekeyed) => own.overlaps(rekeyed));
  return path && !locate(map, entry.path) ? { ...entry, path } : entry;
}

/** A replacement has a new name. It is still the resource that the other side edited. */
function underOneName([base, draft, current]: Versions): Versions {
  const [old, ours, theirs] = [base, draft, current].map(({ resources }) => byLink(resources));
  const [inBase, inDraft] = [new Map<Link, Link>(), new Map<Link, Link>()];
  const successors = (side: typeof old): ((link: Link) => Link | undefined) => {
    const added = [...side.keys()].filter((link) => !old.has(link));
    return (link) => (side.has(link) ? link : added.find((other) => areVersions(link, other)));
  };
  const [ourLinkOf, theirLinkOf] = [successors(ours), successors(theirs)];
  for (const [link, resource] of old) {
    const [ourLink, theirLink] = [ourLinkOf(link), theirLinkOf(link)];
    if (!theirLink || (theirLink === link && sameJson(resource, theirs.get(link)))) continue;
    if (theirLink !== link) inBase.set(link, theirLink);
    if (ourLink && ourLink !== theirLink) inDraft.set(ourLink, theirLink);
  }
  const moved = (document: LoadBalancerDocument, moves: Map<Link, Link>): LoadBalancerDocument =>
    moves.size > 0 ? moveResources(document, moves) : document;
  return [moved(base, inBase), moved(draft, inDraft), current];
}

/** The draft removes what its author took to be unused. A resource or path matcher that has a new user stays. */
function withWhatIsNowUsed(
  merged: LoadBalancerDocument,
  [base, draft, current]: Versions,
): { document: LoadBalancerDocument; stayed: FieldAddress[] } {
  const [ours, theirs] = [new ResourceGraph(draft.resources), new ResourceGraph(current.resources)];
  const matchers = merged.resources.flatMap((map) => {
    const named = new Set(asObjects(map.hostRules).map(({ pathMatcher }) => pathMatcher));
    for (const { name } of asObjects(map.pathMatchers)) named.delete(name);
    return asObjects(theirs.get(map.selfLink)?.pathMatchers)
      .filter(({ name }) => named.has(name))
      .filter(
        ({ name }) => !asObjects(ours.get(map.selfLink)?.hostRules).some((rule) => rule.pathMatcher === name),
      )
      .map(({ name }) => ({
        resource: linkOf(map),
        path: withStep('pathMatchers', { key: 'name', text: String(name) }),
      }));
  });
  const resources = takeFields(merged.resources, current.resources, matchers);

  // What the draft itself still refers to is its author's mistake, or is handed over on purpose.
  const present = new Set([
    ...[...resources, ...(draft.context ?? [])].map(linkOf),
    ...draft.resources.flatMap((one) => ours.referencesOf(one).map(({ link }) => link)),
  ]);
  const users = [...resources];
  for (const user of users)
    for (const { link } of theirs.referencesOf(user)) {
      const used = present.has(link) ? undefined : theirs.get(link);
      if (used) users.push(used);
      present.add(link);
    }
  const links = users.slice(resources.length).map(linkOf);
  const edits = changedFields(base.resources, draft.resources, { intent: 'neither' });
  return {
    document: links.reduce((document, link) => withEntryFrom(current, document, link), {
      ...merged,
      resources,
    }),
    stayed: overlapping([...matchers, ...links.map((resource) => ({ resource, path: '' }))], edits),
  };
}

function conflictProblem({ resource, path, before, after }: FieldChange): Problem {
  const field = fieldAtPathText(partsOf(resource).collection, path);
  const inWords = (value: Json | undefined): string =>
    value === undefined ? 'removed' : path ? `“${describeValue(field, value)}”` : 'edited';
  return planError(
    EDIT_CONFLICT,
    { resource, path },
    `In a later revision, ${placeOf({ resource, path })} is ${inWords(before)}. With this change it would be ${inWords(after)}.`,
    'Choose between the two in a draft: on a change, use Revise. For a file, start from the latest revision.',
  );
}

const stillNeeded = (field: FieldAddress): Problem =>
  planWarning(
    STILL_NEEDED,
    field,
    `The ${placeOf(field)} stays, because a later revision uses it.`,
    'Remove it together with what uses it, if it is no longer needed.',
  );

/** `isContested` where both sides replaced one item, or gave one name to different items. */
function mergeItems<Item>(
  lists: (Item[] | undefined)[],
  nameOf: (item: Item) => string,
): { items: Item[]; isContested: boolean } {
  const [base, ours, theirs] = lists.map((list = []) => new Map(list.map((item) => [nameOf(item), item])));
  const merged = new Map(theirs);
  const edited = [...new Set([...base.keys(), ...ours.keys()])].filter(
    (name) => !sameJson(base.get(name), ours.get(name)),
  );
  for (const name of edited) {
    const item = ours.get(name);
    if (item === undefined) merged.delete(name);
    else merged.set(name, item);
  }
  const addsOwn = (side: typeof base, other: typeof base): boolean =>
    [...side.keys()].some((name) => !base.has(name) && !other.has(name));
  const isContested = edited.some((name) =>
    ours.has(name) || theirs.has(name)
      ? ![base, ours].some((side) => sameJson(side.get(name), theirs.get(name)))
      : addsOwn(ours, theirs) && addsOwn(theirs, ours),
  );
  return { items: [...merged.values()], isContested };
}

/** The lists that a document keeps beside its resources, by link. */
function mergeLists<Item>(
  sides: (Record<Link, Item[]> | undefined)[],
  nameOf: (item: Item) => string,
  choice: {
    conflict: (resource: Link, theirs?: Item[], ours?: Item[]) => FieldChange;
    yields: FieldAddress[];
  },
): { merged?: Record<Link, Item[]>; conflicts: FieldChange[] } {
  const conflicts: FieldChange[] = [];
  const entries = Object.keys(Object.assign({}, ...sides)).flatMap((link): [Link, Item[]][] => {
    const [base, ours, theirs] = sides.map((side) => side?.[link]);
    let list = sameJson(base, ours) ? theirs : ours;
    if (![base, theirs].some((one) => sameJson(one, ours)) && !sameJson(base, theirs)) {
      const { items, isContested } = mergeItems([base, ours, theirs], nameOf);
      const conflict = choice.conflict(link, theirs, ours);
      if (ours && theirs && !isContested) list = items;
      else {
        conflicts.push(conflict);
        if (overlapping([conflict], choice.yields).length > 0) list = theirs;
      }
    }
    return list ? [[link, list]] : [];
  });
  return { merged: entries.length > 0 ? Object.fromEntries(entries) : undefined, conflicts };
}
