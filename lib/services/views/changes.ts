import type { LoadBalancerDocument } from '@/lib/model/document';
import type { Problem } from '@/lib/model/problem';
import type { Resource } from '@/lib/model/resource';
import type { Plan } from '@/lib/plan/types';
import type { Permission, Time } from './common';
import type { ProjectRef } from './projects';
import type { Outcome, StepProgress } from './runs';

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
