import { discover, partsAround, type DiscoveredLoadBalancer } from '@/lib/catalog/graph/discover';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { inPiece, type ProjectTransaction } from '@/lib/db/client';
import { findOwners, updateLoadBalancer } from '@/lib/db/load-balancers';
import { lastSegment, partsOf, toLink, type Link } from '@/lib/model/link';
import { toolOf } from '@/lib/model/owner-signs';
import { describeLink, linkOf } from '@/lib/model/resource';
import { kindRootedAt, SUBJECTS, type SubjectKind } from '@/lib/model/subjects';
import { describeUnread, unreadAt } from '@/lib/model/unread';
import { capitalised } from '@/lib/model/words';
import type { User } from '@/lib/records/accounts';
import type { Mode } from '@/lib/records/load-balancers';
import type { Refused } from '@/lib/records/projects';
import { demand, may, reachProject } from '../access';
import type { Actor } from '../audit';
import { readNow } from '../projects/read-now';
import { asRefusal, Refusal } from '../refusal';
import { setMode } from './custody';
import { ownerOf, rulesAmong } from './discovery';
import { takeIn, takeInDiscovered, type Candidate, type Outcomes, type Terms } from './take-in';

/** Takes in a load balancer as it is, to manage it or only to watch it. Nothing is written to Google. */
export async function adoptLoadBalancer(
  user: User,
  projectId: string,
  key: Link,
  mode: Mode = 'managed',
): Promise<{ id: string }> {
  const [outcome] = (
    await adoptChosen(user, projectId, mode, ({ resources }) => resources.includes(key), 1)
  ).values();
  const { name } = await reachProject(user, projectId);
  return idOf(outcome ?? new Refusal('not-found', `That load balancer is no longer in ${name}.`));
}

/** The same for a Cloud Armor policy, or for a certificate map with those of its parts that have no owner. */
export async function adoptSubject(
  user: User,
  projectId: string,
  root: string,
  mode: Mode = 'managed',
): Promise<{ id: string; kind: SubjectKind }> {
  const project = await reachProject(user, projectId);
  demand(may(user, project, 'editor'));
  const link = toLink(root);
  const kind = link && kindRootedAt(link);
  if (!link || !kind)
    throw new Refusal('invalid', 'Give the link of a Cloud Armor policy or of a certificate map.');
  const { resources, unread } = await readNow(project, (listed) => [listed.get(link) ?? []].flat());
  const live = new ResourceGraph(resources);
  const { name, ...list } = partsOf(link);
  const lists = (SUBJECTS[kind].parts ?? []).map((collection) => ({ ...list, collection }));
  const gap = [link, ...lists].map((one) => unreadAt(unread, one)).find(Boolean);
  if (gap)
    throw new Refusal('unavailable', `${capitalised(describeUnread(gap))} could not be read. ${gap.message}`);
  const found = live.get(link);
  if (!found) throw new Refusal('not-found', `${project.name} has no ${describeLink(link)}.`);
  const links = partsAround(found, kind, live).map(linkOf);
  const { id } = await inPiece(projectId, (tx) =>
    adoptResources(tx, user, { name, kind, resources: links, anchor: link, mode }),
  );
  return { id, kind };
}

const LEFT_TO_GKE =
  'GKE manages it, and would undo each change. If its cluster is deleted, adopt it separately through the API.';

/**
 * The same for each load balancer in the project whose mode nobody has chosen, or for those that `keys` names.
 * It refuses to manage GKE's. One that is refused stops no other.
 */
export async function adoptAll(
  user: User,
  projectId: string,
  mode: Mode,
  keys?: Link[],
): Promise<{ ids: string[]; refused: Refused[] }> {
  const left: Refused[] = [];
  const unseen = new Set(keys);
  const outcomes = await adoptChosen(user, projectId, mode, ({ name, resources }, { live, decided }) => {
    if (keys && rulesAmong(resources).filter((link) => unseen.delete(link)).length === 0) return false;
    if (decided) {
      if (keys && decided !== mode)
        left.push({ name, message: `Somebody has made it ${decided}. Change that on its Settings tab.` });
      return false;
    }
    const isLeft = mode === 'managed' && toolOf(resources.flatMap((link) => live.at(link) ?? [])) === 'GKE';
    if (isLeft) left.push({ name, message: LEFT_TO_GKE });
    return !isLeft;
  });
  for (const key of unseen)
    left.push({ name: lastSegment(key), message: 'No load balancer with this forwarding rule was found.' });
  return {
    ids: [...outcomes.values()].filter((outcome) => typeof outcome === 'string'),
    refused: [...outcomes]
      .flatMap(([{ name }, outcome]) =>
        typeof outcome === 'string' ? [] : { name, message: outcome.message },
      )
      .concat(left),
  };
}

/** A load balancer that Plumbline watched automatically still counts as not chosen. */
async function adoptChosen(
  user: User,
  projectId: string,
  mode: Mode,
  isChosen: (found: DiscoveredLoadBalancer, known: { live: ResourceGraph; decided?: Mode }) => boolean,
  most?: number,
): Promise<Outcomes<DiscoveredLoadBalancer>> {
  const project = await reachProject(user, projectId);
  demand(may(user, project, 'editor'));
  const { resources, unread } = await readNow(project, (listed) => listed.all('forwardingRules'));
  const live = new ResourceGraph(resources);
  const earlier = await findOwners(projectId);
  const chosen = discover(live.resources)
    .loadBalancers.filter((one) => {
      const owner = ownerOf(one, earlier);
      return isChosen(one, { live, decided: owner?.automatic === false ? owner.mode : undefined });
    })
    .slice(0, most);
  const outcomes = await takeInDiscovered(project, chosen, { live, unread }, async (tx, candidates) => {
    // Adopting a thousand takes so long that the project may be removed meanwhile.
    demand(may(user, await reachProject(user, projectId), 'editor'));
    return takeIn(tx, user, candidates, { mode, unread });
  });

  const had = chosen.filter((one) => typeof outcomes.get(one) !== 'string');
  const owners = had.length > 0 ? await findOwners(projectId) : earlier;
  for (const one of had) {
    const owner = ownerOf(one, owners);
    if (!owner?.automatic) continue;
    const choosing =
      mode === 'managed' ? setMode(user, owner.id, mode) : updateLoadBalancer(owner.id, { automatic: false });
    outcomes.set(one, await choosing.then(() => owner.id, asRefusal));
  }
  return outcomes;
}

/** For one whose resources are known. */
export async function adoptResources(
  tx: ProjectTransaction,
  actor: Actor,
  { mode = 'managed', kind, ...candidate }: Candidate & Partial<Pick<Terms, 'mode' | 'kind'>>,
): Promise<{ id: string }> {
  return idOf((await takeIn(tx, actor, [candidate], { mode, kind })).get(candidate)!);
}

function idOf(outcome: string | Refusal): { id: string } {
  if (typeof outcome === 'string') return { id: outcome };
  throw outcome;
}
