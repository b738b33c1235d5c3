import { discover } from '@/lib/catalog/graph/discover';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { storeAppliedEndpoints } from '@/lib/db/baselines';
import { inProject, type ProjectTransaction } from '@/lib/db/client';
import { countDrifts } from '@/lib/db/drifts';
import {
  findLoadBalancerHead,
  findOwners,
  loadLoadBalancer,
  storeApplied,
  type Holder,
} from '@/lib/db/load-balancers';
import { appendRevision, findDesired } from '@/lib/db/revisions';
import { findLive } from '@/lib/db/snapshots';
import { diffResources } from '@/lib/diff/diff';
import { takeFields } from '@/lib/diff/take';
import { withoutSecrets } from '@/lib/diff/writable';
import { documentOf, ownedResources, type LoadBalancerDocument } from '@/lib/model/document';
import { sameJson } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import { collectionOf, identityOf, linkOf, type Resource } from '@/lib/model/resource';
import { describeUnread, unreadAt } from '@/lib/model/unread';
import type { User } from '@/lib/records/accounts';
import { demand, may, reach, reachProject } from '../access';
import { audit } from '../audit';
import { attachedAmong } from '../drift/attached';
import { isUnknownField } from '../drift/differences';
import { trackDrift } from '../drift/track';
import { extrasOf } from '../exchange/split';
import { readNow } from '../projects/read-now';
import { Refusal } from '../refusal';
import type { PushResult } from '../views/load-balancers';

/**
 * Makes a document, such as a converted Terraform state, the desired state of one watched load balancer, or of each
 * in a project that it describes. From then on, their drift is where the cloud differs from the code.
 */
export async function pushDesiredState(
  user: User,
  target: { projectId: string } | { loadBalancerId: string },
  document: LoadBalancerDocument,
): Promise<PushResult> {
  const [only, project] =
    'projectId' in target
      ? [undefined, await reachProject(user, target.projectId)]
      : await reach(user, 'load balancer', findLoadBalancerHead, target.loadBalancerId);
  demand(may(user, project, 'editor'));
  if (only?.mode === 'managed')
    throw new Refusal(
      'conflict',
      `Plumbline manages ${only.name}. Propose a change to it, or go back to watching it first.`,
    );
  const all = ownedResources(document);
  const code = {
    ...document,
    resources: all.filter((resource) => identityOf(resource).project === project.name).map(withoutSecrets),
  };

  const { resources, unread } = await readNow(project, () => code.resources);
  const seen = new Set(resources.map(linkOf));
  for (const link of code.resources.map(linkOf)) {
    // It would look deleted.
    const part = !seen.has(link) && unreadAt(unread, link);
    if (part)
      throw new Refusal(
        'unavailable',
        `These files contain ${link}, but ${describeUnread(part)} could not be read. ${part.message}`,
      );
  }
  return inProject(project.id, async (tx) => {
    const owners = await findOwners(project.id);
    const described = [
      ...new Set(code.resources.flatMap((resource) => owners.get(linkOf(resource)) ?? [])),
    ].filter(({ id, mode }) => mode === 'watched' && id === (only?.id ?? id));
    if (described.length === 0)
      throw new Refusal(
        'invalid',
        only
          ? `These files contain none of the resources of ${only.name}. Check that it is the right state.`
          : `This describes no watched load balancer in ${project.name}. Watch it first, on the project’s page.`,
      );
    const loadBalancers = [];
    for (const head of described) loadBalancers.push(await takeFromCode(tx, user, head, code, resources));
    const now = await findOwners(project.id);
    const unused = all.map(linkOf).filter((link) => !described.some(({ id }) => id === now.get(link)?.id));
    return { loadBalancers, unused };
  });
}

async function takeFromCode(
  tx: ProjectTransaction,
  user: User,
  head: Holder,
  code: LoadBalancerDocument,
  listed: Resource[],
): Promise<PushResult['loadBalancers'][number]> {
  const { id, name, projectId } = head;
  const scope = { projectIds: [projectId], loadBalancerId: id, open: true };
  const row = await loadLoadBalancer(id);
  const desired = (await findDesired(row)) ?? documentOf([]);
  const links = await linksByCode(head, code.resources, row.applied);
  const coded = code.resources.filter((resource) => links.has(linkOf(resource)));
  const overlay = (over: Resource[], under: Resource[]): Resource[] =>
    new ResourceGraph([...over, ...under]).resources.filter((resource) => links.has(linkOf(resource)));

  const extras = extrasOf(
    { endpoints: (desired.endpoints || code.endpoints) && { ...desired.endpoints, ...code.endpoints } },
    links,
  );
  const document = { ...documentOf(overlay(coded, desired.resources), name, head.kind), ...extras };
  const revision = sameJson(document, desired)
    ? row.revision
    : await appendRevision({ loadBalancerId: id, document, cause: 'pushed', authorName: user.name });

  // What would be live if the cloud matched the code. A field that the catalog doesn't know, the code can't have set.
  const live = await findLive([projectId], { links: coded.map(linkOf) });
  const differing = diffResources(coded, live, { surroundings: row.applied }).filter(
    (change) => change.before !== undefined || !isUnknownField(change),
  );
  const stored = await storeApplied(id, overlay(takeFields(live, coded, differing), row.applied));
  await storeAppliedEndpoints(projectId, new Map(Object.entries(document.endpoints ?? {})));
  const attached = attachedAmong(listed, await findOwners(projectId)).get(id) ?? [];
  await trackDrift(tx, { ...stored, attached }, undefined, { closeAs: 'matches-code' });
  await audit(user, 'load-balancer.push', `Set the desired state of ${name} from code.`, head);
  return { id, name, revision, differences: (await countDrifts(scope)).all };
}

/** What the code's forwarding rules lead to. Code that holds none of them speaks only for the resources that it has. */
async function linksByCode(
  { id, projectId, links }: Holder,
  code: Resource[],
  applied: Resource[],
): Promise<Set<Link>> {
  const owners = await findOwners(projectId);
  const behindRules = applied.filter((resource) => collectionOf(resource) !== 'forwardingRules');
  const isOurs = (link: Link): boolean => owners.get(link)?.id === id;
  const chains = discover([...code, ...behindRules]).loadBalancers.filter(
    ({ anchor, resources }) =>
      isOurs(anchor) || resources.some((link) => link.includes('/forwardingRules/') && isOurs(link)),
  );
  const reached = chains
    .flatMap(({ resources }) => resources)
    .filter((link) => isOurs(link) || !owners.has(link));
  return new Set(reached.length > 0 ? reached : links);
}
