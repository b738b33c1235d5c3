import { isPassthroughService } from '@/lib/catalog/fields/common';
import { anchor } from '@/lib/catalog/keyed-path';
import { toNumber } from '@/lib/catalog/values';
import type { FieldAddress } from '@/lib/diff/diff';
import { withResource, type LoadBalancerDocument } from '@/lib/model/document';
import { asObjects, asString, asStrings, type JsonObject } from '@/lib/model/json';
import { lastSegment, parseLink, partsOf, regionOf, toLink, type Link } from '@/lib/model/link';
import { withValue } from '@/lib/model/path';
import { collectionOf, identityOf, linkOf, type Resource } from '@/lib/model/resource';

/** One group as a backend of one service. */
export type Slot = { service: Link; group: Link };

export const isSameSlot = (one: Slot, other: Slot): boolean =>
  one.service === other.service && one.group === other.group;

const groupOf = (service: Resource, backend: JsonObject): Link | undefined =>
  toLink(asString(backend.group) ?? '', identityOf(service).project);

/** Traffic also reaches VMs with no backend service: those of a target pool, and a rule's target instance. */
export const isBackendService = (resource: Resource): boolean => collectionOf(resource) === 'backendServices';

const machinesOf = (resource: Resource): Link[] =>
  [...asStrings(resource.instances), asString(resource.target) ?? '']
    .flatMap((text) => toLink(text, identityOf(resource).project) ?? [])
    .filter((link) => ['instances', 'targetInstances'].includes(partsOf(link).collection));

/** By group or VM. A backend that can have no scaler counts as 1: Google shows 0 for some that do serve. */
export function scalersOf(service: Resource): Map<Link, number> {
  if (!isBackendService(service)) return new Map(machinesOf(service).map((link) => [link, 1]));
  return new Map(
    asObjects(service.backends).flatMap((backend) => {
      const group = groupOf(service, backend);
      if (!group) return [];
      return [[group, whyNoScaler(service, group) ? 1 : (toNumber(backend.capacityScaler) ?? 1)] as const];
    }),
  );
}

/** The region of a group, and its zone if it has one. */
export function placesOf(group: Link): string[] {
  const { scope } = partsOf(group);
  return scope === 'global' ? [] : [...new Set([regionOf(scope)!, lastSegment(scope)])];
}

/** A place is a zone, a region or the link of a group. */
export const liesIn = (group: Link, place: string): boolean =>
  group === place || placesOf(group).includes(place);

export const isZone = (place: string): boolean => /-[a-z]$/.test(place);

/** A regional instance group may have VMs in any zone of its region. */
const mayReachInto = (group: Link, zone: string): boolean =>
  isZone(zone) &&
  partsOf(group).collection === 'instanceGroups' &&
  partsOf(group).scope === `regions/${regionOf(`zones/${zone}`)}`;

/** The service's groups that may serve from a place. */
export const groupsIn = (service: Resource, place: string): Link[] =>
  [...scalersOf(service).keys()].filter((group) => liesIn(group, place) || mayReachInto(group, place));

/** A target pool or a target instance names VMs, not groups. Any that runs where an instance group does may be in it. */
export function mayServeFromGroup(resource: Resource, place: string): boolean {
  const group = parseLink(place);
  if (group?.collection !== 'instanceGroups') return false;
  return machinesOf(resource).some(
    (machine) => partsOf(machine).project === group.project && liesIn(machine, lastSegment(group.scope)),
  );
}

/** Their scalers. */
export function scalersIn(service: Resource, place: string): number[] {
  const scalers = scalersOf(service);
  return groupsIn(service, place).map((group) => scalers.get(group)!);
}

function whyNoScaler(service: Resource, group: Link): string | undefined {
  if (!isBackendService(service))
    return collectionOf(service) === 'targetPools'
      ? 'A target pool has no capacity scaler. Remove its VMs there in an edit instead.'
      : 'A target instance has no capacity scaler. Point the forwarding rule at another one instead.';
  if (isPassthroughService(service))
    return 'A passthrough load balancer has no capacity scaler. Remove the backend in an edit instead.';
  const { collection, scope } = partsOf(group);
  return collection === 'networkEndpointGroups' && !scope.startsWith('zones/')
    ? 'Serverless, internet and Private Service Connect backends have no capacity scaler. Remove the backend in an edit instead.'
    : undefined;
}

/** Why Google cannot drain this group together with the rest of the place, if it cannot. */
export function whyNotDrainable(service: Resource, group: Link, place: string): string | undefined {
  const reason = whyNoScaler(service, group);
  if (reason) return reason;
  if (!liesIn(group, place))
    return 'A regional group cannot be drained in one zone. Drain the group or its region instead.';
  const scalers = [...scalersOf(service)];
  if (scalers.length === 1) return 'It is the service’s only backend, which Google refuses to set to 0.';
  return scalers.some(([other, scaler]) => scaler > 0 && !liesIn(other, place))
    ? undefined
    : 'The service has no capacity anywhere else, and Google refuses a service with none.';
}

/** The service with only some of its backends, for asking about their health. */
export const withOnly = (
  service: Resource,
  keeps: (group: Link) => boolean,
  fields: JsonObject = {},
): Resource => ({
  ...service,
  backends: asObjects(service.backends)
    .filter((backend) => keeps(groupOf(service, backend) ?? ''))
    .map((backend) => ({ ...backend, ...fields })),
});

/** The document with one scaler set, and that field. Nothing where the document lacks the backend. */
export function withScaler(
  document: LoadBalancerDocument,
  slot: Slot,
  scaler: number,
): { document: LoadBalancerDocument; field: FieldAddress } | undefined {
  const service = document.resources.find((one) => linkOf(one) === slot.service);
  const index = asObjects(service?.backends).findIndex((one) => groupOf(service!, one) === slot.group);
  const path = ['backends', index, 'capacityScaler'];
  const spelt = service && index >= 0 && anchor(service, path);
  if (!spelt) return undefined;
  return {
    document: withResource(document, withValue(service, path, scaler)),
    field: { resource: slot.service, path: spelt },
  };
}
