import { discover, type DiscoveredLoadBalancer } from '@/lib/catalog/graph/discover';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { outlineOf } from '@/lib/catalog/graph/outline';
import { BUSY } from '@/lib/change/life';
import { findChangeHeads } from '@/lib/db/changes';
import type { ProjectTransaction } from '@/lib/db/client';
import { findOwners } from '@/lib/db/load-balancers';
import { findProject, storeWatchReport, type ProjectRow } from '@/lib/db/projects';
import { findSnapshotTrail, findUnclaimedRules } from '@/lib/db/snapshots';
import { listenerOf } from '@/lib/journey/listener';
import { DESTINATIONS } from '@/lib/model/collections';
import { asString } from '@/lib/model/json';
import { partsOf, type Link } from '@/lib/model/link';
import { isLoadBalancerRule } from '@/lib/model/load-balancer-types';
import { linkOf, type Resource } from '@/lib/model/resource';
import { PLUMBLINE } from '../audit';
import { accountsOf } from '../drift/attribution';
import { findRecorded } from '../drift/record-scan';
import { announce } from '../notifications/announce';
import { keysOf, rulesAmong } from './discovery';
import { takeIn, takeInDiscovered, type Candidate } from './take-in';

/** A redirect to HTTPS is often made minutes before the load balancer that it belongs to. */
const REDIRECT_WAITS_MS = 10 * 60_000;
const MOST_REFUSALS_KEPT = 20;

const madeAt = (rule: Resource): number => Date.parse(asString(rule.creationTimestamp) ?? '') || 0;

/**
 * Watches the load balancers of the last scan that Plumbline doesn't have, where the project is set to.
 * It keeps no list of what is left to do, so after a crash the next call carries on. With nothing new it is one query.
 */
export async function watchNew(project: ProjectRow): Promise<void> {
  const { id: projectId, name, watchingSince } = project;
  if (!watchingSince) return;
  const unclaimed = new Set((await findUnclaimedRules(projectId)).filter(isLoadBalancerRule).map(linkOf));
  if (unclaimed.size === 0) return project.watchReport ? storeWatchReport(projectId, null) : undefined;

  const { resources, failures } = await findRecorded(projectId);
  const live = new ResourceGraph(resources);
  const unread = failures.map((failure) => ({ project: name, ...failure }));
  const owners = await findOwners(projectId);
  const found = discover(resources)
    .loadBalancers.filter((one) => !owners.has(one.anchor) && !isYoungRedirect(one, live))
    .filter((one) => !keysOf(one).some((link) => project.leftOut.includes(link)))
    // A rule that another has, such as a redirect on the same address, stays with it.
    .map((one) => ({
      ...one,
      resources: one.resources.filter((link) => !isRule(link) || unclaimed.has(link)),
    }))
    .filter((one) => one.resources.some(isRule));

  let done = 0;
  const outcomes = await takeInDiscovered(project, found, { live, unread }, async (tx, candidates) => {
    const taken = await takeIn(tx, PLUMBLINE, await stillWanted(tx, candidates), {
      mode: 'watched',
      automatic: true,
      unread,
    });
    for (const [candidate, id] of taken)
      if (typeof id === 'string') await announceIfNewAndPublic(project, watchingSince, id, candidate, live);
    await storeWatchReport(projectId, {
      done: (done += candidates.length),
      total: found.length,
      refused: [],
    });
    return taken;
  });
  // A conflict means that somebody else was quicker.
  const refused = [...outcomes].flatMap(([one, outcome]) =>
    typeof outcome === 'string' || outcome.kind === 'conflict'
      ? []
      : { name: one.name, message: outcome.message },
  );
  const report = {
    done: found.length - refused.length,
    total: found.length,
    refused: refused.slice(0, MOST_REFUSALS_KEPT),
  };
  await storeWatchReport(projectId, refused.length > 0 ? report : null);
}

const isRule = (link: Link): boolean => partsOf(link).collection === 'forwardingRules';

const isYoungRedirect = ({ resources, missing }: DiscoveredLoadBalancer, live: ResourceGraph): boolean =>
  ![...resources, ...missing].some((link) => DESTINATIONS.includes(partsOf(link).collection)) &&
  rulesAmong(resources).every((link) => Date.now() - madeAt(live.at(link)!) < REDIRECT_WAITS_MS);

/** Leaves out what was forgotten meanwhile, and what one of Plumbline's own changes is making. */
async function stillWanted({ projectId }: ProjectTransaction, candidates: Candidate[]): Promise<Candidate[]> {
  const project = await findProject(projectId);
  if (!project?.watchingSince || project.removedAt) return [];
  const started = await findChangeHeads({ projectIds: [projectId], statuses: [...BUSY, 'failed'] });
  const barred = new Set([...project.leftOut, ...started.flatMap(({ links }) => links)]);
  return candidates.filter((candidate) => !keysOf(candidate).some((link) => barred.has(link)));
}

/** Load balancers that existed before the project was watched are not announced. */
async function announceIfNewAndPublic(
  project: ProjectRow,
  since: Date,
  id: string,
  { name, resources }: Candidate,
  live: ResourceGraph,
): Promise<void> {
  const own = resources.flatMap((link) => live.at(link) ?? []);
  const rule = own.find(
    (one) =>
      isRule(linkOf(one)) && madeAt(one) > since.getTime() && listenerOf(one, live).reach === 'internet',
  );
  if (!rule) return;
  const { title = name, addresses } = outlineOf(own);
  const [snapshot] = await findSnapshotTrail(project.id, linkOf(rule), 1);
  const suspects = accountsOf(snapshot?.madeBy?.suspects ?? []);
  await announce(project.id, id, {
    type: 'appeared',
    loadBalancer: { id, name: title },
    addresses,
    suspects,
  });
}
