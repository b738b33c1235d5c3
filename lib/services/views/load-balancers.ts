import type { FieldChange } from '@/lib/diff/diff';
import type { LoadBalancerDocument } from '@/lib/model/document';
import type { Link } from '@/lib/model/link';
import type { TypeCode } from '@/lib/model/load-balancer-types';
import type { Resource } from '@/lib/model/resource';
import type { ChangeStatus } from './changes';
import type { Time } from './common';
import type { DriftEventView, DriftStatus, DriftView } from './drift';
import type { ProjectRef, ScanView } from './projects';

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
