import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { referencesOf } from '@/lib/catalog/graph/references';
import { subjectOf } from '@/lib/model/document';
import { sameJson } from '@/lib/model/json';
import { partsOf, type Link } from '@/lib/model/link';
import type { Problem } from '@/lib/model/problem';
import { collectionOf, describeLink, identityOf, linkOf, type Resource } from '@/lib/model/resource';
import { canOwn } from '@/lib/model/subjects';
import {
  describeArea,
  describeKind,
  describeUnread,
  isOptional,
  unreadAt,
  type Place,
  type Unread,
} from '@/lib/model/unread';
import type { Action } from './action';
import { byLink, type PlanInputs } from './inputs';
import { linksTakenUp } from './order';
import { describeLinks, inWords, planError } from './problems';
import type { Plan, Step } from './types';

export const COULD_NOT_READ = 'could-not-read';

const couldNotRead = (resource: Link, need: string, part: Unread): Problem =>
  planError(
    COULD_NOT_READ,
    resource,
    `${need}, and ${describeUnread(part)} could not be read. ${part.message}`,
    'Try again when that can be read, or leave this part out of the change.',
  );

/** Without the reserved addresses, a rule's IP can't be told from an ephemeral one. */
export function unreadAddressOf(rule: Resource, live: ResourceGraph, unread: Unread[]): Unread | undefined {
  if (collectionOf(rule) !== 'forwardingRules' || !rule.IPAddress || live.addressOf(rule)) return undefined;
  const { project, scope } = identityOf(rule);
  return unreadAt(unread, { project, scope, collection: 'addresses' });
}

/** A plan needs what it writes and what it starts to use. What it only keeps using, or lets go of, may be unread. */
export function unreadDependencies(actions: Action[], inputs: PlanInputs): Problem[] {
  const { unread, live, base, draft } = inputs;
  if (unread.length === 0) return [];
  // An edit with no call may only seem to be live already, because the resource was not read.
  const before = byLink(base.resources);
  const edited = draft.resources
    .filter((one) => canOwn(subjectOf(draft), collectionOf(one)) || collectionOf(one) === 'instanceGroups')
    .filter((one) => !sameJson(one, before.get(linkOf(one))))
    .map(linkOf);
  const written = new Set([...actions.map(({ resource }) => resource), ...edited]);
  const needs: [user: Link, need: string, part: Unread | undefined][] = [...written].map((link) => [
    link,
    `This change writes to the ${describeLink(link)}`,
    unreadAt(unread, link),
  ]);
  for (const action of actions) {
    const { method, resource, expected } = action;
    // The right to use another project's resource doesn't bring the right to read it.
    for (const link of linksTakenUp(action, inputs))
      // Certificate Manager is optional. Google's checks ask for what is used there, and say where they could not.
      if (!written.has(link) && !partsOf(link).api && partsOf(link).project === partsOf(resource).project)
        needs.push([resource, `This change starts to use the ${describeLink(link)}`, unreadAt(unread, link)]);
    if (method === 'delete' && expected)
      needs.push([
        resource,
        `This change deletes the ${describeLink(resource)}, whose IP may be reserved`,
        unreadAddressOf(expected, live, unread),
      ]);
  }
  return needs.flatMap(([resource, need, part]) => (part ? couldNotRead(resource, need, part) : []));
}

const PROXIES = ['targetHttpsProxies', 'targetSslProxies'];
const POOL_USERS = ['targetPools', 'instanceGroupManagers'];

/** The kinds that can refer to each kind. */
const USERS: Record<string, string[]> = {
  addresses: ['forwardingRules'],
  forwardingRules: ['serviceAttachments'],
  targetHttpProxies: ['forwardingRules'],
  targetHttpsProxies: ['forwardingRules'],
  targetTcpProxies: ['forwardingRules'],
  targetSslProxies: ['forwardingRules'],
  targetGrpcProxies: ['forwardingRules'],
  sslCertificates: PROXIES,
  sslPolicies: PROXIES,
  certificateMaps: PROXIES,
  certificates: [...PROXIES, 'certificateMapEntries'],
  dnsAuthorizations: ['certificates'],
  urlMaps: ['targetHttpProxies', 'targetHttpsProxies', 'targetGrpcProxies'],
  backendServices: ['urlMaps', 'forwardingRules', 'targetTcpProxies', 'targetSslProxies'],
  backendBuckets: ['urlMaps'],
  targetPools: ['forwardingRules', ...POOL_USERS],
  healthChecks: ['backendServices', 'instanceGroupManagers'],
  httpHealthChecks: ['backendServices', ...POOL_USERS],
  httpsHealthChecks: ['backendServices', 'instanceGroupManagers'],
  networkEndpointGroups: ['backendServices'],
};

/** A frontend's parts share one scope. Health checks and endpoint groups are used from other scopes too. */
const usersScopeOf = ({ collection, scope }: Place): string | undefined =>
  /healthChecks|networkEndpointGroups|targetPools/i.test(collection) ? undefined : scope;

function mayHoldUserOf(part: Unread, used: Place): boolean {
  return (USERS[used.collection] ?? []).some(
    (user) =>
      !(user === 'serviceAttachments' && used.scope === 'global') &&
      unreadAt([part], { project: used.project, collection: user, scope: usersScopeOf(used) }),
  );
}

/** Whether something unread may use a resource, directly or through others. */
export function mayLeadTo(part: Unread, link: Link): boolean {
  const used = partsOf(link);
  const kinds = new Set(USERS[used.collection]);
  for (const kind of kinds) for (const user of USERS[kind] ?? []) kinds.add(user);
  const between = [...kinds].map((collection) => ({ ...used, collection, scope: usersScopeOf(used) }));
  return [used, ...between].some((place) => mayHoldUserOf(part, place));
}

/** An optional API matters only to a plan whose load balancers use one. Elsewhere its warning would be noise. */
export function unreadThatMatters(
  unread: Unread[],
  { steps, revision }: Pick<Plan, 'steps' | 'revision'>,
  surroundings: Resource[],
): Unread[] {
  if (!unread.some(isOptional)) return unread;
  const live = new ResourceGraph(surroundings);
  const written = steps.flatMap(({ resource }) => live.get(resource) ?? []);
  const involved = [...revision.resources, ...written, ...written.flatMap((one) => live.upstreamOf(one))];
  const links = involved.flatMap((one) => [linkOf(one), ...referencesOf(one).map(({ link }) => link)]);
  return links.some((link) => partsOf(link).api) ? unread : unread.filter((part) => !isOptional(part));
}

/** For the reviewer: all that could not be read, and each delete that it leaves unchecked. */
export function unreadInWords(unread: Unread[], steps: Step[]): string[] {
  const byCause = new Map<string, Unread[]>();
  for (const part of unread) {
    const cause = `${describeArea(part)}. ${part.message}`;
    byCause.set(cause, [...(byCause.get(cause) ?? []), part]);
  }
  const deleted = steps.filter(({ method }) => method === 'delete').map(({ resource }) => resource);
  return [...byCause].map(([cause, parts]) => {
    const said = `The ${inWords([...new Set(parts.map(describeKind))])} in ${cause}`;
    const unchecked = deleted.filter((link) => parts.some((part) => mayHoldUserOf(part, partsOf(link))));
    return unchecked.length === 0
      ? said
      : `${said} Not checked: whether one of them uses ${describeLinks(unchecked)}. If so, Google refuses that delete, and the change stops there.`;
  });
}
