import type { AutomaticUndo, Findings, WatchCheck } from '@/lib/change/watch';
import { findWatch, storeWatch, type WatchRow } from '@/lib/db/change-watches';
import { countChanges, findChange, loadChangeHead, type ChangeRow } from '@/lib/db/changes';
import { inProject } from '@/lib/db/client';
import { findProject, type ProjectRow } from '@/lib/db/projects';
import { sameJson } from '@/lib/model/json';
import { MINUTE_MS } from '@/lib/model/time';
import { audit, PLUMBLINE } from '../audit';
import { announce } from '../notifications/announce';
import { jobs } from '../runtime';
import { measure } from './measure';
import { followUndo, prepareUndo } from './undo';

/** The job. Running it twice, or again after a crash, does no harm. */
export async function lookAfterApply(changeId: string): Promise<void> {
  let watch = await findWatch(changeId);
  if (!watch?.dueAt || watch.dueAt > new Date()) return;
  const change = (await findChange(changeId))!;
  const project = await findProject(change.projectId);
  if (!project) return storeWatch({ ...watch, dueAt: null });
  if (watch.status === 'watching') watch = await look(watch, change, project);
  if (!watch?.dueAt || !watch.record.undo) return;
  await (watch.record.afterUndo ? lookAfterUndo : advanceUndo)(watch, change, project);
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

  const { status, checks, healthAfter } = await measure(
    change,
    project,
    watch.record,
    change.finishedAt!,
    'the change',
  );
  const undo = status === 'worse' && change.proposal.autoUndo ? { status: 'pending' as const } : undefined;
  const record = {
    ...watch.record,
    checks,
    healthAfter,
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
  undo: 'offered' | 'automatic' | 'left' | 'did-not-help',
): Promise<void> =>
  announce(projectId, `${id} ${undo}`, {
    type: 'change.worsened',
    change: { id, title },
    loadBalancerName,
    message: worstOf(checks),
    undo,
  });

const NOTHING_YET: Findings = { status: 'watching', checks: [], healthAfter: {} };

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
    const afterUndo = undo.status === 'applied' ? NOTHING_YET : undefined;
    const record = { ...watch.record, undo, afterUndo };
    return { ...watch, record, dueAt: undo.status === 'left' ? null : inAMinute() };
  });
  const { status, changeId } = stored?.record.undo ?? {};
  if (status === 'started' && !earlier?.changeId) await jobs().queue('apply', changeId!);
}

/** An undo takes time to spread, and backends to pass their checks again. Those minutes are not held against it. */
const RECOVERY_MS = 3 * MINUTE_MS;

/** The change may not have been the cause, and whoever was told of the undo will think that all is well. */
async function lookAfterUndo(watch: WatchRow, change: ChangeRow, project: ProjectRow): Promise<void> {
  const { record } = watch;
  const { finishedAt } = await loadChangeHead(record.undo!.changeId!);
  const { healthAfter } = record.afterUndo!;
  const from = new Date(+finishedAt! + RECOVERY_MS);
  const afterUndo = await measure(change, project, { ...record, healthAfter }, from, 'the undo');
  await update(watch, change, async () => {
    if (afterUndo.status === 'worse') {
      const summary = `Undoing “${change.title}” did not help. ${worstOf(afterUndo.checks)}`;
      await audit(PLUMBLINE, 'change.worsened', summary, change);
      await tell(change, afterUndo.checks, 'did-not-help');
    }
    return {
      ...watch,
      record: { ...record, afterUndo, lookedAt: new Date().toISOString() },
      dueAt: afterUndo.status === 'watching' ? inAMinute() : null,
    };
  });
}
