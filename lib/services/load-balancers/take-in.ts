// Makes live resources a load balancer of Plumbline's, many at a time. Nothing is written to Google.
import type { DiscoveredLoadBalancer } from '@/lib/catalog/graph/discover';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { outlineOf } from '@/lib/catalog/graph/outline';
import { storeAppliedEndpoints, storeBaselines } from '@/lib/db/baselines';
import { inPiece, type ProjectTransaction } from '@/lib/db/client';
import { storeEndpoints } from '@/lib/db/endpoint-lists';
import { findNamesLike, findOwners, insertLoadBalancers, loadLoadBalancer } from '@/lib/db/load-balancers';
import { stopLeavingOut, type ProjectRow } from '@/lib/db/projects';
import { insertFirstRevisions } from '@/lib/db/revisions';
import { findLive } from '@/lib/db/snapshots';
import { holdsOwnEndpoints, type Endpoints } from '@/lib/diff/endpoints';
import { toDesired } from '@/lib/diff/writable';
import { searchTextOf } from '@/lib/journey/search-terms';
import { documentOf, type LoadBalancerDocument } from '@/lib/model/document';
import { batchesOf } from '@/lib/model/group-by';
import type { Link } from '@/lib/model/link';
import { describeLink, linkOf, type Resource } from '@/lib/model/resource';
import type { SubjectKind } from '@/lib/model/subjects';
import { describeUnread, isHidden, unreadAt, type Unread } from '@/lib/model/unread';
import { stepsOffline } from '@/lib/plan/offline';
import { unreadAddressOf } from '@/lib/plan/unread';
import type { Mode } from '@/lib/records/load-balancers';
import { auditEach, type Actor } from '../audit';
import { surveyFresh } from '../drift/survey';
import { trackDrift } from '../drift/track';
import { describeFailure } from '../failure';
import { gatewayFor } from '../gateways';
import { canBeOwned } from '../projects/surroundings';
import { asRefusal, Refusal } from '../refusal';
import { runtime } from '../runtime';
import { ownerOf } from './discovery';

/** How many one transaction takes in. On the embedded database, pages wait for it. */
const AT_ONCE = 25;

export type Candidate = { name: string; resources: Link[]; anchor?: Link; endpoints?: Endpoints };

export interface Terms {
  mode: Mode;
  kind?: SubjectKind;
  /** Nobody asked for it. */
  automatic?: boolean;
  unread?: Unread[];
}

/** The id that each was given, or why it was refused. */
export type Outcomes<Key> = Map<Key, string | Refusal>;

/**
 * Takes in what discovery found, in short transactions. One that is refused stops no other.
 * `piece` runs in each transaction: it gets those whose turn it is, and takes in the ones that are still wanted.
 */
export async function takeInDiscovered(
  project: ProjectRow,
  found: DiscoveredLoadBalancer[],
  { live, unread }: { live: ResourceGraph; unread: Unread[] },
  piece: (tx: ProjectTransaction, candidates: Candidate[]) => Promise<Outcomes<Candidate>>,
): Promise<Outcomes<DiscoveredLoadBalancer>> {
  const outcomes: Outcomes<DiscoveredLoadBalancer> = new Map();
  for (const batch of batchesOf(found, AT_ONCE)) {
    runtime().stopping.throwIfAborted();
    const ready = new Map<Candidate, DiscoveredLoadBalancer>();
    for (const one of batch)
      try {
        demandReadable(one, live, unread);
        const resources = one.resources.filter((link) => !unreadAt(unread, link));
        const endpoints = await readEndpoints(
          project,
          resources.flatMap((link) => live.at(link) ?? []),
        );
        ready.set({ ...one, resources, endpoints }, one);
      } catch (error) {
        outcomes.set(one, asRefusal(error));
      }
    const taken = await inPiece(project.id, (tx) => piece(tx, [...ready.keys()]));
    for (const [candidate, outcome] of taken) outcomes.set(ready.get(candidate)!, outcome);
  }
  return outcomes;
}

/** An endpoint group that can't be read stays outside and is only referred to. Any other part is needed. */
function demandReadable(found: DiscoveredLoadBalancer, live: ResourceGraph, unread: Unread[]): void {
  for (const link of [...found.resources, ...found.missing]) {
    const resource = live.get(link);
    const part = unreadAt(unread, link) ?? (resource && unreadAddressOf(resource, live, unread));
    if (part && part.collection !== 'networkEndpointGroups')
      throw new Refusal(
        'unavailable',
        `${found.name} has the ${describeLink(link)}, and ${describeUnread(part)} could not be read. ${part.message}`,
      );
  }
}

async function readEndpoints(project: ProjectRow, resources: Resource[]): Promise<Endpoints> {
  const endpoints: Endpoints = new Map();
  for (const link of resources.filter(holdsOwnEndpoints).map(linkOf))
    endpoints.set(
      link,
      await gatewayFor(project)
        .listEndpoints(link)
        .catch((error: unknown) => {
          throw new Refusal(
            'unavailable',
            `The endpoints of ${link} could not be read. ${describeFailure(error).message}`,
          );
        }),
    );
  return endpoints;
}

type Entrant = {
  candidate: Candidate;
  name: string;
  applied: Resource[];
  endpoints: Endpoints;
  document: LoadBalancerDocument;
};

