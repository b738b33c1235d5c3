import {
  CLAIM_SECONDS,
  claimPoll,
  releasePoll,
  renewPoll,
  type PollOutcome,
  type PollRow,
} from '@/lib/db/polls';
import type { ProjectRow } from '@/lib/db/projects';
import { isComputeError } from '@/lib/gcp/errors';
import { EVERYWHERE } from '@/lib/gcp/lists';
import { isRateLimit } from '@/lib/gcp/transport';
import { log } from '@/lib/log';
import { describeLink } from '@/lib/model/resource';
import { describeFailure } from '../failure';
import { gatewayFor } from '../gateways';
import { runtime } from '../runtime';
import { catchUpFrom } from './operations';
import { rereadWritten, type Allowance } from './reread';
import { compareAllWaiting } from './track';

/** Google's rate quotas refill each minute. */
const QUOTA_REFILL_MS = 60_000;
const LONGEST_PAUSE_MS = 5 * 60_000;

/** Ten requests a minute, and six at once. With the polls and the scans, that keeps a project under 30. */
const ALLOWANCE = { everyMs: 6_000, atOnce: 6 };

/** Lists a project's newest operations and reads what they changed, unless another poll is doing so. */
export async function pollProject(project: ProjectRow): Promise<void> {
  const holder = crypto.randomUUID();
  const last = await claimPoll(project.id, holder);
  if (!last) return;
  // If the database is away, the claim lapses and the release fails too.
  const renew = (): Promise<void> => renewPoll(project.id, holder).catch(() => undefined);
  const renewing = setInterval(renew, (CLAIM_SECONDS * 1000) / 3).unref();
  const allowance = allowanceAfter(last);
  try {
    const outcome = await poll(project, last, allowance).catch((error: unknown) => afterFailure(last, error));
    const { trouble } = outcome;
    if (trouble && trouble !== last.trouble) log.warn(`Polling of ${project.name} is failing. ${trouble}`);
    if (trouble === null && last.trouble) log.info(`Polling of ${project.name} works again.`);
    const troubleSince = trouble === null ? null : trouble ? (last.troubleSince ?? new Date()) : undefined;
    await releasePoll(project.id, holder, { ...outcome, troubleSince, paidUntil: allowance.paidUntil() });
  } finally {
    clearInterval(renewing);
  }
}

async function poll(project: ProjectRow, last: PollRow, allowance: Allowance): Promise<PollOutcome> {
  // What a crash, or an apply to a much shared resource, has left.
  await compareAllWaiting(project.id);
  if (gatewayFor(project).isShortOfQuota(project.name))
    return {
      failures: last.failures || 1,
      trouble: 'The project has reached its rate limit, so polls wait for changes and scans.',
    };
  const missed = await catchUpFrom(project);
  const [unread] = await rereadWritten(project, allowance);
  const working = { failures: 0, notBefore: null };
  if (unread) {
    // A poll that had no allowance left to try again has no reason of its own.
    if (!unread.reason && last.trouble && last.failures === 0) return working;
    const trouble = `Somebody wrote to the ${describeLink(unread.link)}, and it could not be read.`;
    return { ...working, trouble: [trouble, unread.reason ?? []].flat().join(' ') };
  }
  if (missed.includes(EVERYWHERE))
    return { ...working, trouble: 'Not all of the project’s operations could be listed.' };
  if (missed.length > 0)
    return { ...working, trouble: `Google could not list the operations in ${missed.join(', ')}.` };
  return { ...working, trouble: null };
}

/** Each pause is twice the last. A poll that a stop has cut short says nothing about the project. */
function afterFailure({ failures }: PollRow, error: unknown): PollOutcome {
  const { settings, stopping } = runtime();
  if (stopping.aborted) return {};
  const leastMs = isComputeError(error) && isRateLimit(error) ? QUOTA_REFILL_MS : 0;
  const pauseMs = Math.max(leastMs, settings.operationPollSeconds * 1000 * (2 ** failures - 1));
  return {
    failures: failures + 1,
    notBefore: new Date(Date.now() + Math.min(pauseMs, LONGEST_PAUSE_MS)),
    trouble: describeFailure(error).message,
  };
}

function allowanceAfter(last: PollRow): Allowance & { paidUntil(): Date } {
  const { everyMs, atOnce } = ALLOWANCE;
  let paidUntil = Math.max(last.paidUntil?.getTime() ?? 0, Date.now());
  return {
    hasRoom: () => paidUntil - Date.now() <= everyMs * (atOnce - 1),
    spend: (requests) => void (paidUntil += requests * everyMs),
    paidUntil: () => new Date(paidUntil),
  };
}
