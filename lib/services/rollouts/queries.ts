import { isActive, type Look } from '@/lib/canary/rollout';
import { IN_REVIEW } from '@/lib/change/life';
import { findRollout, findRolloutEvents, findRollouts } from '@/lib/db/rollouts';
import { MINUTE_MS } from '@/lib/model/time';
import type { User } from '@/lib/records/accounts';
import { idsOf, listedProjects, projectRef, withProjects } from '../access';
import { getBatch, turnIn } from '../batches/queries';
import { isStorable } from '../input';
import { ROLLOUT_ACTIONS, type RolloutSummary, type RolloutView } from '../views/rollouts';
import { hidingFor } from '../visibility';
import { dueAtOf } from './advance';
import { mayInRollout, reachRollout } from './decide';
import { isMoving, stateOf, statusOfRollout, type State } from './state';
import { isStuck } from './way-back';

const LOOK_OLD_MS = 3 * MINUTE_MS;

function summaryOf(user: User, state: State): RolloutSummary {
  const { rollout, batch, project } = state;
  const { id, course, stage, look, finishedAt } = rollout;
  const status = statusOfRollout(state);
  const waitsForNext = mayInRollout(user, state, 'next').allowed && !dueAtOf(rollout);
  const isAuthorsTurn = status === 'paused' || isStuck(rollout) || waitsForNext;
  return {
    id,
    title: batch.title,
    kind: course.kind,
    status,
    project: projectRef(project),
    loadBalancer: { id: rollout.loadBalancerId, name: batch.parts[0].loadBalancerName },
    authorName: batch.author.name,
    stage,
    total: course.stages.length,
    share: look?.share,
    isStuck: isStuck(rollout),
    ...(IN_REVIEW.includes(batch.status)
      ? turnIn(user, batch)
      : { waitsForMe: isAuthorsTurn && batch.authorId === user.id }),
    createdAt: batch.createdAt.toISOString(),
    finishedAt: (finishedAt ?? (status === 'withdrawn' ? batch.finishedAt : null))?.toISOString(),
  };
}

/** Newest first. */
export async function listRollouts(
  user: User,
  query: {
    projectId?: string;
    loadBalancerId?: string;
    open?: boolean;
    before?: string;
    limit?: number;
  } = {},
): Promise<RolloutSummary[]> {
  const { loadBalancerId, open, before, limit } = query;
  if (![before ?? '', loadBalancerId ?? ''].every(isStorable)) return [];
  const projects = await listedProjects(user, query);
  const rows = await findRollouts({ projectIds: idsOf(projects), loadBalancerId, open, before, limit });
  return Promise.all(
    withProjects(rows, projects).map(async (pair) => summaryOf(user, await stateOf(...pair))),
  );
}

/** For a batch that its reader has reached. */
export const isRollout = async (batchId: string): Promise<boolean> => (await findRollout(batchId)) !== null;

/** A passed check expires, in case no console is running jobs. */
function aged(look: Look): Look {
  if (look.verdict !== 'fine' || Date.now() - Date.parse(look.at) < LOOK_OLD_MS) return look;
  return { ...look, verdict: 'unknown', detail: 'It passed its last check, but that check is out of date.' };
}

export async function getRollout(user: User, id: string): Promise<RolloutView> {
  const state = await reachRollout(user, id);
  const { rollout, project } = state;
  const { course, look } = rollout;
  const summary = summaryOf(user, state);
  const [review, events, hide] = await Promise.all([
    getBatch(user, id),
    findRolloutEvents(id),
    hidingFor(user, project),
  ]);
  const isLive = isActive(summary.status);
  const dueAt = isLive ? dueAtOf(rollout) : undefined;
  return {
    ...summary,
    description: review.description,
    route:
      course.kind === 'route'
        ? {
            urlMap: course.urlMap,
            route: course.route,
            label: course.label,
            from: course.from,
            to: course.to,
          }
        : undefined,
    stages: review.parts.map((part) => {
      const stage = course.stages[part.index];
      return { ...part, minutes: stage.minutes, percent: 'percent' in stage ? stage.percent : undefined };
    }),
    wayBack: hide(course.wayBack),
    backChangeIds: rollout.backChangeIds,
    limits: course.limits,
    pausedFor: summary.status === 'paused' ? (rollout.pausedFor ?? undefined) : undefined,
    reason: rollout.reason || undefined,
    trouble: rollout.trouble ?? undefined,
    look: look?.stage !== rollout.stage ? undefined : isLive ? aged(look) : look,
    dueAt: dueAt?.toISOString(),
    secondsLeft: dueAt && Math.max(0, Math.ceil((+dueAt - Date.now()) / 1000)),
    isMoving: isLive && isMoving(state),
    review,
    events: events.map(({ kind, userName, text, createdAt }) => ({
      kind,
      userName,
      text,
      at: createdAt.toISOString(),
    })),
    may: Object.fromEntries(
      ROLLOUT_ACTIONS.map((action) => [action, mayInRollout(user, state, action)]),
    ) as RolloutView['may'],
  };
}
