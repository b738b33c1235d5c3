import { ApiError, badRequest, invalid, required } from '../errors';
import { dropEmpty, objects, text, type Body } from '../json';
import { keyOf, parseLink, scopeKindOf, urlOf } from '../links';
import { membersOf, type Entry } from '../state/entry';
import type { Call } from './call';
import { listingOf, listReply } from './paging';
import type { Verb } from './verbs';

const MOST_ENDPOINTS = { global: 1, regions: 256, zones: 10_000 };

const ENDPOINT_NEEDS: Record<string, string> = {
  INTERNET_FQDN_PORT: 'fqdn',
  INTERNET_IP_PORT: 'ipAddress',
  NON_GCP_PRIVATE_IP_PORT: 'ipAddress',
};

const identityOf = ({ instance, ipAddress, ipv6Address, fqdn, port }: Body): string =>
  JSON.stringify([text(instance).split('/').at(-1), ipAddress, ipv6Address, fqdn, port]);

const withMembers = (group: Entry, members: Body[]): Entry => ({
  ...group,
  members,
  body: { ...group.body, size: members.length },
});

function add(group: Entry, added: Body[]): Entry {
  const members = new Map(membersOf(group).map((member) => [identityOf(member), member]));
  for (const member of added) {
    if (members.has(identityOf(member))) {
      throw new ApiError(
        400,
        'memberAlreadyExists',
        `${JSON.stringify(member)} is already a member of '${keyOf(group.place)}'.`,
      );
    }
    members.set(identityOf(member), member);
  }
  return withMembers(group, [...members.values()]);
}

function remove(group: Entry, removed: Body[]): Entry {
  const members = new Map(membersOf(group).map((member) => [identityOf(member), member]));
  for (const member of removed) {
    if (!members.delete(identityOf(member))) {
      throw new ApiError(
        400,
        'memberNotFound',
        `${JSON.stringify(member)} is not a member of '${keyOf(group.place)}'.`,
      );
    }
  }
  return withMembers(group, [...members.values()]);
}

function instancesIn({ place, body }: Call): Body[] {
  if (!objects(body.instances).length) throw required('resource.instances');
  return objects(body.instances).map(({ instance }, index) => {
    const named = parseLink(text(instance), place.project);
    if (named?.collection !== 'instances' || named.scope !== place.scope) {
      throw invalid(`instances[${index}].instance`, instance, "Must be an instance in the group's zone.");
    }
    return { instance: urlOf(named) };
  });
}

function endpointsIn(group: Entry, { body }: Call): Body[] {
  const type = text(group.body.networkEndpointType);
  if (type === 'SERVERLESS' || type === 'PRIVATE_SERVICE_CONNECT') {
    throw badRequest(`Endpoints cannot be attached to or detached from a group of type ${type}.`);
  }
  if (!objects(body.networkEndpoints).length) throw required('resource.networkEndpoints');
  return objects(body.networkEndpoints).map((endpoint, index) => {
    const needed = ENDPOINT_NEEDS[type];
    if (needed && !endpoint[needed] && !endpoint.ipv6Address) {
      throw required(`resource.networkEndpoints[${index}].${needed}`);
    }
    return dropEmpty({ ...endpoint, port: endpoint.port ?? group.body.defaultPort });
  });
}

export const MEMBER_VERBS: Record<string, Verb> = {
  addInstances: (group, call) => add(group, instancesIn(call)),
  removeInstances: (group, call) => remove(group, instancesIn(call)),
  detachNetworkEndpoints: (group, call) => remove(group, endpointsIn(group, call)),
  attachNetworkEndpoints: (group, call) => {
    const next = add(group, endpointsIn(group, call));
    const most = MOST_ENDPOINTS[scopeKindOf(group.place.scope)];
    if (membersOf(next).length > most)
      throw badRequest(`This network endpoint group can hold at most ${most} endpoint(s).`);
    return next;
  },
};

export function listInstances(group: Entry, { place, query }: Call): Body {
  const items = membersOf(group).map((member) => ({
    ...member,
    status: 'RUNNING',
    namedPorts: group.body.namedPorts,
  }));
  const kind =
    scopeKindOf(place.scope) === 'zones'
      ? 'instanceGroupsListInstances'
      : 'regionInstanceGroupsListInstances';
  return listReply(kind, listingOf(items), query);
}

export function listNetworkEndpoints(group: Entry, { query }: Call): Body {
  const items = membersOf(group).map((networkEndpoint) => ({ networkEndpoint }));
  return listReply('networkEndpointGroupsListNetworkEndpoints', listingOf(items), query);
}
