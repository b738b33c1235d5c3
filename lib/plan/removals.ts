import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { Footprint } from '@/lib/journey/footprint';
import { routedHostsOf } from '@/lib/journey/host-certificates';
import { certificatesFor, certificatesOfMap } from '@/lib/journey/tls';
import { isCollection } from '@/lib/model/collections';
import { subjectOf } from '@/lib/model/document';
import { asObjects, asString, asStrings } from '@/lib/model/json';
import { partsOf, toLink, type Link } from '@/lib/model/link';
import type { Problem } from '@/lib/model/problem';
import { collectionOf, describeLink, identityOf, linkOf, type Resource } from '@/lib/model/resource';
import { canOwn, kindRootedAt } from '@/lib/model/subjects';
import { unreadAt } from '@/lib/model/unread';
import { byLink, type PlanInputs } from './inputs';
import { admitsProbes } from './prerequisites';
import { describeLinks, planError, planWarning } from './problems';
import type { Target } from './targets';
import type { KeptResource } from './types';

export type Removals = {
  deleted: Resource[];
  kept: KeptResource[];
  /** What the draft drops while a hand edit of this load balancer uses it. It stays in the revision. */
  retained: Link[];
  problems: Problem[];
};

export const FIREWALL_STAYS = 'firewall-rule-stays';

/** Sorts what leaves the load balancer into what is deleted and what something else still needs. */
export function planRemovals(targets: Target[], inputs: PlanInputs): Removals {
  const leaving = leavingResources(targets, inputs);
  const replaced = byLink(targets.flatMap(({ replaces }) => replaces?.resource ?? []));
  const dropped = new ResourceGraph([...leaving.values()].filter((one) => !replaced.has(linkOf(one))));
  const firewalls = dropped.resources.filter((one) => admitsProbes(one, inputs.live)).map(linkOf);
  for (const link of firewalls) leaving.delete(link);
  const changedInPlace = new Set(targets.filter(({ live }) => live).map(({ link }) => link));
  const remaining = [
    ...targets.map(({ wanted }) => wanted),
    ...inputs.live.resources.filter((one) => !leaving.has(linkOf(one)) && !changedInPlace.has(linkOf(one))),
  ];

  const users = new Map<Link, Set<Link>>();
  const keep = (link: Link, user: Link): void => {
    const resource = leaving.get(link);
    if (!resource) return;
    if (!users.has(link)) remaining.push(resource);
    users.set(link, (users.get(link) ?? new Set<Link>()).add(user));
  };
  for (const [link, resource] of leaving)
    for (const user of unseenUsersOf(resource, inputs)) keep(link, user);
  // A backend must be able to leave while its zone is down.
  for (const [link, resource] of leaving)
    if (
      collectionOf(resource) === 'networkEndpointGroups' &&
      unreadAt(inputs.unread, link) &&
      !users.has(link)
    )
      users.set(link, new Set());
  // Kept resources are appended during the loop, so the resources that they use are kept too.
  const keepAllUsed = (): void => {
    for (const user of remaining)
      for (const { link } of inputs.live.referencesOf(user)) keep(link, linkOf(user));
  };
  keepAllUsed();
  // A change to the map itself removes an entry on purpose, to stop serving its host.
  if (subjectOf(inputs.base) === 'load-balancer' && dropped.all('certificateMapEntries').length > 0) {
    for (const [entry, proxy] of entriesNeededByOthers(remaining, targets, inputs.live))
      if (dropped.at(entry)) keep(entry, proxy);
    keepAllUsed();
  }

  const kept = [...users].map(([resource, usedBy]) => ({ resource, usedBy: [...usedBy] }));
  const serving = new Set(targets.flatMap(({ wanted }) => dropped.downstreamOf(wanted)).map(linkOf));
  const retained = [...users.keys()].filter((link) => serving.has(link) && dropped.at(link));
  return {
    deleted: [...leaving].filter(([link]) => !users.has(link)).map(([, resource]) => resource),
    kept: kept.filter(({ resource }) => !retained.includes(resource)),
    retained,
    problems: [...kept.map(whyKept), ...firewalls.map(firewallStays)],
  };
}

