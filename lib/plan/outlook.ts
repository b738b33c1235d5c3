import { locate } from '@/lib/catalog/keyed-path';
import type { FieldAddress, FieldChange } from '@/lib/diff/diff';
import { changedFields, overlapping } from '@/lib/diff/merge';
import { documentOf, type LoadBalancerDocument } from '@/lib/model/document';
import { sameJson } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import { withValue } from '@/lib/model/path';
import { byLink } from './inputs';
import { rebase } from './rebase';
import type { Plan } from './types';

/** What a new plan would do about the fields that have changed since this plan was made. */
export type Outlook = {
  /** Fields that a later revision has set otherwise. No new plan can be made until somebody chooses. */
  conflicts: FieldAddress[];
  /** Hand edits that a new plan would overwrite. It leaves all the others. */
  overwrites: FieldAddress[];
  /** Resources that it creates, and whose names something else has now. */
  namesTaken: Link[];
};

type Aim = {
  base: LoadBalancerDocument | undefined;
  document: LoadBalancerDocument;
  /** Drift that it puts back. */
  reverts: FieldAddress[];
};

export function outlookOf(
  plan: Plan,
  { base = documentOf([]), document, reverts }: Aim,
  current = base,
  moved: FieldChange[],
): Outlook {
  const rebased = rebase([base, document, current]);
  const edits = changedFields(current.resources, rebased.document.resources, { intent: 'after' });
  const states = new Map(plan.premises.map(({ resource, state }) => [resource, state]));
  const unwanted = moved.flatMap((change): FieldAddress[] => {
    const { resource, path, after } = change;
    const isAsPlanned = plan.changes.some(
      (one) => one.resource === resource && one.path === path && sameJson(one.after, after),
    );
    if (isAsPlanned) return [];
    const state = states.get(resource);
    const place = state && path ? locate(state, path) : undefined;
    if (!state || !place || !Array.isArray(after ?? change.before)) return [{ resource, path }];
    // A list of headers or domains is shown whole, and merged item by item.
    const found = [withValue(state, place, after)];
    return overlapping(
      changedFields([state], found, {}),
      changedFields(rebased.document.resources, found, {}),
    );
  });
  const hit = overlapping(unwanted, [...edits, ...reverts]);
  const owned = byLink(current.resources);
  const isTaken = ({ resource }: FieldAddress): boolean =>
    !owned.has(resource) && states.has(resource) && !states.get(resource);
  return {
    conflicts: rebased.conflicts.map(({ resource, path }) => ({ resource, path })),
    overwrites: hit.filter((field) => !isTaken(field)),
    namesTaken: hit.filter(isTaken).map(({ resource }) => resource),
  };
}
