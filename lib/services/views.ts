import type { FieldChange } from '@/lib/diff/diff';
import type { LoadBalancerDocument } from '@/lib/model/document';
import type { Link } from '@/lib/model/link';
import type { TypeCode } from '@/lib/model/load-balancer-types';
import type { Problem } from '@/lib/model/problem';
import type { Resource } from '@/lib/model/resource';
import type { Plan } from '@/lib/plan/types';

/** ISO 8601, in UTC. */
export type Time = string;

export type Role = 'administrator' | 'member' | 'sandbox';

export type User = { id: string; name: string; email: string; role: Role };

export type Permission = { allowed: true } | { allowed: false; reason: string };

export type ConnectionKind = 'sandbox' | 'google' | 'endpoint';

/** `id` is Plumbline's own; `name` is the project's id in Google Cloud, as it stands in links. */
export type ProjectRef = { id: string; name: string; connection: ConnectionKind };

export type ScanFailure = { collection?: string; scope?: string; message: string };

export type ScanView = { status: 'complete' | 'partial' | 'failed'; at: Time; failures: ScanFailure[] };

export type ProjectView = ProjectRef & {
  impersonate?: string;
  approvalsNeeded: number;
  regions: string[];
  loadBalancerCount: number;
  lastScan?: ScanView;
  mayAdminister: boolean;
};

export type Severity = 'critical' | 'high' | 'medium' | 'low';

/** With open drift and a failed scan, the state is `drifted` and `unknownSince` is set too. */
export type DriftStatus = {
  state: 'in-sync' | 'drifted' | 'unknown';
  count: number;
  worst?: Severity;
  unknownSince?: Time;
};

export type LoadBalancerSummary = {
  id: string;
  name: string;
  project: ProjectRef;
  type?: TypeCode;
  /** Absent where it is global. */
  region?: string;
  addresses: string[];
  hosts: string[];
  revision: number;
  drift: DriftStatus;
  openChanges: { id: string; title: string; status: ChangeStatus }[];
  deletedAt?: Time;
};

export type RevisionCause = 'applied' | 'partly-applied' | 'adopted' | 'inherited';

export type RevisionSummary = {
  number: number;
  cause: RevisionCause;
  authorName: string;
  changeId?: string;
  at: Time;
};

export type RevisionView = RevisionSummary & { document: LoadBalancerDocument; changes: FieldChange[] };

export type TimelineEntry =
  | { kind: 'revision'; at: Time; revision: RevisionSummary; changeTitle?: string }
  | { kind: 'drift'; at: Time; drift: DriftView; event: DriftEventView };

export type LoadBalancerView = LoadBalancerSummary & {
  /** The desired state. */
  document: LoadBalancerDocument;
  /** What it owns, as last seen. */
  live: Resource[];
  /** What it refers to and doesn't own, as last seen. */
  surroundings: Resource[];
  /** `before` is what was asked for and `after` is what Google kept. */
  notKept: FieldChange[];
  openDrift: DriftView[];
  /** Newest first, as is the timeline. */
  revisions: RevisionSummary[];
  timeline: TimelineEntry[];
  lastScan?: ScanView;
};

export type BackendHealth = {
  /** The backend service or target pool. */
  service: Link;
  /** The group or instance. */
  member: Link;
  healthy: number;
  total: number;
  error?: string;
};

export type Discovery = {
  project: ProjectRef;
  loadBalancers: {
    /** What to pass to `adoptLoadBalancer`. */
    key: Link;
    name: string;
    type?: TypeCode;
    resources: Link[];
    addresses: string[];
    /** Set where Plumbline has it already. */
    loadBalancerId?: string;
  }[];
  orphans: Link[];
  lastScan?: ScanView;
};

export type DraftSummary = {
  id: string;
  name: string;
  project: ProjectRef;
  type?: TypeCode;
  /** Absent for a new load balancer. */
  loadBalancerId?: string;
  baseRevision?: number;
  authorName: string;
  mine: boolean;
  updatedAt: Time;
};

/** What forms need to know about a project, as last scanned. */
export type ProjectContext = { project: ProjectRef; surroundings: Resource[]; regions: string[] };

export type DraftView = DraftSummary &
  ProjectContext & {
    document: LoadBalancerDocument;
    /** The revision that it began from. */
    base?: LoadBalancerDocument;
    /** What the load balancer owns, as last seen. */
    live: Resource[];
    version: number;
    mayOverride: boolean;
  };

export type ChangeKind = 'create' | 'edit' | 'delete' | 'revert';

export type ChangeStatus =
  | 'proposed'
  | 'approved'
  | 'queued'
  | 'applying'
  | 'applied'
  | 'failed'
  | 'stale'
  | 'rejected'
  | 'withdrawn'
  | 'superseded';

export type ChangeSummary = {
  id: string;
  title: string;
  kind: ChangeKind;
  status: ChangeStatus;
  project: ProjectRef;
  loadBalancerId?: string;
  loadBalancerName: string;
  authorName: string;
  mine: boolean;
  /** This user's review, apply or resume is what it needs next. */
  waitsForMe: boolean;
  approvals: number;
  approvalsNeeded: number;
  createdAt: Time;
  finishedAt?: Time;
};

export type Override = { rule: string; reason: string };

export type Proposal = {
  plan: Plan;
  /** The desired state when it was proposed, and that revision's number; the one after is `plan.revision`. */
  before?: LoadBalancerDocument;
  baseRevision?: number;
  /** What either document refers to and doesn't own. */
  surroundings: Resource[];
  warnings: Problem[];
  /** Errors that were live already, and that this change doesn't touch. */
  alreadyLive: Problem[];
  overrides: (Override & { problems: Problem[] })[];
};

export type StepStatus = 'pending' | 'running' | 'waiting' | 'done' | 'failed';

export type StepError = { message: string; field?: string; moved?: FieldChange[] };

export type StepProgress = { status: StepStatus; startedAt?: Time; finishedAt?: Time; error?: StepError };

export type Outcome = {
  /** Why it is stale or failed. */
  message?: string;
  /** What changed between the proposal and the apply. */
  moved?: FieldChange[];
  /** `before` is what was asked for and `after` is what Google kept. */
  notKept?: FieldChange[];
  /** The number of the revision that it made. */
  revision?: number;
};

export type ChangeAction = 'approve' | 'reject' | 'withdraw' | 'reopen' | 'apply' | 'resume';

export type ChangeView = ChangeSummary &
  Proposal & {
    description: string;
    reviews: { userName: string; verdict: 'approved' | 'rejected'; comment: string; at: Time }[];
    /** One for each of `plan.steps`. */
    progress: StepProgress[];
    outcome: Outcome;
    appliedByName?: string;
    startedAt?: Time;
    may: Record<ChangeAction, Permission>;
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

export type AuditView = { id: string; at: Time; userName: string; action: string; summary: string };
