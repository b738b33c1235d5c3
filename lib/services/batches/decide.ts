import { notAmong } from '@/lib/change/acknowledge';
import { graveRisksOf } from '@/lib/change/covered';
import { objectionTo } from '@/lib/change/gates';
import { BUSY, canHappen, IN_REVIEW, OPEN, RUNNING } from '@/lib/change/life';
import { whyHeld } from '@/lib/change/team-rules';
import {
  findBatch,
  findPartContents,
  insertBatchReview,
  updatePart,
  type BatchReviewRow,
  type PartRow,
} from '@/lib/db/batches';
import { findChange } from '@/lib/db/changes';
import { findProjects } from '@/lib/db/projects';
import { findRollout } from '@/lib/db/rollouts';
import { countOf } from '@/lib/model/words';
import type { ProjectRole, User } from '@/lib/records/accounts';
import { demand, may, mayOnCall, mayReach } from '../access';
import { judgeAgain } from '../changes/lapse';
import { transition } from '../changes/transition';
import { isStorable, readInput, text } from '../input';
import { Refusal } from '../refusal';
import { jobs } from '../runtime';
import { rulesShownTo } from '../team-rules/judge';
import type { BatchAction } from '../views/batches';
import type { Permission } from '../views/common';
import {
  announceBatch,
  counted,
  currentPart,
  endSetTime,
  inBatch,
  isSettled,
  moveBatch,
  traceBatch,
  type CountedBatch,
} from './life';

/** A batch of which the user can see at least one part. */
export async function reachBatch(user: User, id: string): Promise<CountedBatch> {
  const batch = isStorable(id) ? await findBatch(id) : undefined;
  const projects = await findProjects({ removedToo: true });
  const isShown = projects.some(
    (project) => mayReach(user, project) && batch?.parts.some(({ projectId }) => projectId === project.id),
  );
  if (!batch || !isShown) throw new Refusal('not-found', 'There is no such batch.');
  return counted(batch, projects);
}

/** Why the user does not hold a role in every project that the batch touches, if they do not. */
export function lacksInBatch(user: User, batch: CountedBatch, role: ProjectRole): string | false {
  const project = batch.projects.find((one) => !may(user, one, role).allowed);
  if (!project) return batch.projects.length === 0 && 'Its projects have been removed from Plumbline.';
  const permission = may(user, project, role);
  return mayReach(user, project) && !permission.allowed
    ? permission.reason
    : `This needs the ${role} role in every project of the batch.`;
}

/** A change's own gates, with the role held in every project that the batch touches. */
export function mayInBatch(user: User, batch: CountedBatch, action: BatchAction): Permission {
  const lacks = (role: ProjectRole): string | false => lacksInBatch(user, batch, role);
  // Between two parts no run holds a batch, so it can be withdrawn while it runs.
  const between = { startedAt: null, leaseOwner: null, leaseUntil: batch.createdAt };
  const gated = {
    ...batch,
    ...between,
    kind: 'edit' as const,
    reviews: batch.verdicts,
    whyHeld: whyHeld(rulesShownTo(user, batch)),
  };
  const reason =
    batch.followsId && action !== 'withdraw' && action !== 'resume'
      ? 'It is approved and started with the change that it follows.'
      : action === 'withdraw' && isReviewedFollowUp(batch) && canHappen(action, batch.status)
        ? whyNotLeftOut(user, batch)
        : objectionTo(action, gated, batch, { id: user.id, lacks });
  if (reason) return { allowed: false, reason };
  // It has no approval that would cover a resume.
  if (action === 'resume' && batch.onCallId && !batch.projects.every((one) => mayOnCall(user, one).allowed))
    return {
      allowed: false,
      reason: 'It was started on call, so this needs the on-call right in each of its projects.',
    };
  return { allowed: true };
}

const isReviewedFollowUp = ({ followsId, approvalsNeeded }: CountedBatch): boolean =>
  followsId !== null && approvalsNeeded > 0;

/** Without its follow-up, a change that was approved as temporary becomes permanent. */
function whyNotLeftOut(user: User, { authorId, projects }: CountedBatch): string | false {
  const role = authorId === user.id ? 'administrator' : 'approver';
  return (
    projects.some((project) => !may(user, project, role).allowed) &&
    'The approval of its change includes this. Only an administrator, or an approver who is not its author, can leave it out.'
  );
}

export async function actOnBatch(
  user: User,
  id: string,
  action: BatchAction,
  work: (batch: CountedBatch) => Promise<void>,
): Promise<void> {
  await reachBatch(user, id);
  await inBatch(id, async (batch) => {
    demand(mayInBatch(user, batch, action));
    await work(batch);
  });
}

const commentSchema = text('A comment', 5_000);

async function recordVerdict(
  user: User,
  batch: CountedBatch,
  verdict: BatchReviewRow['verdict'],
  comment: string,
): Promise<void> {
  await insertBatchReview({ batchId: batch.id, userId: user.id, userName: user.name, verdict, comment });
  const [action, verb] =
    verdict === 'approved' ? ['approve', 'Approved'] : ['reject', 'Requested changes to'];
  await traceBatch(user, batch, action, `${verb} the batch “${batch.title}”.`);
  if (verdict === 'rejected') await endSetTime(user, batch);
}

/** Gives the ids of all its risks that need it. */
export async function demandAcknowledged({ id }: CountedBatch, given: string[] = []): Promise<string[]> {
  const parts = (await findPartContents(id)).map(({ preview }, index) => ({ index, preview }));
  const risks = graveRisksOf(id, parts);
  const open = notAmong(risks, given);
  if (open.length === 0) return risks.map((risk) => risk.id);
  const message = `Nothing was done. Read the batch again, and acknowledge ${countOf(open.length, 'risk')}.`;
  throw new Refusal('conflict', message, undefined, 'unacknowledged');
}