/** What has an owner already stays with that owner. The number of queries doesn't grow with the candidates. */
export async function takeIn(
  tx: ProjectTransaction,
  actor: Actor,
  candidates: Candidate[],
  { mode, kind = 'load-balancer', automatic = false, unread = [] }: Terms,
): Promise<Outcomes<Candidate>> {
  const { projectId } = tx;
  const outcomes: Outcomes<Candidate> = new Map();
  const links = [
    ...new Set(candidates.flatMap(({ resources, anchor }) => [...resources, anchor ?? []].flat())),
  ];
  const owners = new Map<Link, { name: string }>(await findOwners(projectId, links));
  const live = new ResourceGraph(await findLive([projectId], { links }));
  const names = await findNamesLike(
    projectId,
    kind,
    candidates.map(({ name }) => name),
  );
  const entrants: Entrant[] = [];
  for (const candidate of candidates)
    try {
      const entrant = entrantOf(candidate, kind, { live, owners, names });
      const { name, document, applied } = entrant;
      if (mode === 'managed') demandEmptyPlan(name, document.resources, applied, kind);
      names.add(name);
      for (const resource of applied) owners.set(linkOf(resource), { name });
      entrants.push(entrant);
    } catch (error) {
      outcomes.set(candidate, asRefusal(error));
    }
  if (entrants.length === 0) return outcomes;

  const endpoints: Endpoints = new Map(entrants.flatMap((one) => [...one.endpoints]));
  await storeBaselines(
    projectId,
    entrants.flatMap(({ applied }) => applied),
  );
  await storeEndpoints(projectId, endpoints);
  await storeAppliedEndpoints(projectId, endpoints);
  const surveys = await surveyFresh(
    tx,
    entrants.map(({ applied }) => applied),
  );
  const ids = await insertLoadBalancers(
    entrants.map(({ name, applied }, index) => {
      const { footprint, resources } = surveys[index];
      return {
        ...{ projectId, kind, name, mode, automatic, footprint },
        links: applied.map(linkOf),
        facts: outlineOf(applied),
        searchText: searchTextOf(resources),
        // Also what was just read singly: scans only list, so none could vouch for it again.
        unknownSince: footprint.some((link) => isHidden(link, unread)) ? new Date() : null,
      };
    }),
  );
  const taken = entrants.map((entrant, index) => ({ ...entrant, id: ids[index], projectId }));
  await insertFirstRevisions(
    taken.map(({ id, document }) => ({
      loadBalancerId: id,
      document,
      cause: causeOf(mode),
      authorName: actor.name,
    })),
  );
  await auditMode(actor, mode, taken);
  if (!automatic)
    await stopLeavingOut(
      projectId,
      taken.flatMap(({ candidate }) => candidate.resources),
    );
  for (const [index, { id, candidate }] of taken.entries()) {
    if (!surveys[index].isSettled)
      await trackDrift(tx, await loadLoadBalancer(id), undefined, { closeAs: 'accepted', by: actor });
    outcomes.set(candidate, id);
  }
  return outcomes;
}

function entrantOf(
  candidate: Candidate,
  kind: SubjectKind,
  { live, owners, names }: { live: ResourceGraph; owners: Map<Link, { name: string }>; names: Set<string> },
): Entrant {
  const owner = ownerOf(candidate, owners);
  if (owner) throw new Refusal('conflict', `Plumbline has it already, as ${owner.name}.`);
  const applied = candidate.resources
    .flatMap((link) => live.at(link) ?? [])
    .filter((resource) => canBeOwned(resource, kind) && !owners.has(linkOf(resource)));
  if (applied.length === 0) throw new Refusal('not-found', `${candidate.name} is no longer there.`);
  let { name } = candidate;
  for (let suffix = 2; names.has(name); suffix++) name = `${candidate.name}-${suffix}`;
  const endpoints = new Map([...(candidate.endpoints ?? [])].filter(([link]) => !owners.has(link)));
  const document = {
    ...documentOf(applied.map(toDesired), name, kind),
    ...(endpoints.size > 0 && { endpoints: Object.fromEntries(endpoints) }),
  };
  return { candidate, name, applied, endpoints, document };
}

/** Checks that a document holds everything that is live: the plan between them must be empty. */
export function demandEmptyPlan(
  name: string,
  desired: Resource[],
  live: Resource[],
  kind: SubjectKind,
): void {
  const [step] = stepsOffline(documentOf(desired, name, kind), documentOf(live, name, kind));
  if (step)
    throw new Refusal(
      'conflict',
      `${name} cannot be adopted, because its plan would not be empty: it would ${step.method} the ${describeLink(step.resource)}. It can be watched.`,
    );
}

export const causeOf = (mode: Mode): 'adopted' | 'watched' => (mode === 'managed' ? 'adopted' : 'watched');

export const auditMode = (
  actor: Actor,
  mode: Mode,
  subjects: { id: string; name: string; projectId: string }[],
): Promise<void> =>
  auditEach(
    actor,
    mode === 'managed' ? 'load-balancer.adopt' : 'load-balancer.watch',
    subjects.map((one) => [`${mode === 'managed' ? 'Adopted' : 'Started watching'} ${one.name}.`, one]),
  );
