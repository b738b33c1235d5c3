import type { ServiceHealth } from '@/lib/model/health';
import type { Comparison, Period } from './compare';

export type Reading = Pick<ServiceHealth, 'state' | 'detail' | 'healthy' | 'total' | 'checkedAt'>;

/** The share of a service's endpoints that must be lost. Scaling and restarts cost fewer all the time. */
const MARGIN = 0.25;
/** Two checks that are closer together than this count as one. */
const APART_MS = 30_000;

/** Nothing where Google gave no verdict. */
function healthyShare({ state, healthy, total }: Reading): number | undefined {
  if (state === 'unknown' || state === 'unprobed') return undefined;
  return total > 0 ? healthy / total : 0;
}

/** The last two readings, with this one among them if it is news. */
export function withReading(readings: Reading[], reading: Reading): Reading[] {
  const [last, at] = [readings.at(-1)?.checkedAt, reading.checkedAt];
  return last && at && Date.parse(at) - Date.parse(last) < APART_MS
    ? readings
    : [...readings.slice(-1), reading];
}

/** A service's latest readings against the one from before the change. A new service has none, and should be healthy. */
export function compareHealth(
  before: Reading | undefined,
  after: Reading[],
  { since = 'the change' }: Period = {},
): Comparison {
  const last = after.at(-1);
  if (!last) return { verdict: 'too-little', detail: `Its health has not been checked since ${since}.` };
  const now = healthyShare(last);
  if (now === undefined) return { verdict: 'too-little', detail: last.detail };
  if (last.state === 'healthy') return { verdict: 'fine', detail: last.detail };

  const isNew = !before || before.state === 'unprobed';
  const earlier = isNew ? 1 : healthyShare(before);
  if (earlier === undefined)
    return { verdict: 'too-little', detail: `${last.detail} Its health before the change is not known.` };
  const detail = `${last.detail} ${isNew ? 'It was not probed before the change.' : `Before the change: ${before.detail}`}`;
  const isWorse = (reading: Reading): boolean => {
    const share = healthyShare(reading);
    return share !== undefined && share < earlier && (share === 0 || earlier - share >= MARGIN);
  };
  if (after.length > 1 && after.slice(-2).every(isWorse)) return { verdict: 'worse', detail };
  if (isWorse(last))
    return { verdict: 'too-little', detail: `${detail} A second check has not confirmed that.` };
  // A service that serves nothing cannot show what a change did to it.
  return { verdict: now === 0 ? 'too-little' : 'fine', detail };
}
