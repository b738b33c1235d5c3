import { STATUS_AS_REASON } from '@/lib/change/gates';
import {
  canHappen,
  IN_REVIEW,
  statusAfter,
  statusOf,
  type ChangeStatus,
  type LifeEvent,
} from '@/lib/change/life';
import { unmetAmong } from '@/lib/change/team-rules';
import { findBatch, updateBatch, type BatchReviewRow, type BatchRow, type PartRow } from '@/lib/db/batches';
import { exclusively } from '@/lib/db/client';
import { findProjects, type ProjectRow } from '@/lib/db/projects';
import { writeSchedule } from '@/lib/db/schedules';
import { findEnabledUser } from '@/lib/db/users';
import { countOf } from '@/lib/model/words';
import { may } from '../access';
import { audit, type Actor } from '../audit';
import { announce } from '../notifications/announce';
import { Refusal } from '../refusal';
import { judgeBatch, type BatchVerdict } from '../team-rules/judge';
import { whenSet } from '../windows/set-time';

/** A batch with what decides its status now. */
export type CountedBatch = BatchRow & {
  /** Those that it touches, and that have not been removed. */
  projects: ProjectRow[];
  /** The verdicts of reviewers who may still approve in all those projects. */
  verdicts: BatchReviewRow[];
  approvals: number;
  /** The most that any of its projects asks for. */
  approvalsNeeded: number;
  /** Judged while it is in review. Afterwards each part is judged at its turn. */
  rules: BatchVerdict[];
  heldByRules: boolean;
};

export async function counted(batch: BatchRow, all?: ProjectRow[]): Promise<CountedBatch> {
  const projects = (all ?? (await findProjects())).filter(
    ({ id, removedAt }) => !removedAt && batch.parts.some(({ projectId }) => projectId === id),
  );
  const verdicts = [];
  for (const review of batch.reviews.filter(({ stands }) => stands)) {
    const user = await findEnabledUser(review.userId);
    if (user && projects.every((project) => may(user, project, 'approver').allowed)) verdicts.push(review);
  }
  const approvals = verdicts.filter(({ verdict }) => verdict === 'approved').length;
  const approvalsNeeded = Math.max(0, ...projects.map((project) => project.approvalsNeeded));
  // A request for changes is computed each time, because it lapses when the reviewer loses the role.
  const stored: ChangeStatus = batch.status === 'proposed' ? statusAfter('approve', verdicts)! : batch.status;
  const { follows } = batch;
  const rules = IN_REVIEW.includes(stored) && !follows ? await judgeBatch(batch, projects, verdicts) : [];
  const heldByRules = follows
    ? IN_REVIEW.includes(follows.status) && follows.heldByRules
    : unmetAmong(rules).length > 0;
  const status = statusOf({ status: stored, approvals, heldByRules }, { approvalsNeeded });
  return { ...batch, status, projects, verdicts, approvals, approvalsNeeded, rules, heldByRules };
}

/** The lock for every write to a batch. Take it before a project's lock, never after. */
export const inBatch = <Result>(
  id: string,
  work: (batch: CountedBatch) => Promise<Result>,
): Promise<Result> =>
  exclusively(`batch ${id}`, async () => {
    const batch = await findBatch(id);
    if (!batch) throw new Refusal('not-found', 'There is no such batch.');
    return work(await counted(batch));
  });

export const isSettled = ({ skipped, change }: PartRow): boolean => skipped || change?.status === 'applied';

/** The part whose turn it is. */
export const currentPart = ({ parts }: BatchRow): PartRow | undefined =>
  parts.find((part) => !isSettled(part));

/** The parts that may run now: the current one, or all that run together and have not stopped. */
export const partsInTurn = (batch: BatchRow): PartRow[] =>
  batch.parts
    .filter((part) => !isSettled(part))
    .filter(({ stopped }, place) => (batch.together ? !stopped : place === 0));

/** One entry in each project that it touches, since each has readers of its own. */
export async function traceBatch(
  actor: Actor,
  batch: CountedBatch,
  action: string,
  summary: string,
): Promise<void> {
  for (const project of batch.projects)
    await audit(actor, `batch.${action}`, summary, { id: batch.id, projectId: project.id });
}

/** For a notification. The stages of a rollout are several parts for one load balancer. */
export function loadBalancersOf(parts: Pick<PartRow, 'loadBalancerId' | 'loadBalancerName'>[]): string {
  const { size } = new Set(parts.map(({ loadBalancerId }) => loadBalancerId));
  return size === 1 ? parts[0].loadBalancerName : countOf(size, 'load balancer');
}

/** Whoever can approve a batch has a role in all of its projects, so one message is enough. */
export async function announceBatch(
  { id, title, projects, parts, rules }: CountedBatch,
  news: { type: 'review.requested'; author: string } | { type: 'approved'; approver: string },
): Promise<void> {
  const needGroups = rules.flatMap(({ kind, state, projectIds }) =>
    kind === 'approval' && state !== 'not-needed' ? projectIds : [],
  );
  const project = projects.find((one) => one.approvalsNeeded > 0 || needGroups.includes(one.id));
  const about = {
    change: { id, title, isBatch: true as const },
    loadBalancerName: loadBalancersOf(parts),
  };
  if (project) await announce(project.id, `${id} ${crypto.randomUUID()}`, { ...news, ...about });
}

export async function traceProposal(actor: Actor, id: string): Promise<void> {
  const batch = await counted((await findBatch(id))!);
  await traceBatch(actor, batch, 'propose', `Proposed the batch “${batch.title}”.`);
  await announceBatch(batch, { type: 'review.requested', author: actor.name });
}

const TRACES: Partial<Record<LifeEvent, [action: string, summary: (title: string) => string]>> = {
  apply: ['apply', (title) => `Started to apply the batch ${title}.`],
  emergency: ['emergency', (title) => `Started to apply the batch ${title} in an emergency.`],
  resume: ['resume', (title) => `Resumed the batch ${title}.`],
  withdraw: ['withdraw', (title) => `Withdrew the batch ${title}.`],
  fail: ['stopped', (title) => `The batch ${title} stopped.`],
  finish: ['applied', (title) => `The batch ${title} was applied.`],
};

/** For a cancellation, a request for changes and any change of status. */
export async function endSetTime(actor: Actor, batch: CountedBatch): Promise<void> {
  const { id, title, schedule, applyAt } = batch;
  if (!schedule) return;
  await writeSchedule('batch', id, undefined);
  if (applyAt)
    await traceBatch(
      actor,
      batch,
      'unschedule',
      `The batch “${title}” is no longer scheduled for ${whenSet(schedule)}.`,
    );
}

/** The one place where a batch's status is written. It follows a change's table of events. Call it in `inBatch`. */
export async function moveBatch(actor: Actor, batch: CountedBatch, ...events: LifeEvent[]): Promise<void> {
  let { status } = batch;
  for (const event of events) {
    if (!canHappen(event, status)) throw new Refusal('conflict', STATUS_AS_REASON[status]);
    status = statusAfter(event, []) ?? status;
  }
  const hasEnded = !canHappen('start', status);
  await updateBatch(batch.id, { status, finishedAt: hasEnded ? new Date() : null });
  await endSetTime(actor, batch);
  const trace = TRACES[events.findLast((event) => event !== 'start') ?? 'start'];
  if (trace) await traceBatch(actor, batch, trace[0], trace[1](`“${batch.title}”`));
}
