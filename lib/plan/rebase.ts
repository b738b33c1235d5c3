import type { FieldAddress } from '@/lib/diff/diff';
import { mergeResources } from '@/lib/diff/merge';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { sameJson } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import type { Problem } from '@/lib/model/problem';
import { describeLink, linkOf } from '@/lib/model/resource';
import { planError } from './problems';

/** Carries a draft over to a revision that was made after it began, so that neither undoes the other. */
export function rebase(
  base: LoadBalancerDocument,
  draft: LoadBalancerDocument,
  current: LoadBalancerDocument,
): { document: LoadBalancerDocument; problems: Problem[] } {
  if (sameJson(base, current)) return { document: draft, problems: [] };
  const { resources, conflicts } = mergeResources(base.resources, draft.resources, current.resources);
  const versions = [base, draft, current];
  const endpoints = mergeByKey(versions.map((version) => version.endpoints));
  const keys = mergeByKey(versions.map((version) => version.signedUrlKeys));
  const context = mergeByKey(versions.map((version) => indexBy(version.context, linkOf)));
  const setAside = mergeByKey(
    versions.map((version) => indexBy(version.setAside, ({ resource, path }) => `${resource} ${path}`)),
  );
  const name = draft.name === base.name ? current.name : draft.name;
  const document: LoadBalancerDocument = {
    version: 1,
    ...(name !== undefined && { name }),
    resources,
    ...(context.merged && { context: Object.values(context.merged) }),
    ...(endpoints.merged && { endpoints: endpoints.merged }),
    ...(keys.merged && { signedUrlKeys: keys.merged }),
    ...(setAside.merged && { setAside: Object.values(setAside.merged) }),
  };
  const at = (path: string) => (resource: Link) => ({ resource, path });
  const all = [
    ...conflicts,
    ...endpoints.conflicts.map(at('endpoints')),
    ...keys.conflicts.map(at('signedUrlKeys')),
  ];
  return { document, problems: all.map(conflictProblem) };
}

const conflictProblem = (field: FieldAddress): Problem =>
  planError(
    'edit-conflict',
    field,
    `Another change to ${field.path ? `${field.path} of ` : ''}${describeLink(field.resource)} was applied after this draft began.`,
    'Start a draft from the latest revision and make the edit there.',
  );

const indexBy = <Item>(items: Item[] | undefined, keyOf: (item: Item) => string): Record<string, Item> =>
  Object.fromEntries((items ?? []).map((item) => [keyOf(item), item]));

function mergeByKey<Value>([base = {}, ours = {}, theirs = {}]: (Record<string, Value> | undefined)[]): {
  merged?: Record<string, Value>;
  conflicts: string[];
} {
  const merged = new Map(Object.entries(theirs));
  const conflicts: string[] = [];
  for (const key of Object.keys({ ...base, ...ours })) {
    if (sameJson(base[key], ours[key])) continue;
    if (!sameJson(base[key], theirs[key]) && !sameJson(ours[key], theirs[key])) conflicts.push(key);
    if (ours[key] === undefined) merged.delete(key);
    else merged.set(key, ours[key]);
  }
  return { merged: merged.size > 0 ? Object.fromEntries(merged) : undefined, conflicts };
}
