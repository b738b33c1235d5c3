import type { ChangeHead } from '@/lib/db/changes';
import type { ProjectRow } from '@/lib/db/projects';
import { mayAdminister } from '../access';
import type { User } from '../views/accounts';
import type { ChangeAction, ChangeStatus } from '../views/changes';
import type { Permission } from '../views/common';

export const OPEN_STATUSES: ChangeStatus[] = ['proposed', 'queued', 'applying', 'failed'];

const STATE_IN_WORDS: Record<ChangeStatus, string> = {
  proposed: 'It is waiting for review.',
  approved: 'It is ready to apply.',
  queued: 'It is about to be applied.',
  applying: 'It is being applied.',
  applied: 'It has been applied.',
  failed: 'Its apply failed.',
  stale: 'What it touches has changed since it was proposed.',
  rejected: 'It was rejected.',
  withdrawn: 'It was withdrawn.',
  superseded: 'It was reopened as a draft.',
};

export const approversOf = ({ reviews }: ChangeHead): string[] =>
  reviews.filter(({ verdict }) => verdict === 'approved').map(({ userId }) => userId);

/** `approved` is never stored, so it follows the project's setting as it is now. */
export const statusOf = (change: ChangeHead, project: ProjectRow): ChangeStatus =>
  change.status === 'proposed' && approversOf(change).length >= project.approvalsNeeded
    ? 'approved'
    : change.status;

/** What pages show and what the services enforce. */
export function permissionsOf(
  user: User,
  change: ChangeHead,
  project: ProjectRow,
): Record<ChangeAction, Permission> {
  const status = statusOf(change, project);
  const isAuthor = change.authorId === user.id;
  const missing = project.approvalsNeeded - approversOf(change).length;

  // A certificate may never be issued, and its change must not hold the proxy for ever.
  const isPaused = status === 'applying' && !change.leaseOwner && change.leaseUntil !== null;

  const unlessIn = (...statuses: ChangeStatus[]): string | false =>
    !statuses.includes(status) && STATE_IN_WORDS[status];
  const notTheirs =
    !isAuthor &&
    !mayAdminister(user, project) &&
    `Only ${change.author.name} or an administrator can do this.`;
  const notDrafted =
    (change.kind === 'delete' || change.kind === 'revert') &&
    'It was not made from a draft. Propose it again from the load balancer’s page.';

  return {
    approve: decide(
      unlessIn('proposed', 'approved'),
      isAuthor && 'Someone other than its author must approve a change.',
      approversOf(change).includes(user.id) && 'You have approved it already.',
    ),
    reject: decide(
      unlessIn('proposed', 'approved'),
      isAuthor && 'This is your own change. Withdraw it instead.',
    ),
    withdraw: decide(!isPaused && unlessIn('proposed', 'approved', 'queued', 'failed'), notTheirs),
    reopen: decide(
      unlessIn('proposed', 'approved', 'failed', 'stale', 'rejected', 'withdrawn'),
      notDrafted,
      notTheirs,
    ),
    apply: decide(
      status === 'proposed' && `It needs ${missing} more ${missing === 1 ? 'approval' : 'approvals'}.`,
      unlessIn('approved'),
    ),
    resume: decide(unlessIn('failed')),
  };
}

/** The first objection is the reason. */
function decide(...objections: (string | false)[]): Permission {
  const reason = objections.find((objection) => objection !== false);
  return reason === undefined ? { allowed: true } : { allowed: false, reason };
}
