import type { Titled } from '@/lib/catalog/graph/outline';
import type { Seen } from '@/lib/change/published';
import type { FieldAddress, FieldChange } from '@/lib/diff/diff';
import type { Writer } from '@/lib/model/owner-signs';
import type { Time } from '@/lib/model/time';
import type {
  CloseReason,
  DriftEventView,
  DriftKind,
  DriftStatus,
  Severity,
  Suspect,
} from '@/lib/records/drift';
import type { ScanView } from '@/lib/records/projects';
import type { ProjectRef } from './projects';

/** A published review, and how what happened compares with it. */
export type ReviewRef = Pick<Seen, 'match' | 'version'> & { id: string; title: string };

/** `before` is the applied value and `after` is the live one. */
export type DriftView = FieldChange & {
  id: string;
  kind: DriftKind;
  /** The one that was asked about, or else the first of `loadBalancers`. */
  loadBalancer: Titled & { writer: Writer };
  /** All whose footprint holds the resource, its owner first. */
  loadBalancers: Titled[];
  project: ProjectRef;
  severity: Severity;
  consequence?: string;
  /** Of the latest value. */
  suspects: Suspect[];
  openedAt: Time;
  /** When the latest value was found. The fields that one write changed have the same resource and time. */
  changedAt: Time;
  snoozedUntil?: Time;
  closedAt?: Time;
  closeReason?: CloseReason;
  /** Why no change can put it back, where none can. */
  whyNoRevert?: string;
  /** The open change that would revert it. */
  revert?: { id: string; title: string };
  /** The accounts that “Trust this writer” offers. */
  trustable: string[];
  /** The Terraform plan that its latest value belongs to. */
  review?: ReviewRef;
  /** Oldest first. */
  events: DriftEventView[];
};

/** One event, with what it is about. */
export type HistoryEntry = DriftEventView &
  FieldAddress &
  Pick<DriftView, 'loadBalancer' | 'project' | 'severity' | 'consequence'> & {
    driftId: string;
    driftKind: DriftKind;
    review?: ReviewRef;
  };

export type IgnoreRuleView = FieldAddress & {
  id: string;
  reason: string;
  authorName: string;
  createdAt: Time;
  expiresAt?: Time;
  /** Set where its path can match no field. */
  whyNoMatch?: string;
};

export type DriftDashboard = {
  /** One page, worst first, with all else that the same writes changed. */
  open: DriftView[];
  hasMore: boolean;
  /** How many open drifts pass the filter. */
  totals: { alerting: number; snoozed: number };
  /** Of load balancers. */
  counts: Record<DriftStatus['state'], number>;
  /** The first few load balancers that the last scan could not see in full. */
  unknown: { id: string; name: string; project: ProjectRef; since: Time }[];
  /** The last 30 days in UTC, oldest first. */
  days: { day: string; opened: number; closed: number }[];
  mostChanged: { field: string; collection: string; path: string; count: number }[];
  scans: { project: ProjectRef; lastScan?: ScanView }[];
};
