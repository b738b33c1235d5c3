import type { NamedRisk } from '@/lib/change/acknowledge';
import type { ChangeAction, ChangeStatus } from '@/lib/change/life';
import type { Lack, RuleVerdict } from '@/lib/change/team-rules';
import type { Time } from '@/lib/model/time';
import type { PartView, TrailEntry } from './changes';
import type { Permission } from './common';
import type { Timing } from './windows';

export const BATCH_ACTIONS = [
  'approve',
  'reject',
  'apply',
  'resume',
  'withdraw',
  'ticket',
] satisfies ChangeAction[];

export type BatchAction = (typeof BATCH_ACTIONS)[number];

export type BatchSummary = {
  id: string;
  title: string;
  /** `failed` means that the batch has stopped and needs a person. */
  status: ChangeStatus;
  authorName: string;
  /** The change whose approval covers it, where it has no review of its own. */
  followsId?: string;
  /** Its parts run at once, and one that stops does not stop the rest. */
  together: boolean;
  /** Somebody on call started it without approval. */
  isEmergency: boolean;
  approvals: number;
  approvalsNeeded: number;
  /** It is in review, and does not meet a team rule. */
  heldByRules: boolean;
  waitsFor?: Lack;
  ticket?: string;
  /** How many parts it has, and how many of them are applied or skipped. */
  total: number;
  settled: number;
  /** Something from this user is what it needs next. */
  waitsForMe: boolean;
  createdAt: Time;
  finishedAt?: Time;
  /** Its set time, while that is still to come, or why it did not start then. */
  applyAt?: Time;
  missedBecause?: string;
};

export type BatchView = BatchSummary &
  Timing & {
    description: string;
    /** Those in the reader's projects, in the order in which they run. */
    parts: PartView[];
    /** While it is in review: the team rules of the reader's projects. */
    rules: RuleVerdict[];
    /** An approval has to name these, and so has an apply that has no approval. */
    toAcknowledge: NamedRisk[];
    history: TrailEntry[];
    may: Record<BatchAction, Permission>;
  };

/** What Plumbline will do later, under a change's approval. */
export type FollowUpView = PartView & { batchId: string; followsId: string };
