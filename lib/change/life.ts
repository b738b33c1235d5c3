/** Of the review of a Terraform plan: not seen to be applied yet, or how what was applied compares with it. */
const TERRAFORM_STATUSES = ['published', 'partly-applied', 'matched', 'diverged'] as const;

export const CHANGE_STATUSES = [
  'proposed',
  'approved',
  'queued',
  'applying',
  'applied',
  'failed',
  'rolling-back',
  'rolled-back',
  'stale',
  'rejected',
  'withdrawn',
  'superseded',
  ...TERRAFORM_STATUSES,
] as const;

export type ChangeStatus = (typeof CHANGE_STATUSES)[number];

export const CHANGE_KINDS = [
  'create',
  'edit',
  'delete',
  'revert',
  'migrate',
  'undo',
  'rollback',
  'terraform',
] as const;

export type ChangeKind = (typeof CHANGE_KINDS)[number];

export type Role = 'editor' | 'approver' | 'administrator';

/** With no `to`, the status stays. `own` keeps it to the author and administrators. */
export type Rule = { from: readonly ChangeStatus[]; to?: ChangeStatus; role?: Role; own?: boolean };

export const IN_REVIEW: ChangeStatus[] = ['proposed', 'approved', 'rejected'];
export const PUBLISHED: ChangeStatus[] = [...TERRAFORM_STATUSES];
export const AT_REST: ChangeStatus[] = [...IN_REVIEW, 'stale', 'failed'];

/** What a person can ask for. */
export const ACTIONS = {
  approve: { from: IN_REVIEW, to: 'proposed', role: 'approver' },
  reject: { from: IN_REVIEW, to: 'rejected', role: 'approver' },
  comment: { from: CHANGE_STATUSES, role: 'editor' },
  share: { from: CHANGE_STATUSES, role: 'editor' },
  ticket: { from: CHANGE_STATUSES, role: 'editor' },
  withdraw: {
    from: [...AT_REST, 'queued', 'applying', 'published'],
    to: 'withdrawn',
    role: 'editor',
    own: true,
  },
  reopen: { from: [...AT_REST, 'withdrawn', 'rolled-back'], role: 'editor', own: true },
  replan: { from: ['proposed', 'approved', 'stale'], to: 'proposed', role: 'editor' },
  reserve: { from: IN_REVIEW, to: 'proposed', role: 'editor' },
  apply: { from: ['approved'], to: 'queued', role: 'editor' },
  emergency: { from: IN_REVIEW, to: 'queued', role: 'administrator' },
  resume: { from: ['failed'], to: 'queued', role: 'editor' },
  rollBack: { from: ['failed'], to: 'rolling-back', role: 'editor' },
  undo: { from: ['applied', 'withdrawn', 'superseded'], role: 'editor' },
} satisfies Record<string, Rule>;

/** What follows from something else: a proposal, a rollback, which needs no review, a reviewer's loss of their role, or a team rule that it no longer meets. */
const CONSEQUENCES = {
  revise: { from: [...AT_REST, 'withdrawn'], to: 'proposed' },
  supersede: { from: AT_REST, to: 'superseded' },
  lapse: { from: [...IN_REVIEW, 'queued'], to: 'proposed' },
  hold: { from: ['proposed', 'approved', 'queued'], to: 'proposed' },
  skipReview: { from: ['proposed', 'approved'], to: 'queued' },
} satisfies Record<string, Rule>;

/** What Plumbline does by itself. */
const WORK = {
  /** Under approvals that were given earlier, to a batch or to the change that this one follows. */
  cover: { from: ['proposed', 'approved'], to: 'queued' },
  /** The way back that an earlier review showed: a rollout's abort, or an automatic undo. Nothing holds it up. */
  goBack: { from: IN_REVIEW, to: 'queued' },
  start: { from: ['queued', 'applying'], to: 'applying' },
  finish: { from: ['applying'], to: 'applied' },
  fail: { from: ['applying'], to: 'failed' },
  findStale: { from: ['applying'], to: 'stale' },
  finishRollback: { from: ['rolling-back'], to: 'rolled-back' },
  abandonRollback: { from: ['rolling-back'], to: 'failed' },
} satisfies Record<string, Rule>;

/** What a push and a scan do to the review of a Terraform plan. */
const TERRAFORM = {
  publish: { from: [...PUBLISHED, 'withdrawn'], to: 'published' },
  seePart: { from: PUBLISHED, to: 'partly-applied' },
  seeAll: { from: PUBLISHED, to: 'matched' },
  seeOther: { from: PUBLISHED, to: 'diverged' },
} satisfies Record<string, Rule>;

export type ChangeAction = keyof typeof ACTIONS;
export type LifeEvent = ChangeAction | keyof typeof CONSEQUENCES | keyof typeof WORK | keyof typeof TERRAFORM;

/** Which event takes which status where, and who may. */
export const LIFE: Record<LifeEvent, Rule> = { ...ACTIONS, ...CONSEQUENCES, ...WORK, ...TERRAFORM };

/** The starts that no team rule or freeze holds up. Any other event that queues a change is refused by either. */
export const PASSES_RULES: LifeEvent[] = ['emergency', 'goBack', 'skipReview'];

export const canHappen = (event: LifeEvent, status: ChangeStatus): boolean =>
  LIFE[event].from.includes(status);

/** Terraform applies its own plans, so no event that leads to an apply is for the review of one. */
export const isFor = (event: LifeEvent, kind: ChangeKind): boolean =>
  ['comment', 'share', 'withdraw'].includes(event) || event in TERRAFORM === (kind === 'terraform');

export const firstStatusOf = (kind: ChangeKind): ChangeStatus =>
  kind === 'terraform' ? 'published' : 'proposed';

const before = (...events: LifeEvent[]): ChangeStatus[] =>
  CHANGE_STATUSES.filter((status) => events.some((event) => canHappen(event, status)));

export const RUNNING = before('start');
/** Running, or being rolled back. */
export const BUSY = before('start', 'finishRollback');
/** Plumbline may still write for these. */
export const OPEN = before('withdraw', 'finishRollback').filter((status) => !PUBLISHED.includes(status));

/** Whom a change waits for. */
export const TURNS: Record<'reviewer' | 'author', ChangeStatus[]> = {
  reviewer: ['proposed'],
  author: OPEN.filter((status) => status !== 'proposed' && !BUSY.includes(status)),
};

/** `approved` is computed, never stored, so it follows the project's current setting. An unmet team rule prevents it. */
export const statusOf = (
  { status, approvals, heldByRules }: { status: ChangeStatus; approvals: number; heldByRules: boolean },
  { approvalsNeeded }: { approvalsNeeded: number },
): ChangeStatus =>
  status === 'proposed' && approvals >= approvalsNeeded && !heldByRules ? 'approved' : status;

export type Verdict = { userId: string; verdict: 'approved' | 'rejected'; stands: boolean };

/** One reviewer's approval does not lift another's request for changes. */
export function statusAfter(event: LifeEvent, reviews: Verdict[]): ChangeStatus | undefined {
  const isObjectedTo = reviews.some(({ stands, verdict }) => stands && verdict === 'rejected');
  const { to } = LIFE[event];
  return to === 'proposed' && isObjectedTo ? 'rejected' : to;
}
