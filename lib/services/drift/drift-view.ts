import type { HistoryRow } from '@/lib/db/drift-events';
import type { DriftEventRow, DriftHead, DriftRow, OpenDriftCount } from '@/lib/db/drifts';
import type { ProjectRow } from '@/lib/db/projects';
import { projectRef } from '../access';
import type { DriftEventView, DriftStatus, DriftView, HistoryEntry } from '../views/drift';
import { whyNoRevert } from './assess';
import { differenceOf, latestFinding, suspectsOf } from './ledger';

const eventView = ({ id, kind, at, details }: DriftEventRow): DriftEventView => ({
  id,
  kind,
  at: at.toISOString(),
  ...details,
});

const subjectOf = ({ link, path, severity, consequence, loadBalancer }: DriftHead, project: ProjectRow) => ({
  resource: link,
  path,
  loadBalancer: { id: loadBalancer.id, name: loadBalancer.name, watched: loadBalancer.mode === 'watched' },
  project: projectRef(project),
  severity,
  consequence: consequence ?? undefined,
});

export function driftView(row: DriftRow, project: ProjectRow): DriftView {
  const subject = subjectOf(row, project);
  return {
    id: row.id,
    kind: row.kind,
    ...subject,
    ...row.values,
    suspects: suspectsOf(row),
    openedAt: row.openedAt.toISOString(),
    changedAt: latestFinding(row).at.toISOString(),
    snoozedUntil: row.snoozedUntil?.toISOString(),
    closedAt: row.closedAt?.toISOString(),
    closeReason: row.events.at(-1)?.details.reason,
    whyNoRevert: whyNoRevert(differenceOf(row), subject.loadBalancer.watched),
    events: row.events.map(eventView),
  };
}

export const historyEntry = (row: HistoryRow, project: ProjectRow): HistoryEntry => ({
  ...eventView(row),
  ...subjectOf(row.drift, project),
  driftId: row.driftId,
  driftKind: row.drift.kind,
});

export const driftStatus = (unknownSince: Date | null, open?: OpenDriftCount): DriftStatus => ({
  state: open ? 'drifted' : unknownSince ? 'unknown' : 'in-sync',
  count: 0,
  snoozed: 0,
  ...open,
  unknownSince: unknownSince?.toISOString(),
});
