import { isKnownField } from '@/lib/catalog/known-field';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { isBlank } from '@/lib/catalog/values';
import { diffResources, type FieldAddress, type FieldChange } from '@/lib/diff/diff';
import { ENDPOINTS, sameEndpoints, type Endpoints } from '@/lib/diff/endpoints';
import { outlineOfPath } from '@/lib/diff/ignore-paths';
import { changedFields } from '@/lib/diff/merge';
import { pairOf, pairsInside, type Pair } from '@/lib/diff/pair';
import { SECRET_MASK } from '@/lib/diff/secrets';
import { keyNameAt, pathOfKey, signedUrlKeyNamesOf } from '@/lib/diff/signed-url-keys';
import { isOwnable } from '@/lib/model/collections';
import { partsOf, type Link } from '@/lib/model/link';
import { isControllersGroup } from '@/lib/model/owner-signs';
import { formatPath } from '@/lib/model/path';
import { linkOf, type Resource } from '@/lib/model/resource';
import { kindRootedAt } from '@/lib/model/subjects';
import type { DriftKind } from '@/lib/records/drift';

export type Difference = FieldChange & { kind: DriftKind };

/** What differs between resources as they should be and as they are. */
export function differencesBetween(expected: Resource[], live: Resource[]): Difference[] {
  const found = new ResourceGraph(live);
  const isRenewal = ({ resource, path }: FieldChange): boolean =>
    found.get(resource)?.type === 'MANAGED' && /^(certificate|selfManaged)\b/.test(path);
  const fields = diffResources(expected, live)
    .filter((change) => !isRenewal(change))
    .map((change): Difference => {
      const whole = change.after === undefined ? 'deleted' : 'attached';
      return { ...change, kind: change.path === '' ? whole : 'changed' };
    });
  const recreated = expected.flatMap(({ selfLink, id: before }): Difference[] => {
    const now = found.get(selfLink);
    if (!now?.id || !before || now.id === before) return [];
    return [{ kind: 'recreated', resource: linkOf(now), path: 'id', before, after: now.id }];
  });
  const keys = expected.flatMap((resource) => keyDifferences(resource, found.get(resource.selfLink)));
  return [...recreated, ...fields, ...keys];
}

/** One for each signed URL key that was added or deleted. */
export function keyDifferences(expected: Resource, live: Resource | undefined): Difference[] {
  if (!live) return [];
  const [before, after] = [expected, live].map(signedUrlKeyNamesOf);
  return [...new Set([...before, ...after])].flatMap((name): Difference[] => {
    if (before.includes(name) && after.includes(name)) return [];
    const side = before.includes(name) ? 'before' : 'after';
    return [{ kind: 'changed', resource: linkOf(live), path: pathOfKey(name), [side]: SECRET_MASK }];
  });
}

export const isDeletedKey = ({ path, after }: Pick<FieldChange, 'path' | 'after'>): boolean =>
  keyNameAt(path) !== undefined && after === undefined;

export const KEY_IS_GONE = 'A deleted signed URL key cannot be restored.';

export const isPolicy = (link: Link): boolean => partsOf(link).collection === 'securityPolicies';

export const canDrift = (link: Link): boolean =>
  isOwnable(partsOf(link).collection) || kindRootedAt(link) !== undefined;

export const isTracked = (resource: Resource): boolean =>
  canDrift(linkOf(resource)) && !isControllersGroup(resource);

/** The same for one field of any list item in any resource: `backendServices backends[0].capacityScaler`. */
export const fieldKeyOf = ({ resource, path }: FieldAddress): string =>
  `${partsOf(resource).collection} ${formatPath(outlineOfPath(path))}`;

export const isUnknownField = ({ resource, path }: FieldAddress): boolean =>
  !keyNameAt(path) && !isKnownField(partsOf(resource).collection, path);

/** For each group whose endpoints are known on both sides. */
export const endpointDifferences = (groups: Resource[], expected: Endpoints, live: Endpoints): Difference[] =>
  groups.flatMap((group) => {
    const [before, after] = [expected, live].map((side) => side.get(linkOf(group)));
    if (!before || !after || sameEndpoints(group, before, after)) return [];
    return { kind: 'changed', resource: linkOf(group), path: ENDPOINTS, before, after };
  });

/** Fields that Google has begun to spell out at their default, where that is all that happened to a resource. */
export function newDefaults(before: Resource, after: Resource): Difference[] {
  if (before.id !== after.id || changedFields([before], [after], { intent: 'neither' }).length > 0) return [];
  if (keyDifferences(before, after).length > 0) return [];
  const appeared = (pair: Pair): Difference[] => {
    if (pair.after.field?.secret || isBlank(pair.after.value)) return [];
    if (pair.before.value !== undefined) return pairsInside(pair)?.flatMap(appeared) ?? [];
    return [{ kind: 'changed', resource: linkOf(after), path: pair.path, after: pair.after.value }];
  };
  return appeared(pairOf(before, after));
}