/** A batch is never revised, so its id names what was read. `acknowledge` has the ids of the risks that are accepted. */
export const approveBatch = (
  user: User,
  id: string,
  comment?: string,
  acknowledge?: string[],
): Promise<void> =>
  actOnBatch(user, id, 'approve', async (batch) => {
    await demandAcknowledged(batch, acknowledge);
    await recordVerdict(user, batch, 'approved', readInput(commentSchema.default(''), comment));
    if (batch.status !== 'approved' && (await reachBatch(user, id)).status === 'approved')
      await announceBatch(batch, { type: 'approved', approver: user.name });
  });

export const rejectBatch = (user: User, id: string, comment = ''): Promise<void> =>
  actOnBatch(user, id, 'reject', (batch) =>
    recordVerdict(
      user,
      batch,
      'rejected',
      readInput(commentSchema.min(1, 'Write a comment that says what should change.'), comment),
    ),
  );

/** Where no approval is needed, whoever applies it takes its risks on. `claim` is for a start at a set time, and may refuse. */
export async function applyBatch(
  user: User,
  id: string,
  acknowledge?: string[],
  claim?: (batch: CountedBatch) => Promise<void>,
): Promise<void> {
  await actOnBatch(user, id, 'apply', async (batch) => {
    if (batch.approvals === 0) await demandAcknowledged(batch, acknowledge);
    await claim?.(batch);
    await moveBatch(user, claim ? { ...batch, applyAt: null } : batch, 'apply');
  });
  await jobs().queue('batch', id);
}

/** No further part starts. What was applied stays, and a change that is running runs to its end. */
export const withdrawBatch = (user: User, id: string): Promise<void> =>
  actOnBatch(user, id, 'withdraw', async (batch) => {
    // Its running stage would go on, with nothing to judge it.
    if (!IN_REVIEW.includes(batch.status) && (await findRollout(id)))
      throw new Refusal(
        'conflict',
        'This is a rollout that has started. Abort or withdraw the rollout instead.',
      );
    await endBatch(user, batch);
  });

/** Withdraws it, for a caller that has checked the right to. Call it in `inBatch`. */
export async function endBatch(user: User, batch: CountedBatch): Promise<void> {
  await moveBatch(user, batch, 'withdraw');
  for (const part of batch.parts.filter((one) => !isSettled(one))) await withdrawIdle(user, batch, part);
  // The team rules judged its parts with the change that it follows.
  if (batch.followsId) await judgeAgain({ id: batch.followsId, projectId: batch.parts[0].projectId });
}

/** A failed change stays for its own resume or rollback, unless it is one of several that simply are tried again. */
async function withdrawIdle(user: User, { together }: CountedBatch, { changeId }: PartRow): Promise<void> {
  const change = changeId ? await findChange(changeId) : null;
  const isIdle = change && (together || change.status !== 'failed') && !RUNNING.includes(change.status);
  if (isIdle && canHappen('withdraw', change.status))
    await transition(user, change, 'withdraw', { finishedAt: change.finishedAt ?? new Date() });
}

async function tryStoppedAgain(user: User, batch: CountedBatch, skip: boolean): Promise<void> {
  if (skip)
    throw new Refusal(
      'invalid',
      'The rest of this batch has run already. Resume it without skipping, or withdraw it.',
    );
  for (const part of batch.parts.filter((one) => !isSettled(one))) {
    const isBusy = part.change && BUSY.includes(part.change.status);
    if (part.change?.status === 'rejected')
      throw new Refusal(
        'conflict',
        `A reviewer has requested changes for ${part.loadBalancerName}. Resolve that first.`,
      );
    if (!isBusy) await withdrawIdle(user, batch, part);
    await updatePart(part, {
      stopped: false,
      message: null,
      replans: 0,
      changeId: isBusy ? part.changeId : null,
    });
  }
}

/** Carries on after a stop. The part that stopped it is planned again, or with `skip` left out. */
export async function resumeBatch(user: User, id: string, { skip = false } = {}): Promise<void> {
  await actOnBatch(user, id, 'resume', async (batch) => {
    if (skip && (await findRollout(id)))
      throw new Refusal('invalid', 'A rollout cannot skip a stage. Resume it, abort it or withdraw it.');
    const objection = skip && isReviewedFollowUp(batch) && whyNotLeftOut(user, batch);
    if (objection) throw new Refusal('forbidden', objection);
    if (batch.together) await tryStoppedAgain(user, batch, skip);
    const part = batch.together ? undefined : currentPart(batch);
    const status = part?.change?.status;
    if (part && !(status && RUNNING.includes(status))) {
      if (status === 'failed' || status === 'rolling-back')
        throw new Refusal(
          'conflict',
          `The change to ${part.loadBalancerName} did not finish. Resume it, roll it back or withdraw it first.`,
        );
      if (!skip && (status === 'rejected' || (status === 'proposed' && part.change?.approvals)))
        throw new Refusal(
          'conflict',
          `The change to ${part.loadBalancerName} was reviewed separately. Apply it, or skip it.`,
        );
      if (status && OPEN.includes(status)) await withdrawIdle(user, batch, part);
      await updatePart(
        part,
        skip
          ? { skipped: true, message: `Skipped by ${user.name}.` }
          : { changeId: null, message: null, replans: 0 },
      );
      if (skip)
        await traceBatch(user, batch, 'skip', `Skipped “${part.title}” in the batch “${batch.title}”.`);
    }
    await moveBatch(user, batch, 'resume');
  });
  await jobs().queue('batch', id);
}
