import type { Verdict } from '@/lib/model/health';
import { MINUTE_MS } from '@/lib/model/time';
import { COUNTS, percentileOf, sumOf, type Sample } from '@/lib/model/traffic';
import { compareWithBefore } from './before-after';
import { compareServices } from './compare';
import type { Figures, Look } from './rollout';

/** A service that has just got its first requests can need some probes to be called healthy. */
const DOWN_FOR_MS = 50_000;
/** Old good minutes prove nothing if the service has had no requests since. */
const RECENT_MINUTES = 5;

/** The minute in which a stage was applied holds requests from before it. */
export const firstWholeMinute = (since: Date): Date => new Date(Math.ceil(+since / MINUTE_MS) * MINUTE_MS);

/** When Monitoring has shown that many whole minutes of a stage. */
export const shownAt = (since: Date, minutes: number, delaySeconds: number): Date =>
  new Date(+firstWholeMinute(since) + minutes * MINUTE_MS + delaySeconds * 1000);

export const isDown = (health: Verdict | undefined): boolean =>
  health?.state === 'down' || health?.state === 'empty';

export const isBad = ({ verdict }: Pick<Look, 'verdict'>): boolean =>
  verdict === 'worse' || verdict === 'unhealthy';

/** The minutes to compare, or why there are none. */
export type Minutes = { old: Sample[]; next: Sample[]; isEarlier: boolean } | { lacking: string };

export interface Evidence {
  now: Date;
  minutes: Minutes;
  health: NonNullable<Look['health']>;
  /** From the look before. */
  downSince?: string;
  /** The new service's figures hold other routes' requests, which could hide this route's failures. */
  isMixed?: boolean;
  /** The old service's figures include other routes' requests. */
  isOldMixed?: boolean;
}

function figuresOf(samples: Sample[]): Figures {
  const { requests, errors, latency } = sumOf(samples);
  return { requests, errors, medianMs: percentileOf(latency, 50), p95Ms: percentileOf(latency, 95) };
}

/** The requests of the old service's other routes never come to the new one, which is no fall in requests. */
function comparable({ old, next }: { old: Sample[]; next: Sample[] }, { isOldMixed }: Evidence): Sample[] {
  const [before, after] = [old, next].map((samples) => sumOf(samples).requests / samples.length);
  if (!isOldMixed || !(after > 0 && after < before)) return old;
  const scaled = (sample: Sample) => COUNTS.map((count) => [count, (sample[count] * after) / before]);
  return old.map((sample) => ({ ...sample, ...Object.fromEntries(scaled(sample)) }));
}

/** Either health or metrics can fail a stage. Passing needs both. */
export function judgeStage(evidence: Evidence): Omit<Look, 'at' | 'stage' | 'share'> {
  const { now, minutes, health, isMixed } = evidence;
  const downSince = isDown(health.next) ? (evidence.downSince ?? now.toISOString()) : undefined;
  const known = 'lacking' in minutes ? undefined : minutes;
  const compared = known && {
    minutes: known.next.length,
    isEarlier: known.isEarlier,
    old: figuresOf(known.old),
    next: figuresOf(known.next),
  };
  const say = (verdict: Look['verdict'], detail: string) => ({
    verdict,
    detail,
    compared,
    health,
    downSince,
  });

  const comparison =
    known &&
    (known.isEarlier
      ? compareWithBefore(comparable(known, evidence), known.next)
      : compareServices(known.old, known.next));
  if (comparison?.verdict === 'worse') return say('worse', comparison.detail);
  // With no old service beside it, as in a migration, the same backends serve before and after.
  const isOwnFault = health.old && !isDown(health.old);
  if (downSince && isOwnFault && +now - Date.parse(downSince) >= DOWN_FOR_MS)
    return say('unhealthy', `The new service is unhealthy. ${health.next.detail}`);
  if (health.next.state !== 'healthy' && health.next.state !== 'unprobed') {
    const subject = !health.old
      ? 'The backends are'
      : isDown(health.old)
        ? 'Both services are'
        : 'The new service is';
    return say('unknown', `${subject} not known to be healthy. ${health.next.detail}`);
  }
  if ('lacking' in minutes) return say('unknown', minutes.lacking);
  if (comparison?.verdict !== 'fine') return say('unknown', comparison!.detail);
  if (sumOf(minutes.next.slice(-RECENT_MINUTES)).requests === 0)
    return say('unknown', `The new service has had no requests in the last ${RECENT_MINUTES} minutes.`);
  if (isMixed)
    return say(
      'unknown',
      'The new service is no worse as a whole. It also serves other routes, whose requests could hide failures on this one.',
    );
  return say('fine', comparison.detail);
}
