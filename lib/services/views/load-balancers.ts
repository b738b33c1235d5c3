import type { Titled } from '@/lib/catalog/graph/outline';
import type { ChangeStatus } from '@/lib/change/life';
import type { Lack } from '@/lib/change/team-rules';
import type { FieldChange } from '@/lib/diff/diff';
import type { LoadBalancerDocument } from '@/lib/model/document';
import type { HealthState, OverallHealth } from '@/lib/model/health';
import type { NewsState } from '@/lib/model/health-news';
import type { Link } from '@/lib/model/link';
import type { TypeCode } from '@/lib/model/load-balancer-types';
import type { OwnerSign, Writer } from '@/lib/model/owner-signs';
import type { Resource } from '@/lib/model/resource';
import type { SubjectKind } from '@/lib/model/subjects';
import type { Time } from '@/lib/model/time';
import type { DriftStatus } from '@/lib/records/drift';
import type { Mode, RevisionCause } from '@/lib/records/load-balancers';
import type { ScanView } from '@/lib/records/projects';
import type { Permission } from './common';
import type { DriftView, HistoryEntry, IgnoreRuleView } from './drift';
import type { ProjectRef } from './projects';

export type LoadBalancerFilter = {
  projectId?: string;
  /** Part of a name, a type, a region, a host, an address or a project. */
  search?: string;
  state?: DriftStatus['state'];
  mode?: Mode;
  /** List only deleted and forgotten load balancers. */
  gone?: boolean;
};

export const SORTS = ['health', '-health', 'name', '-name', 'project', '-project', 'type', '-type'] as const;

/** By health, the worst come first. A minus reverses the order. */
export type Sort = (typeof SORTS)[number];

export type Arrangement = { sort?: Sort; health?: HealthState; byProject?: boolean };

export type LoadBalancerSummary = {
  id: string;
  kind: SubjectKind;
  name: string;
  /** What pages call it: its Kubernetes object, or else its name. */
  title: string;
  mode: Mode;
  writer: Writer;
  project: ProjectRef;
  type?: TypeCode;
  /** Absent where it is global. */
  region?: string;
  addresses: string[];
  hosts: string[];
  revision: number;
  drift: DriftStatus;
  health: OverallHealth;
  openChanges: { id: string; title: string; status: ChangeStatus; waitsFor?: Lack }[];
  deletedAt?: Time;
  /** It left Plumbline at `deletedAt`, and stayed in Google Cloud. */
  forgotten: boolean;
};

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
  | { kind: 'drift'; at: Time; event: HistoryEntry }
  | { kind: 'health'; at: Time; health: { id: string; service: Link; state: NewsState; detail: string } };

/** Newest first. `next` is the cursor of the page of older entries. */
export type TimelinePage = { entries: TimelineEntry[]; next?: string };

/** What was live at a moment. */
export type Moment = {
  at: Time;
  /** The revision that was desired then. */
  revision: number;
  document: LoadBalancerDocument;
  /** The Cloud Armor policies that were attached. */
  policies: Resource[];
};

export type MomentsCompared = {
  changes: FieldChange[];
  /** A sentence for each part that could not be compared, and so may differ too. */
  unchecked: string[];
};

/** What stands above each of its tabs. */
export type LoadBalancerHeading = LoadBalancerSummary & {
  lastScan?: ScanView;
  /** The other projects that hold part of its footprint. */
  otherProjects: string[];
  may: { edit: Permission; administer: Permission };
};

export type LoadBalancerView = LoadBalancerHeading & {
  /** The desired state. */
  document: LoadBalancerDocument;
  /** Its footprint as last seen, context aside: what it owns, shares with another or gained by hand. */
  live: Resource[];
  /** All else that those and the desired state refer to. */
  surroundings: Resource[];
  /** `before` is what was asked for and `after` is what Google kept. */
  notKept: FieldChange[];
  openDrift: DriftView[];
  ignoreRules: IgnoreRuleView[];
  /** The latest few, newest first. */
  revisions: RevisionSummary[];
};

/** What a pushed document did to each watched load balancer that it describes. */
export type PushResult = {
  loadBalancers: { id: string; name: string; revision: number; differences: number }[];
  /** What it holds that is part of no watched load balancer. */
  unused: Link[];
};

export type Discovery = {
  project: ProjectRef;
  loadBalancers: {
    /** What to pass to `adoptLoadBalancer`. */
    key: Link;
    name: string;
    title: string;
    writer: Writer;
    type?: TypeCode;
    resources: Link[];
    addresses: string[];
    /** Those of its resources that another load balancer uses too. */
    shared: Link[];
    /** Parts of its chain that are referred to and do not exist. */
    missing: Link[];
    signs: OwnerSign[];
    /** It is watched, and its desired state has been pushed from code. So a tool writes it, sign or no sign. */
    isPushed: boolean;
    /** Set where Plumbline has it already. */
    loadBalancerId?: string;
    mode?: Mode;
    /** Somebody chose that mode. */
    isDecided: boolean;
    /** Somebody forgot it, so it is watched only if somebody asks. */
    isLeftOut: boolean;
  }[];
  orphans: Link[];
  lastScan?: ScanView;
};

/** A Cloud Armor policy or a certificate map that a scan has seen, or that Plumbline has. */
export type SubjectListing = {
  link: Link;
  project: ProjectRef;
  /** As last seen. Absent where it was deleted by hand. */
  live?: Resource;
  /** Absent until it is adopted or watched. */
  subject?: LoadBalancerSummary;
  /** The load balancers of its project whose requests it touches. */
  users: Titled[];
};
