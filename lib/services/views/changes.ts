import type { Titled } from '@/lib/catalog/graph/outline';
import type { Decision, NamedRisk } from '@/lib/change/acknowledge';
import type { Preview } from '@/lib/change/covered';
import type { ChangeAction, ChangeKind, ChangeStatus } from '@/lib/change/life';
import type { RiskMark } from '@/lib/change/risk-marks';
import type { EventKind, Outcome, Proposal } from '@/lib/change/stored';
import type { Lack, RuleVerdict } from '@/lib/change/team-rules';
import type { WatchView } from '@/lib/change/watch';
import type { FieldAddress, FieldChange } from '@/lib/diff/diff';
import type { Writer } from '@/lib/model/owner-signs';
import type { Time } from '@/lib/model/time';
import type { Outlook } from '@/lib/plan/outlook';
import type { Risk, Step } from '@/lib/plan/types';
import type { Permission } from './common';
import type { ProjectRef } from './projects';
import type { ChangeAhead, StepProgress } from './runs';
import type { Timing } from './windows';

export type ChangeSummary = {
  id: string;
  title: string;
  kind: ChangeKind;
  status: ChangeStatus;
  version: number;
  project: ProjectRef;
  loadBalancerId?: string;
  loadBalancerName: string;
  /** Who writes its load balancer now. Absent for a Terraform plan that touches several, or none that is watched. */
  writer?: Writer;
  authorName: string;
  mine: boolean;
  /** Something from this user is what it needs next. */
  waitsForMe: boolean;
  /** This version was started without approval. */
  isEmergency?: boolean;
  approvals: number;
  approvalsNeeded: number;
  /** It is in review, and does not meet a team rule. */
  heldByRules: boolean;
  /** What it lacks, where it needs no more review. */
  waitsFor?: Lack;
  ticket?: string;
  risks: RiskMark[];
  createdAt: Time;
  finishedAt?: Time;
  /** Its scheduled time, while that is in the future. */
  applyAt?: Time;
  /** Why it was not applied at its scheduled time. */
  missedBecause?: string;
};

/** One line of a change's history. */
export type TrailEntry = {
  kind: EventKind | 'proposed' | 'approved' | 'rejected';
  /** As it was then. */
  userName: string;
  /** Of an author or a reviewer, since two people can share a name. */
  userEmail?: string;
  version: number;
  text: string;
  at: Time;
  /** The field that a comment is about. */
  field?: FieldAddress;
  /** A verdict that no longer counts. */
  voided?: boolean;
  /** The risks that the person accepted. */
  acknowledged?: Risk[];
};

/** A change that an earlier approval covers. */
export type PartView = {
  index: number;
  title: string;
  project: ProjectRef;
  loadBalancerId: string;
  loadBalancerName: string;
  /** Once it has a change, that change's status. */
  status: ChangeStatus | 'waiting' | 'skipped';
  waitsFor?: Lack;
  /** Where it is set for a later time than its batch was proposed. */
  dueAt?: Time;
  changeId?: string;
  message?: string;
  preview: Preview;
};

/** What a reader is shown, with or without an account. */
export type ChangeReport = Omit<Proposal, 'asked' | 'questions' | 'introduced'> &
  Pick<ChangeSummary, 'title' | 'kind' | 'status' | 'loadBalancerName' | 'authorName'> &
  Pick<
    ChangeSummary,
    'project' | 'approvals' | 'approvalsNeeded' | 'heldByRules' | 'waitsFor' | 'ticket' | 'createdAt'
  > & {
    /** As they stand now, or once it has started, as they stood then. */
    rules: RuleVerdict[];
    description: string;
    version: number;
    /** Oldest first. */
    history: TrailEntry[];
    /** One for each of `plan.steps`. */
    progress: StepProgress[];
    outcome: Outcome;
    /** What became of health and errors after its apply. */
    watch?: WatchView;
    /** The batch for which Plumbline proposed it. */
    partOf?: { id: string; title: string };
    /** What Plumbline does later, under this change's approval. */
    followUps?: { batchId: string; isWithdrawn: boolean; parts: PartView[] };
  };

export type ChangeRef = Pick<ChangeSummary, 'id' | 'title' | 'kind' | 'status' | 'waitsFor'>;

/** `decided` is drift that the plan reverts, and that has been accepted or ignored since. */
export type NextPlan = Outlook & { decided: FieldAddress[] };

export type ChangeView = ChangeSummary &
  Timing &
  ChangeReport & {
    /** Higher than `version` where an earlier one was asked for. */
    latestVersion: number;
    /** What the last scan shows to have moved under a plan that has not run yet. */
    movedSince: FieldChange[];
    /** Present where the plan is out of date. */
    nextPlan?: NextPlan;
    /** What to restore where it cannot be undone. */
    revisionBefore?: number;
    /** Whether what is live can be checked again now. */
    canCheckLive: boolean;
    heldUpBy: ChangeAhead[];
    /** The change that this one reverses or replaces, and those that do so to this one. */
    follows?: ChangeRef;
    followedBy: ChangeRef[];
    /** Of a Terraform plan's review: what it touches here, and the same plan's reviews in other projects. */
    neighbours?: {
      loadBalancers: (Titled & { writer: Writer })[];
      parts: Pick<ChangeSummary, 'id' | 'status' | 'project'>[];
    };
    /** What must be typed to apply it, where traffic stops. */
    confirmation?: string;
    /** The risks whose ids each decision must send. */
    toAcknowledge: Record<Decision, NamedRisk[]>;
    appliedByName?: string;
    appliedByEmail?: string;
    startedAt?: Time;
    may: Record<ChangeAction, Permission>;
  };

export type PublishResult = {
  reviews: Pick<ChangeSummary, 'id' | 'version' | 'project'>[];
  refused: { project: ProjectRef; reason: string }[];
};

export type ShareLinkView = {
  id: string;
  label: string;
  createdByName: string;
  expiresAt: Time;
  state: 'active' | 'expired' | 'revoked';
};

/** What a rollback would do if it began now. */
export type RollbackPreview = {
  /** Starts exactly this rollback. */
  checksum: string;
  changes: FieldChange[];
  steps: Step[];
  risks: Risk[];
  unchecked: string[];
  /** Why Google may refuse it. */
  failedChecks: string[];
  unread?: string[];
  /** What must be typed, where traffic stops. */
  confirmation?: string;
};
