import { isBlank } from '@/lib/catalog/values';
import { diffResources, type FieldChange } from '@/lib/diff/diff';
import { changedFields } from '@/lib/diff/merge';
import { pairOf, pairsInside, type Pair } from '@/lib/diff/pair';
import { ResourceGraph } from '@/lib/model/graph';
import { asString, sameJson, type JsonObject } from '@/lib/model/json';
import { partsOf, type Link } from '@/lib/model/link';
import { referencesOf } from '@/lib/model/references';
import { linkOf, type Resource } from '@/lib/model/resource';
import type { DriftKind } from '../views/drift';

export type Difference = FieldChange & { kind: DriftKind };

/** The path of a group's endpoints, which are not in its body. */
export const ENDPOINTS = 'endpoints';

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
  return [...recreated, ...fields];
}

/** The Cloud Armor policies that these resources name. */
export const policyLinksOf = (resources: Resource[]): Link[] =>
  [...new Set(resources.flatMap(referencesOf).map(({ link }) => link))]
    .filter((link) => partsOf(link).collection === 'securityPolicies')
    .sort();

/** Internet and hybrid groups. Google or a controller fills the other kinds. */
export const holdsOwnEndpoints = (resource: Resource): boolean =>
  /^(INTERNET_|NON_GCP_)/.test(asString(resource.networkEndpointType) ?? '');

export function endpointDifference(group: Resource, before: JsonObject[], after: JsonObject[]): Difference[] {
  const spelt = (endpoints: JsonObject[]): string[] =>
    endpoints
      .map(
        ({ fqdn, ipAddress, ipv6Address, port }) =>
          `${fqdn ?? ipAddress ?? ipv6Address} ${port ?? group.defaultPort}`,
      )
      .sort();
  if (sameJson(spelt(before), spelt(after))) return [];
  return [{ kind: 'changed', resource: linkOf(group), path: ENDPOINTS, before, after }];
}

/** Fields that Google has begun to spell out at their default, where that is all that happened to a resource. */
export function newDefaults(before: Resource, after: Resource): Difference[] {
  if (before.id !== after.id || changedFields([before], [after], { intent: 'neither' }).length > 0) return [];
  const appeared = (pair: Pair): Difference[] => {
    if (pair.after.field?.secret || isBlank(pair.after.value)) return [];
    if (pair.before.value !== undefined) return pairsInside(pair)?.flatMap(appeared) ?? [];
    return [{ kind: 'changed', resource: linkOf(after), path: pair.path, after: pair.after.value }];
  };
  return appeared(pairOf(before, after));
}
