import type { StepStatus } from '@/lib/change/stored';
import { findUnattendedChangeIds } from '@/lib/db/changes';
import { loadLoadBalancer } from '@/lib/db/load-balancers';
import { findStepRuns } from '@/lib/db/step-runs';
import { withIgnored } from '@/lib/plan/execution';
import { prepareWatch } from '../after-apply/begin';
import { whyNotWritable } from '../changes/ownership';
import { whyNotReverted } from '../changes/pending-reverts';
import { ignoredFields } from '../drift/ignored-fields';
import { describeFailure } from '../failure';
import { jobs } from '../runtime';
import { concludeApplied, concludeFailed, concludeStale, recordPause } from './conclude';
import { claim, type Run } from './lease';
import { stopIfWorse } from './live';
import { isWorthWaitingOut, recordOutage } from './outage';
import { performSteps } from './perform';
import { progressOf } from './progress';
import { findStaleness } from './stale';

const LONGEST_PAUSE_SECONDS = 60;
/** How long a paused change's own job has to pick it up before it counts as abandoned. */
const GRACE_SECONDS = 10;
const RESTORED =
  'Plumbline was restored from a backup in which this change was running, so it stopped. It may have been applied or withdrawn since. Check what is live before you resume it.';

/** The apply job. Running it twice, or again after a crash, does no harm. */
export async function runChange(changeId: string): Promise<void> {
  const run = await claim(changeId);
  if (!run) return;
  let pause: number | undefined;
  try {
    if ((await advance(run)) === 'waiting') pause = await secondsToNextCheck(run);
  } catch (error) {
    // The schedule finds the change unattended, and the next run carries on from the journal.
    if (run.mustLetGo(error)) return;
    const { message } = describeFailure(error);
    if (isWorthWaitingOut(error, run.change)) pause = pauseSeconds(await recordOutage(run, message));
    else await concludeFailed(run, message);
  } finally {
    await run.release(pause && pause + GRACE_SECONDS);
  }
  if (pause) await jobs().queue('apply', changeId, pause);
  // Those that were waiting their turn.
  for (const id of await findUnattendedChangeIds()) await jobs().queue('apply', id);
}

async function advance(run: Run): Promise<'waiting' | void> {
  const { id, loadBalancerId, proposal, outcome } = run.change;
  if (outcome.restored) return concludeFailed(run, RESTORED);
  const undoesDeletion = proposal.undoes && !proposal.before?.resources.length;
  if (loadBalancerId && !undoesDeletion && (await loadLoadBalancer(loadBalancerId)).deletedAt)
    return concludeStale(run, { message: 'The load balancer has been deleted.' });
  const plan = withIgnored(proposal.plan, loadBalancerId ? await ignoredFields(loadBalancerId) : []);
  let entries = await findStepRuns(id);
  const hasCalled = entries.some(
    ({ index, requestId, status }) => !plan.steps[index].wait && (requestId || status !== 'pending'),
  );
  const message =
    (await whyNotWritable(run.project, run.change)) || (await whyNotReverted(run.change, entries));
  if (message) return hasCalled ? concludeFailed(run, message) : concludeStale(run, { message });
  // A wait can come before the first call. The plan is checked again when it ends, and not at each look.
  if (!hasCalled && entries.some(({ status }) => status === 'waiting')) {
    const statuses = await performSteps(run, plan.steps, entries, 'waiting');
    if (!statuses.some((status, index) => status === 'done' && entries[index].status === 'waiting'))
      return conclude(run, statuses);
    entries = await findStepRuns(id);
  }
  const stale = !hasCalled && (await findStaleness(run, plan));
  if (stale) return concludeStale(run, stale);
  // The claim read the change before it started, so one that has called and was queued is being resumed.
  if ((!hasCalled || run.change.status === 'queued') && (await stopIfWorse(run))) return;
  if (!hasCalled) await prepareWatch(run.change);
  return conclude(run, await performSteps(run, plan.steps, entries));
}

async function conclude(run: Run, statuses: StepStatus[]): Promise<'waiting' | void> {
  if (statuses.includes('failed')) {
    const { index, journal } = (await findStepRuns(run.change.id))[statuses.indexOf('failed')];
    return concludeFailed(run, `Step ${index + 1} failed. ${journal.error?.message}`);
  }
  if (!statuses.includes('waiting')) return concludeApplied(run);
  await recordPause(run);
  return 'waiting';
}

async function secondsToNextCheck({ change, project }: Run): Promise<number> {
  const waits = (await progressOf({ ...change, status: 'applying' }, project)).filter(
    ({ status }) => status === 'waiting',
  );
  const pauses = waits.map(({ wait }) => wait?.secondsLeft ?? pauseSeconds(change.startedAt));
  return Math.max(1, Math.min(LONGEST_PAUSE_SECONDS, ...pauses));
}

/** A wait can take seconds or hours, so the pauses grow with it. */
function pauseSeconds(since: Date | null): number {
  const waited = since ? (Date.now() - since.getTime()) / 1000 : 0;
  return Math.min(LONGEST_PAUSE_SECONDS, Math.ceil(waited / 10) + 1);
}
