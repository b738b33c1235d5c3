import { exclusively } from '@/lib/db/client';
import { findDrifts } from '@/lib/db/drifts';
import {
  findHolders,
  loadLoadBalancer,
  markUnknown,
  storeApplied,
  type Holder,
} from '@/lib/db/load-balancers';
import {
  findUnspentOperations,
  spendOperations,
  storeOperations,
  type OperationRow,
} from '@/lib/db/operations';
import { findProject, updateProject, type ProjectRow } from '@/lib/db/projects';
import { findLastScan, storeScan } from '@/lib/db/scans';
import { findLiveDigests, findSnapshotTrail, storeSightings } from '@/lib/db/snapshots';
import { findLinksInFlight } from '@/lib/db/step-runs';
import { withoutFields } from '@/lib/diff/diff';
import { partsOf, type Link } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import { idsOf } from '../access';
import { groupBy } from '../group-by';
import type { Attribution } from '../views/drift';
import type { ScanFailure } from '../views/projects';
import { findAttached, isFrontend } from './attached';
import { suspectOf } from './attribution';
import { newDefaults } from './differences';
import { ignoredFields } from './ignored-fields';
import { attributeDrift, latestFinding, recordQuietly, suspectsOf } from './ledger';
import { OPERATIONS_KEPT_MS } from './operations';
import type { Reading } from './read-project';
import { trackDrift, type Occasion } from './track';

/** Stores what a reading found changed, and brings drift up to date with it. */
export function recordScan({ id: projectId }: ProjectRow, reading: Reading): Promise<void> {
  const { startedAt, resources, failures, operations, regions } = reading;
  return exclusively(projectId, async () => {
    const [project, previous] = [await findProject(projectId), await findLastScan(projectId)];
    // A later scan has overtaken this one, unless the clock has been put back.
    if (!project || (previous && previous.startedAt > startedAt && previous.startedAt <= new Date())) return;

    await storeOperations(projectId, operations ?? []);
    await updateProject(projectId, { regions, operationsReadAt: operations && startedAt });
    const unspent = await findUnspentOperations(projectId);
    const attributionOf = attributionsFrom(unspent, project, reading);
    // An apply reads back what it writes. The scan may have seen those resources before or halfway.
    const inFlight = await findLinksInFlight(projectId, startedAt);
    const isSeen = (link: Link): boolean => !inFlight.has(link) && !isHidden(link, failures);

    const known = await findLiveDigests(projectId);
    const sightings = new Map<Link, Resource | undefined>(
      [...known.keys()].filter(isSeen).map((link) => [link, undefined]),
    );
    for (const resource of resources)
      if (!inFlight.has(linkOf(resource))) sightings.set(linkOf(resource), resource);
    const changed = await storeSightings(projectId, sightings, known, attributionOf);

    const loadBalancers = await findHolders(projectId);
    const endpoints = new Map([...(reading.endpoints ?? [])].filter(([link]) => isSeen(link)));
    const scan = { expectedWriters: project.expectedWriters, attributionOf };
    await trackChanged(projectId, loadBalancers, changed, { endpoints, scan });
    await settleOperations(
      projectId,
      unspent.filter(({ link }) => isSeen(link)),
      startedAt,
    );

    const unseen = loadBalancers.filter((holder) =>
      watchedLinks(holder).some((link) => isHidden(link, failures)),
    );
    await markUnknown(projectId, idsOf(unseen), previous?.startedAt ?? startedAt);
    const status = failures.length === 0 ? 'complete' : resources.length > 0 ? 'partial' : 'failed';
    await storeScan({ projectId, status, failures, startedAt }, previous);
  });
}

const watchedLinks = ({ links, policyLinks }: Holder): Link[] => [...links, ...policyLinks];

function isHidden(link: Link, failures: ScanFailure[]): boolean {
  return failures.some((failure) => {
    const { collection, scope } = partsOf(link);
    return (failure.collection ?? collection) === collection && (failure.scope ?? scope) === scope;
  });
}

function attributionsFrom(
  unspent: OperationRow[],
  { operationsReadAt }: ProjectRow,
  { operations, startedAt }: Reading,
): (link: Link) => Attribution {
  const byLink = groupBy(unspent, ({ link }) => link);
  const gap = startedAt.getTime() - (operationsReadAt?.getTime() ?? 0);
  const exhaustive = operations !== undefined && gap < OPERATIONS_KEPT_MS;
  return (link) => ({ suspects: (byLink.get(link) ?? []).map(suspectOf), exhaustive });
}

/** Only a load balancer that something has happened to is loaded and compared. */
async function trackChanged(
  projectId: string,
  loadBalancers: Holder[],
  changed: Set<Link>,
  occasion: Occasion,
): Promise<void> {
  const attached =
    loadBalancers.length > 0 && [...changed].some(isFrontend) ? await findAttached(projectId) : undefined;
  const wasAttached = attached
    ? await findDrifts({ projectIds: [projectId], open: true, kind: 'attached' })
    : [];
  const hasNews = (link: Link): boolean => changed.has(link) || Boolean(occasion.endpoints?.has(link));
  const hasGuests = (id: string): boolean =>
    attached?.has(id) || wasAttached.some(({ loadBalancerId }) => loadBalancerId === id);
  const affected = loadBalancers.filter(
    (holder) => watchedLinks(holder).some(hasNews) || hasGuests(holder.id) || !holder.hasFacts,
  );
  if (affected.length === 0) return;
  const open = groupBy(
    await findDrifts({ projectIds: [projectId], loadBalancerIds: idsOf(affected), open: true }),
    ({ loadBalancerId }) => loadBalancerId,
  );
  for (const holder of affected) {
    const { id } = holder;
    const row = await loadLoadBalancer(id);
    if (!holder.hasFacts) await storeApplied(id, row.applied);
    await trackDrift(row, undefined, {
      ...occasion,
      attached: attached && (attached.get(id) ?? []),
      open: open.get(id) ?? [],
    });
    await noteNewDefaults(
      holder,
      watchedLinks(holder).filter((link) => changed.has(link)),
    );
  }
}

async function noteNewDefaults(loadBalancer: Holder, links: Link[]): Promise<void> {
  for (const link of links) {
    const [now, earlier] = await findSnapshotTrail(loadBalancer.projectId, link, 2);
    const appeared = earlier && !now.goneAt ? newDefaults(earlier.resource, now.resource) : [];
    if (appeared.length === 0) continue;
    for (const field of withoutFields(appeared, await ignoredFields(loadBalancer.id)))
      await recordQuietly(loadBalancer, field, 'noted', now.madeBy?.suspects ?? []);
  }
}

/** An operation that had ended before the read began has shown its effect, and can explain no later change. */
async function settleOperations(projectId: string, operations: OperationRow[], readAt: Date): Promise<void> {
  const isOver = ({ done, at, seenAt }: OperationRow): boolean =>
    done ? at <= readAt || seenAt <= readAt : readAt.getTime() - at.getTime() > OPERATIONS_KEPT_MS;
  const over = operations.filter(isOver);
  if (over.length === 0) return;
  const byLink = groupBy(over, ({ link }) => link);
  for (const row of await findDrifts({ projectIds: [projectId], open: true })) {
    const earlier = byLink.get(row.link)?.filter(({ at }) => at <= latestFinding(row).at) ?? [];
    if (earlier.length > 0 && suspectsOf(row).length === 0) await attributeDrift(row, earlier.map(suspectOf));
  }
  await spendOperations(
    projectId,
    over.map(({ name }) => name),
  );
}
