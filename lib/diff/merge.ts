import { linkOf, type Resource } from '@/lib/model/resource';
import { differences, type Comparison } from './compare';
import { comparisonOf, matchResources, type DiffOptions, type FieldAddress } from './diff';
import { PathSet } from './path-set';
import { takeFields } from './take';

export type Merge = {
  /** Where there is a conflict, these hold our side. */
  resources: Resource[];
  /** Fields that both sides changed, to different values. */
  conflicts: FieldAddress[];
};

/** Carries the difference between `base` and `ours` over to `theirs`, field by field and list item by list item. */
export function mergeResources(base: Resource[], ours: Resource[], theirs: Resource[]): Merge {
  const edits = changedFields(base, ours, { intent: 'neither' });
  const theirEdits = changedFields(base, theirs, { intent: 'neither' });
  const disagreements = changedFields(ours, theirs, { intent: 'neither' });
  return {
    resources: takeFields(theirs, ours, edits),
    conflicts: overlapping(overlapping(edits, theirEdits), disagreements),
  };
}

/** Where two sets differ, down to single entries of maps. */
export function changedFields(before: Resource[], after: Resource[], options: DiffOptions): FieldAddress[] {
  const comparison: Comparison = comparisonOf(before, after, options);
  return matchResources(before, after).flatMap(([first, second]) => {
    const paths = first && second ? differences(first, second, comparison).map(({ path }) => path) : [''];
    const resource = linkOf((second ?? first) as Resource);
    return paths.map((path) => ({ resource, path }));
  });
}

/** The fields that are, hold or lie inside one of `others`. */
export function overlapping<Field extends FieldAddress>(fields: Field[], others: FieldAddress[]): Field[] {
  const byResource = PathSet.byResource(others);
  return fields.filter(({ resource, path }) => byResource.get(resource)?.overlaps(path));
}
