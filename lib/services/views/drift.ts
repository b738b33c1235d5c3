import type { FieldChange } from '@/lib/diff/diff';
import type { Time } from './common';
import type { ProjectRef, ScanView } from './projects';

export type Severity = 'critical' | 'high' | 'medium' | 'low';

/** With open drift and a failed scan, the state is `drifted` and `unknownSince` is set too. */
export type DriftStatus = {
  state: 'in-sync' | 'drifted' | 'unknown';
  count: number;
  worst?: Severity;
  unknownSince?: Time;
};

/** A Compute operation that may have made a change. An operation names a resource, not a field. */
export type Suspect = { user?: string; method: string; at: Time };

export type CloseReason = 'reverted' | 'overwritten' | 'restored-by-hand' | 'superseded' | 'released';

export type DriftEventView = Pick<FieldChange, 'after'> & {
  kind: 'opened' | 'changed' | 'closed';
  at: Time;
  /** Empty where nobody is known. */
  suspects: Suspect[];
  reason?: CloseReason;
  /** The change that closed it. */
  changeId?: string;
};

/** `before` is the applied value and `after` is the live one. */
export type DriftView = FieldChange & {
  id: string;
  loadBalancer: { id: string; name: string };
  project: ProjectRef;
  severity: Severity;
  consequence?: string;
  /** Of the latest value. */
  suspects: Suspect[];
  openedAt: Time;
  closedAt?: Time;
  closeReason?: CloseReason;
  /** Oldest first. */
  events: DriftEventView[];
};

export type DriftDashboard = {
  /** Worst first. */
  open: DriftView[];
  counts: Record<DriftStatus['state'], number>;
  unknown: { id: string; name: string; project: ProjectRef; since: Time }[];
  /** The last 30 days in UTC, oldest first. */
  days: { day: string; opened: number; closed: number }[];
  mostChanged: { collection: string; path: string; count: number }[];
  scans: { project: ProjectRef; lastScan?: ScanView }[];
};
