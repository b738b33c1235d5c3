import { titled, writerOf } from '@/lib/catalog/graph/outline';
import type { HistoryRow } from '@/lib/db/drift-events';
import type { DriftEventRow, DriftHead, DriftRow, DriftStanding, OpenRevert } from '@/lib/db/drifts';
import type { ListedRow } from '@/lib/db/load-balancer-lists';
import type { ProjectRow } from '@/lib/db/projects';
import { withoutFields } from '@/lib/diff/diff';
import type { DriftEventView, DriftStatus } from '@/lib/records/drift';
import { projectRef } from '../access';
import type { DriftView, HistoryEntry } from '../views/drift';
import { accountsOf } from './attribution';
import { isDeletedKey, isPolicy, KEY_IS_GONE } from './differences';
import { differenceOf, latestFinding, suspectsOf } from './ledger';
import { scanCutoff } from './overdue';

const eventView = ({ id, kind, at, details }: DriftEventRow): DriftEventView => ({
  id,
  kind,
  at: at.toISOString(),
  ...details,
});

/** `seenFrom` is the id of the load balancer that was asked about, if one was. */
function subjectOf(
  { link, path, severity, consequence, showings }: DriftHead,
  project: ProjectRow,
  seenFrom?: string,
) {
  const shown = (showings.find((one) => one.loadBalancerId === seenFrom) ?? showings[0]).loadBalancer;
  return {
    resource: link,
    path,
    loadBalancer: { ...titled(shown), writer: writerOf(shown) },
    project: projectRef(project),
    severity,
    consequence: consequence ?? undefined,
  };
}

export const ownerShown = ({
  showings,
}: DriftHead): DriftHead['showings'][number]['loadBalancer'] | undefined =>
  showings.find(({ owns }) => owns)?.loadBalancer;

export function whyNoRevert(row: DriftHead): string | undefined {
  const owner = ownerShown(row);
  if (!owner && isPolicy(row.link))
    return 'Plumbline does not manage this Cloud Armor policy. Revert it in Google Cloud.';
  if (!owner) return 'No load balancer here owns this resource. Revert it in Google Cloud.';
  if (owner.mode === 'watched')
    return `Plumbline only watches ${owner.name}. Revert it with the tool that manages it.`;
  if (isDeletedKey({ path: row.path, ...row.values }))
    return `${KEY_IS_GONE} Accept this, and add a new key.`;
  return row.kind === 'recreated' ? 'The old resource cannot be restored. Accept the new one.' : undefined;
}

/** The accounts that may have written an open drift, where expecting them would have kept it quiet. */
export function trustableWritersOf(row: DriftRow): string[] {
  const owner = ownerShown(row);
  const deciding = owner
    ? [owner]
    : row.showings.filter(({ ended }) => !ended).map((one) => one.loadBalancer);
  return !row.closedAt && deciding.every(({ mode }) => mode === 'watched') ? accountsOf(suspectsOf(row)) : [];
}

function revertOf(row: DriftRow, reverts: OpenRevert[]): DriftView['revert'] {
  const ownerId = row.closedAt ? undefined : ownerShown(row)?.id;
  const found = reverts.find(
    ({ loadBalancerId, revert, remove }) =>
      loadBalancerId === ownerId &&
      (remove?.includes(row.link) || withoutFields([differenceOf(row)], revert ?? []).length === 0),
  );
  return found && { id: found.id, title: found.title };
}

export function driftView(
  row: DriftRow,
  project: ProjectRow,
  reverts: OpenRevert[],
  seenFrom?: string,
): DriftView {
  const subject = subjectOf(row, project, seenFrom);
  return {
    id: row.id,
    kind: row.kind,
    ...subject,
    loadBalancers: row.showings.flatMap(({ ended, loadBalancer }) => (ended ? [] : titled(loadBalancer))),
    ...row.values,
    suspects: suspectsOf(row),
    openedAt: row.openedAt.toISOString(),
    changedAt: latestFinding(row).at.toISOString(),
    snoozedUntil: row.snoozedUntil?.toISOString(),
    closedAt: row.closedAt?.toISOString(),
    closeReason: row.events.at(-1)?.details.reason,
    whyNoRevert: whyNoRevert(row),
    revert: revertOf(row, reverts),
    trustable: trustableWritersOf(row),
    events: row.events.map(eventView),
  };
}

export const historyEntry = (row: HistoryRow, project: ProjectRow, seenFrom?: string): HistoryEntry => ({
  ...eventView(row),
  ...subjectOf(row.drift, project, seenFrom),
  driftId: row.driftId,
  driftKind: row.drift.kind,
});

export function driftStatus(
  { unknownSince, uncomparedSince, outsideSince, createdAt }: ListedRow,
  { unknownAbroad, scannedAt, ...open }: DriftStanding,
): DriftStatus {
  const overdue = scannedAt && scannedAt >= scanCutoff() ? null : (scannedAt ?? createdAt);
  const since = (unknownSince ?? overdue ?? uncomparedSince ?? outsideSince ?? unknownAbroad)?.toISOString();
  const state = open.count > 0 ? 'drifted' : since ? 'unknown' : 'in-sync';
  return { state, ...open, unknownSince: since };
}
