import { findChangeHeads } from '@/lib/db/changes';
import { findLoadBalancer, findLoadBalancers } from '@/lib/db/load-balancers';
import { findDesired, findRevision, findRevisionHeads, type RevisionHead } from '@/lib/db/revisions';
import { diffResources } from '@/lib/diff/diff';
import { toDesired } from '@/lib/diff/writable';
import { documentOf } from '@/lib/model/document';
import { linkOf } from '@/lib/model/resource';
import { idsOf, reach, reachableProjects, withProjects } from '../access';
import { OPEN_STATUSES } from '../changes/permissions';
import { worstFirst } from '../drift/assess';
import { driftsIn } from '../drift/queries';
import { groupBy } from '../group-by';
import { lastScanOf } from '../projects/projects';
import { lastSeenAround, referredTo } from '../projects/surroundings';
import { Refusal } from '../refusal';
import type { User } from '../views/accounts';
import type {
  LoadBalancerSummary,
  LoadBalancerView,
  RevisionSummary,
  RevisionView,
  TimelineEntry,
} from '../views/load-balancers';
import { notKeptOf } from './not-kept';
import { loadBalancerSummary } from './summary';

const TIMELINE_LENGTH = 200;

export async function listLoadBalancers(
  user: User,
  { projectId }: { projectId?: string } = {},
): Promise<LoadBalancerSummary[]> {
  const projects = await reachableProjects(user, projectId);
  const projectIds = idsOf(projects);
  const drift = groupBy(await driftsIn(projects, { open: true }), ({ loadBalancer }) => loadBalancer.id);
  const open = await findChangeHeads({ projectIds, statuses: OPEN_STATUSES });
  const changes = groupBy(open, ({ loadBalancerId }) => loadBalancerId);
  return withProjects(await findLoadBalancers(projectIds), projects).map(([row, project]) =>
    loadBalancerSummary(row, project, drift.get(row.id) ?? [], changes.get(row.id) ?? []),
  );
}

/** A deleted one can still be read, for its history. */
export async function getLoadBalancer(user: User, id: string): Promise<LoadBalancerView> {
  const [row, project] = await reach(user, 'load balancer', findLoadBalancer, id);
  const desired = await findDesired(row);
  const document = desired ?? documentOf(row.applied.map(toDesired), row.name);
  const seen = await lastSeenAround(project);
  const owned = new Set(row.links);
  const live = seen.filter((resource) => owned.has(linkOf(resource)));
  const openDrift = (await driftsIn([project], { loadBalancerId: id, open: true })).toSorted(worstFirst);
  const changes = await findChangeHeads({ projectIds: [project.id], loadBalancerId: id });
  const openChanges = changes.filter(({ status }) => OPEN_STATUSES.includes(status));
  const revisions = (await findRevisionHeads(id)).map(revisionSummary);

  const titles = new Map(changes.map((change) => [change.id, change.title]));
  const drifts = await driftsIn([project], { loadBalancerId: id, limit: TIMELINE_LENGTH });
  const timeline: TimelineEntry[] = [
    ...revisions.map((revision) => ({
      kind: 'revision' as const,
      at: revision.at,
      revision,
      changeTitle: titles.get(revision.changeId ?? ''),
    })),
    ...drifts.flatMap((drift) =>
      drift.events.map((event) => ({ kind: 'drift' as const, at: event.at, drift, event })),
    ),
  ];

  return {
    ...loadBalancerSummary(row, project, openDrift, openChanges),
    document,
    live,
    surroundings: referredTo([...document.resources, ...live], seen),
    // Halfway through an apply, the applied state is ahead of the revision.
    notKept: openChanges.some(({ status }) => status === 'applying') ? [] : notKeptOf(document, row.applied),
    openDrift,
    revisions,
    timeline: timeline.sort((a, b) => b.at.localeCompare(a.at)).slice(0, TIMELINE_LENGTH),
    lastScan: await lastScanOf(project.id),
  };
}

/** With what it changed from the one before. */
export async function getRevision(user: User, id: string, number: number): Promise<RevisionView> {
  const [row] = await reach(user, 'load balancer', findLoadBalancer, id);
  const revision =
    Number.isInteger(number) && number > 0 && number <= row.revision && (await findRevision(id, number));
  if (!revision) throw new Refusal('not-found', `${row.name} has no revision ${number}.`);
  const previous = await findRevision(id, number - 1);
  return {
    ...revisionSummary(revision),
    document: revision.document,
    changes: diffResources(previous?.document.resources ?? [], revision.document.resources, {
      intent: 'neither',
    }),
  };
}

const revisionSummary = ({
  number,
  cause,
  authorName,
  changeId,
  createdAt,
}: RevisionHead): RevisionSummary => ({
  number,
  cause,
  authorName,
  changeId: changeId ?? undefined,
  at: createdAt.toISOString(),
});