/** No resource refers to a map entry, but another load balancer may need it for a host's certificate. */
function entriesNeededByOthers(
  remaining: Resource[],
  targets: Target[],
  live: ResourceGraph,
): [entry: Link, proxy: Link][] {
  const after = new Footprint(new ResourceGraph(remaining));
  const own = new Set(targets.map(({ link }) => link));
  return after.listeners.flatMap((listener) => {
    const { link, tls, proxy } = listener;
    if (own.has(link) || !tls?.map || !proxy) return [];
    const now = { ...tls, certificates: certificatesOfMap(tls.map, live) };
    return routedHostsOf(after, listener)
      .filter((host) => certificatesFor(tls, host).length === 0)
      .flatMap((host) => certificatesFor(now, host))
      .flatMap(({ entry }): [Link, Link][] => (entry ? [[entry.link, linkOf(proxy)]] : []));
  });
}

function leavingResources(targets: Target[], inputs: PlanInputs): Map<Link, Resource> {
  const handedOver = byLink(inputs.draft.context ?? []);
  const dropped = [...inputs.baseOwned.keys()].filter((link) => !handedOver.has(link));
  const attachedByHand = inputs.revert.filter(({ path }) => path === '').map(({ resource }) => resource);
  return byLink([
    ...[...dropped, ...attachedByHand]
      .filter((link) => !inputs.draftOwned.has(link))
      .flatMap((link) => inputs.live.get(link) ?? [])
      .filter((resource) => canOwn(subjectOf(inputs.base), collectionOf(resource))),
    ...targets.flatMap(({ replaces }) => replaces?.resource ?? []),
  ]);
}

/** Users that only the resource's own fields name: in another project, or of a kind that is not read. */
function unseenUsersOf(resource: Resource, inputs: PlanInputs): Link[] {
  const listed = [
    ...asStrings(resource.users),
    ...asObjects(resource.usedBy).map((user) => asString(user.reference)),
  ];
  return listed
    .flatMap((text) => toLink(text ?? '') ?? [])
    .filter((link) => {
      const { project, collection } = partsOf(link);
      const wouldBeSeen =
        inputs.knowsProject &&
        project === identityOf(resource).project &&
        isCollection(collection) &&
        !unreadAt(inputs.unread, link);
      return !wouldBeSeen && !inputs.live.get(link);
    });
}

function whyKept(kept: KeptResource): Problem {
  if (kept.usedBy.length === 0) return notDeleted(kept);
  if (!kindRootedAt(kept.resource)) return stillInUse(kept);
  // Left in place, it would stay in force with nobody to look after it.
  return planError(
    'subject-in-use',
    kept.resource,
    `The ${describeLink(kept.resource)} cannot be deleted or replaced, because it is used by ${describeLinks(kept.usedBy)}.`,
    'Detach it there first.',
  );
}

const notDeleted = ({ resource }: KeptResource): Problem =>
  planWarning(
    'not-deleted',
    resource,
    `The ${describeLink(resource)} in ${partsOf(resource).scope} leaves the load balancer and is not deleted, because it could not be read.`,
    'Delete it in Google Cloud when it can be reached, if it is no longer needed.',
  );

const firewallStays = (link: Link): Problem =>
  planWarning(
    FIREWALL_STAYS,
    link,
    `The ${describeLink(link)} is not deleted, because other load balancers on its network may rely on it.`,
    'Delete it in Google Cloud if nothing else needs it.',
  );

const stillInUse = ({ resource, usedBy }: KeptResource): Problem =>
  planWarning(
    'still-in-use',
    resource,
    `The ${describeLink(resource)} is not deleted, because it is still used by ${describeLinks(usedBy)}.`,
    'Detach it there and delete it later, if it is no longer needed.',
  );
