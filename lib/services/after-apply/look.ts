import { watchStatusOf, type AutomaticUndo, type WatchCheck } from '@/lib/change/watch';
import { findWatch, storeWatch, type WatchRow } from '@/lib/db/change-watches';
import { countChanges, findChange, type ChangeRow } from '@/lib/db/changes';
import { inProject } from '@/lib/db/client';
import { findProject, type ProjectRow } from '@/lib/db/projects';
import { sameJson } from '@/lib/model/json';
import { MINUTE_MS } from '@/lib/model/time';
import { audit, PLUMBLINE } from '../audit';
import { announce } from '../notifications/announce';
import { jobs } from '../runtime';
import { GRACE_MS, spansOf } from './begin';
import { checkErrors } from './errors';
import { checkHealth } from './health';
import { reachOf } from './reach';
import { followUndo, prepareUndo } from './undo';

/** The job. Running it twice, or again after a crash, does no harm. */
export async function lookAfterApply(changeId: string): Promise<void> {
  let watch = await findWatch(changeId);
  if (!watch?.dueAt || watch.dueAt > new Date()) return;
  const change = (await findChange(changeId))!;
  const project = await findProject(change.projectId);
  if (!project) return storeWatch({ ...watch, dueAt: null });
  if (watch.status === 'watching') watch = await look(watch, change, project);
  if (watch?.dueAt && watch.record.undo) await advanceUndo(watch, change, project);
}

/** Does nothing if another console has looked while Google was being read. */
function update(
  read: WatchRow,
  { projectId }: ChangeRow,
  work: () => Promise<WatchRow>,
): Promise<WatchRow | null> {
  return inProject(projectId, async () => {
    const current = await findWatch(read.changeId);
    if (current?.dueAt?.getTime() !== read.dueAt?.getTime()) return null;
    if (!sameJson(current?.record.undo, read.record.undo)) return null;
    const next = await work();
    await storeWatch(next);
    return next;
  });
}

const inAMinute = (): Date => new Date(Date.now() + MINUTE_MS);

async function look(watch: WatchRow, change: ChangeRow, project: ProjectRow): Promise<WatchRow | null> {
  const undos = { projectIds: [project.id], followsId: change.id, kind: 'undo' as const };
  if ((await countChanges({ ...undos, statuses: ['applied'] })) > 0)
    return update(watch, change, async () => ({ ...watch, status: 'undone', dueAt: null }));

  const spans = spansOf(watch.record, change.finishedAt!);
  const { loadBalancers, services, leftOut } = await reachOf(change);
  const health = await checkHealth(project.id, services, watch.record, {
    ...spans.after,
    from: change.finishedAt!,
  });
  const refusalsAreMeant = change.links.some((link) => link.includes('/securityPolicies/'));
  const errors = await Promise.all(
    loadBalancers.map((one) => checkErrors(project, one, spans, refusalsAreMeant)),
  );
  const checks = [
    ...errors.flatMap((one) => one.checks),
    ...health.checks,
    ...leftOut.map((detail): WatchCheck => ({ subject: 'Left out', verdict: 'too-little', detail })),
  ];
  const late = Date.now() - +spans.after.to;
  const status = watchStatusOf(
    checks,
    late >= GRACE_MS || (late >= 0 && errors.every(({ isFinal }) => isFinal)),
  );
  const undo = status === 'worse' && change.proposal.autoUndo ? { status: 'pending' as const } : undefined;
  const record = {
    ...watch.record,
    checks,
    healthAfter: health.healthAfter,
    lookedAt: new Date().toISOString(),
    undo,
  };

  return update(watch, change, async () => {
    if (status === 'worse') {
      await audit(PLUMBLINE, 'change.worsened', `After “${change.title}”: ${worstOf(checks)}`, change);
      await tell(change, checks, undo ? 'automatic' : 'offered');
    }
    return {
      ...watch,
      status,
      record,
      dueAt: status === 'watching' ? inAMinute() : undo ? new Date() : null,
    };
  });
}

function worstOf(checks: WatchCheck[]): string {
  const { subject, detail } = checks.find(({ verdict }) => verdict === 'worse')!;
  return `${subject}: ${detail}`;
}

const tell = (
  { id, projectId, title, loadBalancerName }: ChangeRow,
  checks: WatchCheck[],
  undo: 'offered' | 'automatic' | 'left',
): Promise<void> =>
  announce(projectId, `${id} ${undo}`, {
    type: 'change.worsened',
    change: { id, title },
    loadBalancerName,
    message: worstOf(checks),
    undo,
  });

/** It follows the undo to its end, since nobody else is told of one that turns out stale. */
async function advanceUndo(watch: WatchRow, change: ChangeRow, project: ProjectRow): Promise<void> {
  const { undo: earlier, checks } = watch.record;
  const decide: () => Promise<AutomaticUndo> = earlier?.changeId
    ? () => followUndo(earlier.changeId!)
    : await prepareUndo(watch, change, project, worstOf(checks));
  const stored = await update(watch, change, async () => {
    const undo = await decide();
    if (undo.status === 'left') {
      await audit(PLUMBLINE, 'change.worsened', `“${change.title}” was not undone. ${undo.reason}`, change);
      await tell(change, checks, 'left');
    }
    const isSettled = undo.status === 'left' || undo.status === 'applied';
    return { ...watch, record: { ...watch.record, undo }, dueAt: isSettled ? null : inAMinute() };
  });
  const { status, changeId } = stored?.record.undo ?? {};
  if (status === 'started' && !earlier?.changeId) await jobs().queue('apply', changeId!);
}
