import type { ChangeRow } from '@/lib/db/changes';
import { changedFields, overlapping } from '@/lib/diff/merge';
import { takeFields } from '@/lib/diff/take';
import { documentOf, type LoadBalancerDocument } from '@/lib/model/document';
import { sameJson } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import { linkOf } from '@/lib/model/resource';
import { entryFor, withEntryFrom } from '@/lib/plan/partial-revision';

/**
 * The proposed revision, keeping what other changes have done to other resources since the proposal.
 * `settled` are the resources that a revision already holds as this change left them.
 */
export function finalRevision(
  change: ChangeRow,
  current: LoadBalancerDocument | undefined,
  settled: Link[] = [],
): LoadBalancerDocument {
  const { plan, before = documentOf([]) } = change.proposal;
  if (!current || sameJson(current, before)) return plan.revision;
  const name = plan.revision.name === before.name ? current.name : plan.revision.name;
  const editedByOthers = [...new Set([...before.resources, ...current.resources].map(linkOf))].filter(
    (link) => !change.links.includes(link) && !sameJson(entryFor(before, link), entryFor(current, link)),
  );
  // Drift that the change leaves alone can have been accepted meanwhile, also in a resource that it writes.
  const accepted = overlapping(
    changedFields(before.resources, current.resources, { intent: 'neither' }),
    plan.untouchedDrift,
  ).filter(({ path }) => path !== '');
  return [...editedByOthers, ...settled].reduce((document, link) => withEntryFrom(current, document, link), {
    ...plan.revision,
    resources: takeFields(plan.revision.resources, current.resources, accepted),
    name,
  } as LoadBalancerDocument);
}
