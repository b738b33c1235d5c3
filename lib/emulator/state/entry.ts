import { list, text, type Body } from '../json';
import { parseLink, urlOf, type Place } from '../links';

/** A stored resource, with what the server knows about it and never returns. Entries are not mutated. */
export type Entry = {
  place: Place;
  body: Body;
  /** A group's instances or endpoints. */
  members?: Body[];
  /** The forwarding rule's address was allocated for it alone. */
  ephemeral?: true;
};

const MOST_INVENTED_MEMBERS = 1000;

export function entryOfResource(resource: Body, position: number): Entry {
  const place = parseLink(text(resource.selfLink));
  if (!place) {
    throw new Error(
      `Resource ${position + 1} needs a selfLink such as projects/my-project/global/urlMaps/my-map.`,
    );
  }
  return { place, body: structuredClone(resource) };
}

/** A loaded group says only how large it is, so it gets that many members with made-up names. */
export function membersOf({ place, body, members }: Entry): Body[] {
  if (members) return members;
  if (place.collection === 'targetPools') return list(body.instances).map((instance) => ({ instance }));
  const isInstanceGroup = place.collection === 'instanceGroups';
  if (!isInstanceGroup && !text(body.networkEndpointType).startsWith('GCE_VM_IP')) return [];
  const scope = place.scope.replace(/^regions\/(.*)/, 'zones/$1-b');
  return Array.from({ length: Math.min(Number(body.size) || 0, MOST_INVENTED_MEMBERS) }, (_, index): Body => {
    const name = `${place.name}-${index + 1}`;
    return isInstanceGroup
      ? { instance: urlOf({ ...place, scope, collection: 'instances', name }) }
      : { instance: name, port: body.defaultPort };
  });
}
