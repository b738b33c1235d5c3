import { NOT_OURS, STATUS_AS_REASON } from '@/lib/change/gates';
import {
  canHappen,
  IN_REVIEW,
  isFor,
  LIFE,
  PASSES_RULES,
  statusAfter,
  statusOf,
  type LifeEvent,
} from '@/lib/change/life';
import { whyHeld } from '@/lib/change/team-rules';
import {
  loadChangeHead,
  writeStatus,
  type ChangeHead,
  type ChangeInProject,
  type ChangeUpdate,
} from '@/lib/db/changes';
import { inProject } from '@/lib/db/client';
import type { Risk } from '@/lib/plan/types';
import type { Actor } from '../audit';
import { Refusal } from '../refusal';
import { holdOf, recordPassing } from '../team-rules/hold';
import { judgeChange } from '../team-rules/judge';
import { followSchedule, meetFreeze } from '../windows/on-transition';
import { announceEvent } from './news';
import { traceEvent } from './trace';

/** The one place where a status is written. A person's role is for `actOnChange` to check. */
export function transition(
  actor: Actor,
  { id, projectId }: Pick<ChangeHead, 'id' | 'projectId'>,
  event: LifeEvent,
  {
    reason = '',
    acknowledged = [],
    isAnnounced = false,
    ...update
  }: ChangeUpdate & { reason?: string; acknowledged?: Risk[]; isAnnounced?: boolean } = {},
): Promise<void> {
  return inProject(projectId, async () => {
    const change = await loadChangeHead(id);
    const judged = await judge(actor, change, event);
    const after = await write(actor, change, event, { ...update, ...judged });
    await traceEvent(actor, change, event, reason, acknowledged);
    if (!isAnnounced) await announceEvent(actor, event, [change, after], update.outcome?.message ?? reason);
  });
}

/** Refuses what the table, a team rule or a freeze forbids. Gives what is to be stored of the rules' verdicts. */
async function judge(actor: Actor, change: ChangeInProject, event: LifeEvent): Promise<ChangeUpdate> {
  if (!isFor(event, change.kind)) throw new Refusal('conflict', NOT_OURS);
  const { to } = LIFE[event];
  const starts = to === 'queued';
  const verdicts = to && (starts || IN_REVIEW.includes(to)) && (await judgeChange(change.id, change.project));
  const hold = verdicts ? holdOf(verdicts, change) : {};
  const status = statusOf({ ...change, ...hold }, change.project);
  const passesRules = event === 'resume' ? change.passesRules : PASSES_RULES.includes(event);
  const held = verdicts && starts && !passesRules && whyHeld(verdicts);
  if (!canHappen(event, status))
    throw new Refusal('conflict', (status === 'proposed' && held) || STATUS_AS_REASON[status]);
  if (held) throw new Refusal('conflict', held);
  if (!verdicts || !starts) return hold;
  await meetFreeze(actor, change, passesRules);
  return { ...hold, passesRules, rulesAtStart: verdicts };
}

/** Gives the change as it then is. */
async function write(
  actor: Actor,
  change: ChangeInProject,
  event: LifeEvent,
  update: ChangeUpdate,
): Promise<ChangeInProject> {
  const status = statusAfter(event, change.reviews) ?? change.status;
  const approvals = change.reviews.filter(({ stands, verdict }) => stands && verdict === 'approved').length;
  const applier = status === 'queued' && { appliedByName: actor.name, appliedByEmail: actor.email };
  await writeStatus(change.id, status, { ...update, ...applier, approvals });
  await followSchedule(actor, change, event, status, update.outcome?.message);
  await recordPassing(actor, change, update.rulesAtStart ?? []);
  return { ...change, ...update, ...applier, approvals, status };
}
