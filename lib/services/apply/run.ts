import { findUnattendedChangeIds } from '@/lib/db/changes';
import { loadLoadBalancer } from '@/lib/db/load-balancers';
import { findStepRuns, type StepRunRow } from '@/lib/db/step-runs';
import { staleness } from '@/lib/plan/execution';
import { freshSurroundings } from '../changes/fresh-surroundings';
import { checkOwnership } from '../changes/ownership';
import { describeFailure } from '../failure';
import { isRefusal } from '../refusal';
import { jobs } from '../runtime';
import type { Outcome, StepStatus } from '../views/runs';
import { concludeApplied, concludeFailed, concludeStale } from './conclude';
import { claim, type Run } from './lease';
import { StepAttempt } from './step';

const STEPS_AT_ONCE = 6;
const LONGEST_PAUSE_SECONDS = 60;
/** How long a paused change's own job has to pick it up before it counts as abandoned. */
const GRACE_SECONDS = 10;

/** The apply job. Running it twice, or again after a crash, does no harm. */
export async function runChange(changeId: string): Promise<void> {
  const run = await claim(changeId);
  if (!run) return;
  let pause: number | undefined;
  try {
    if ((await advance(run)) === 'waiting') pause = pauseSeconds(run);
  } catch (error) {
    if (run.signal.aborted) return;
    await concludeFailed(run, describeFailure(error).message);
  } finally {
    await run.release(pause && pause + GRACE_SECONDS);
  }
  if (pause) await jobs().queue('apply', changeId, pause);
  else await queueUnattendedChanges();
}

/** Those that were waiting their turn, and those whose console went away. */
export async function queueUnattendedChanges(): Promise<void> {
  for (const id of await findUnattendedChangeIds()) await jobs().queue('apply', id);
}

async function advance(run: Run): Promise<'waiting' | void> {
  const entries = await findStepRuns(run.change.id);
  const { loadBalancerId } = run.change;
  if (loadBalancerId && (await loadLoadBalancer(loadBalancerId)).deletedAt)
    return concludeStale(run, { message: 'The load balancer has been deleted.' });
  const stale = entries.every(({ startedAt }) => !startedAt) && (await findStaleness(run));
  if (stale) return concludeStale(run, stale);

  const statuses = await performSteps(run, entries);
  if (statuses.includes('waiting') && !statuses.includes('failed')) return 'waiting';
  const failed = (await findStepRuns(run.change.id)).find(({ status }) => status === 'failed');
  if (!failed) return concludeApplied(run);
  return concludeFailed(run, `Step ${failed.index + 1} failed. ${failed.journal.error?.message}`);
}

async function findStaleness({ change, project }: Run): Promise<Outcome | undefined> {
  const { plan } = change.proposal;
  const moved = staleness(plan, await freshSurroundings(project, plan.revision));
  if (moved.length > 0)
    return {
      moved,
      message: 'Something that this plan relies on has changed since it was proposed. Nothing was written.',
    };
  try {
    await checkOwnership(project, change.loadBalancerId, change.loadBalancerName, plan.revision);
    return undefined;
  } catch (error) {
    if (isRefusal(error)) return { message: error.message };
    throw error;
  }
}

/** Runs every step whose turn has come, side by side. After a failure, those in flight end and no more start. */
async function performSteps(run: Run, entries: StepRunRow[]): Promise<StepStatus[]> {
  const { steps } = run.change.proposal.plan;
  const statuses = entries.map(({ status }) => status);
  const untried = new Set(entries.filter(({ status }) => status !== 'done' && status !== 'failed'));
  const inFlight = new Set<Promise<void>>();
  const mayStart = ({ index, status }: StepRunRow): boolean =>
    (status === 'running' || !statuses.includes('failed')) &&
    steps[index].after.every((earlier) => statuses[earlier] === 'done');

  try {
    do {
      if (inFlight.size > 0) await Promise.race(inFlight);
      for (const entry of untried) {
        if (inFlight.size >= STEPS_AT_ONCE) break;
        if (!mayStart(entry)) continue;
        untried.delete(entry);
        const attempt: Promise<void> = new StepAttempt(run, entry).perform().then((status) => {
          statuses[entry.index] = status;
          inFlight.delete(attempt);
        });
        inFlight.add(attempt);
      }
    } while (inFlight.size > 0);
  } finally {
    await Promise.allSettled(inFlight);
  }
  return statuses;
}

/** A certificate can take seconds or hours, so the pauses grow with the wait. */
function pauseSeconds({ change }: Run): number {
  const waited = (Date.now() - (change.startedAt?.getTime() ?? Date.now())) / 1000;
  return Math.min(LONGEST_PAUSE_SECONDS, Math.ceil(waited / 10) + 1);
}
