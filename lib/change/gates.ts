import { countOf } from '@/lib/model/words';
import type { Plan } from '@/lib/plan/types';
import {
  canHappen,
  isFor,
  LIFE,
  statusOf,
  type ChangeAction,
  type ChangeKind,
  type ChangeStatus,
  type Role,
  type Verdict,
} from './life';

export const STATUS_AS_REASON: Record<ChangeStatus, string> = {
  proposed: 'It is waiting for review.',
  approved: 'It is ready to apply.',
  queued: 'It is about to be applied.',
  applying: 'It is being applied.',
  applied: 'It has been applied.',
  failed: 'Its apply failed.',
  'rolling-back': 'It is being rolled back.',
  'rolled-back': 'It was rolled back.',
  stale: 'Something that it relies on has changed since it was proposed.',
  rejected: 'A reviewer has requested changes.',
  withdrawn: 'It was withdrawn.',
  superseded: 'It was reopened, and another change replaced it.',
  published: 'It has been published.',
  'partly-applied': 'Part of it has been applied.',
  matched: 'It has been applied.',
  diverged: 'Something different has been applied instead.',
};

export const NOT_OURS =
  'This is the review of a Terraform plan. It is approved in its pull request, and only Terraform applies it.';

type Gated = {
  kind: ChangeKind;
  status: ChangeStatus;
  authorId: string;
  author: { name: string };
  approvals: number;
  reviews: Verdict[];
  heldByRules: boolean;
  /** Which team rules hold it, where the person may read them all. */
  whyHeld?: string;
  ticket: string | null;
  /** Of a failed change: those whose approval it ran on, and who may no longer approve. */
  lapsed?: string[];
  startedAt: Date | null;
  leaseOwner: string | null;
  leaseUntil: Date | null;
};

/** `lacks` says why the person does not have a role, if they do not. */
type Person = { id: string; lacks(role: Role): string | false };

/** Why this person may not do this now, if they may not. Pages show it, and services enforce it. */
export function objectionTo(
  action: ChangeAction,
  change: Gated,
  project: { approvalsNeeded: number },
  person: Person,
): string | false {
  if (!isFor(action, change.kind)) return NOT_OURS;
  const status = statusOf(change, project);
  const missing = project.approvalsNeeded - change.approvals;
  const held = change.heldByRules && (change.whyHeld ?? 'A team rule is not met.');
  if (action === 'apply' && status === 'proposed')
    return [missing > 0 && `It needs ${countOf(missing, 'more approval')}.`, held].filter(Boolean).join(' ');
  if (!canHappen(action, status)) return STATUS_AS_REASON[status];
  const { lapsed = [] } = change;
  if (action === 'resume' && lapsed.length > 0 && missing + lapsed.length > 0)
    return `${lapsed[0]} approved this, and may no longer approve. Roll it back, or revise it for a new approval.`;
  if (action === 'resume' && held)
    return `${held} Meet it, roll the change back, or revise it for a new review.`;
  const { role = 'administrator', own = false } = LIFE[action];
  const isAnothers = own && change.authorId !== person.id && person.lacks('administrator') !== false;
  return (
    particularObjection(action, change, person.id) ||
    person.lacks(role) ||
    (isAnothers && `Only ${change.author.name} or an administrator can do this.`)
  );
}

function particularObjection(action: ChangeAction, change: Gated, personId: string): string | false {
  const { kind, status, author, reviews } = change;
  const isAuthor = change.authorId === personId;
  const verdict = reviews.find(({ userId, stands }) => stands && userId === personId)?.verdict;
  switch (action) {
    case 'approve':
      if (isAuthor) return 'Someone other than its author must approve a change.';
      return verdict === 'approved' && 'You have approved it already.';
    case 'reject':
      if (isAuthor) return 'This is your own change. Revise or withdraw it instead.';
      return verdict === 'rejected' && 'You have requested changes already.';
    case 'withdraw': {
      // A certificate may never be issued, and its change must not hold the proxy for ever.
      const isPaused = !change.leaseOwner && change.leaseUntil !== null;
      return status === 'applying' && !isPaused && STATUS_AS_REASON.applying;
    }
    case 'reopen':
      return (
        kind !== 'create' && kind !== 'edit' && 'It was not made from a draft, so it has none to revise.'
      );
    case 'replan':
    case 'rollBack':
      return kind === 'rollback' && 'It is a rollback. Go to the change that it rolls back.';
    case 'reserve':
      if (kind === 'undo')
        return 'An undo cannot be revised. Reserve the address in a change of its own first.';
      return !isAuthor && `Only ${author.name} can revise this change.`;
    case 'ticket':
      // One that lacks a ticket can still get one, as an emergency often does afterwards.
      return (
        change.ticket !== null &&
        !canHappen('supersede', status) &&
        `Its ticket can no longer be changed. ${STATUS_AS_REASON[status]}`
      );
    case 'undo':
      return !change.startedAt && 'None of it was applied.';
    default:
      return false;
  }
}

/** What a person must type before this plan runs, if anything. */
export const confirmationFor = (plan: Plan, loadBalancerName: string): string | undefined =>
  plan.steps.some(({ traffic }) => traffic === 'interrupted') ||
  plan.risks.some(({ kind }) => kind === 'traffic-stops')
    ? loadBalancerName
    : undefined;
