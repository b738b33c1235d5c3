import { confirmationFor } from '@/lib/change/gates';
import { OPEN, RUNNING } from '@/lib/change/life';
import type { Proposal } from '@/lib/change/stored';
import { whyNoPlainReverse, type AutomaticUndo } from '@/lib/change/watch';
import { findChangesSince, type WatchRow } from '@/lib/db/change-watches';
import { countChanges, loadChangeHead, type ChangeRow } from '@/lib/db/changes';
import type { ProjectRow } from '@/lib/db/projects';
import { named } from '@/lib/journey/finding';
import { whyNotWritable } from '../changes/ownership';
import { queueAutomaticUndo, workOutReviewedUndo } from '../changes/reverse';
import { describeFailure } from '../failure';
import { isRefusal } from '../refusal';
import { reachOf } from './reach';

const left = (reason: string): AutomaticUndo => ({ status: 'left', reason });

/** Plans the undo from fresh reads. What it returns decides and starts it, and is for under the project's lock. */
export async function prepareUndo(
  watch: WatchRow,
  change: ChangeRow,
  project: ProjectRow,
  cause: string,
): Promise<() => Promise<AutomaticUndo>> {
  const planned = await workOutReviewedUndo(change, project).catch(whenNotPlanned);
  return async () => {
    const obstacle = await whatCameLater(watch, change);
    if (obstacle) return left(obstacle);
    if (!('plan' in planned)) return planned;
    const objection =
      whyNotAutomatic(change, planned) ??
      (await whyNotWritable(project, { ...change, kind: 'undo', proposal: planned }));
    if (objection) return left(objection);
    return { status: 'started', changeId: await queueAutomaticUndo(change, planned, cause) };
  };
}

/** A refusal's problems may tell of other projects, so each reader gets them from Undo. */
function whenNotPlanned(error: unknown): AutomaticUndo {
  if (!isRefusal(error) || error.kind === 'unavailable')
    return { status: 'pending', reason: `It tries again in a minute. ${describeFailure(error).message}` };
  return left(error.problems ? 'It cannot be undone now. Choose Undo to see why.' : error.message);
}

async function whatCameLater({ undoBy }: WatchRow, change: ChangeRow): Promise<string | undefined> {
  if (!undoBy) return 'Plumbline was restored from a backup, and does not know what has happened since.';
  if (undoBy < new Date()) return 'Plumbline or Google was unavailable, and too much time has passed.';
  const undos = { projectIds: [change.projectId], followsId: change.id, kind: 'undo' as const };
  if ((await countChanges({ ...undos, statuses: [...OPEN, 'applied'] })) > 0)
    return 'Somebody has proposed its undo already.';
  const ids = (await reachOf(change)).loadBalancers.map(({ id }) => id);
  const [later] = await findChangesSince(change, [...ids, change.loadBalancerId!], change.startedAt!);
  return later && `“${later.title}” came later, and may be the cause or depend on this change.`;
}

/** Nobody is there to confirm or acknowledge anything. */
function whyNotAutomatic(change: ChangeRow, { plan, live, checks = [] }: Proposal): string | undefined {
  const [risk] = live?.risks ?? [];
  return (
    whyNoPlainReverse(change.proposal.plan, plan) ??
    [
      confirmationFor(plan, change.loadBalancerName) && 'The undo would stop traffic.',
      risk && `A live check found a risk in going back to ${named(risk.resource)}.`,
      checks.some(({ result }) => result === 'failed') &&
        'Google may refuse the undo, and leave it half done.',
    ].find((reason) => typeof reason === 'string')
  );
}

export async function followUndo(changeId: string): Promise<AutomaticUndo> {
  const { status } = await loadChangeHead(changeId);
  if (RUNNING.includes(status)) return { status: 'started', changeId };
  if (status === 'applied') return { status, changeId };
  return { ...left(`The undo was started, but it did not finish: it is ${status}.`), changeId };
}
