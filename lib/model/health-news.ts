import type { HealthState } from './health';
import { HOUR_MS } from './time';

/** The states that the timeline tells of. */
export type NewsState = Exclude<HealthState, 'unknown' | 'unprobed'>;

/** The health last announced for a service, and any change that awaits confirmation. Times are in milliseconds. */
export type HealthMemory = {
  told?: NewsState;
  /** The last check that had a result, and since when checks have said the same. */
  seen?: { state: NewsState; since: number };
  /** A check that was worse than the announced health. A second one confirms it. */
  worseAt?: number;
  betterSince?: number;
  recoveredAt?: number;
  /** How many times in a row it has got worse within an hour of getting better. */
  relapses?: number;
  /** `unhealthy` was announced, so `recovered` is owed. */
  alerted?: boolean;
};

export type HealthNews = { state: NewsState; since: number; alert?: 'unhealthy' | 'recovered' };

const LEVELS: Record<NewsState, number> = { healthy: 0, degraded: 1, empty: 2, down: 2 };

const CONFIRMING = { leastMs: 30_000, mostMs: 15 * 60_000 };
const STEADY_MS = 5 * 60_000;

export const isUnsettled = ({ worseAt, betterSince }: HealthMemory): boolean =>
  worseAt !== undefined || betterSince !== undefined;

/**
 * Damps flapping. Getting worse is news at the second check that shows it. Getting better is news after five steady
 * minutes, and each relapse doubles that, up to an hour.
 */
export function takeCheck(
  last: HealthMemory,
  state: HealthState,
  now: number,
): { memory: HealthMemory; news?: HealthNews } {
  const worseAt = last.worseAt && now - last.worseAt <= CONFIRMING.mostMs ? last.worseAt : undefined;
  const steady = { ...last, worseAt, betterSince: undefined };
  if (state === 'unknown' || state === 'unprobed') return { memory: steady };

  const seen = last.seen?.state === state ? last.seen : { state, since: now };
  const memory = { ...steady, seen };
  const step = LEVELS[state] - LEVELS[last.told ?? 'healthy'];
  // A service that has never had an endpoint is still being built, so it sends no alert.
  const isOutage = state === 'down' || (state === 'empty' && last.told !== undefined);
  const told = { ...memory, told: state, worseAt: undefined };

  if (step > 0 || (state === 'down' && !last.alerted)) {
    if (!worseAt || now - worseAt < CONFIRMING.leastMs)
      return { memory: { ...memory, worseAt: worseAt ?? now } };
    const isRelapse = last.recoveredAt !== undefined && now - last.recoveredAt < HOUR_MS;
    return {
      memory: { ...told, relapses: isRelapse ? (last.relapses ?? 0) + 1 : 0, alerted: isOutage },
      news: { ...seen, alert: isOutage ? 'unhealthy' : undefined },
    };
  }
  if (step === 0) return { memory: { ...memory, told: last.told ?? state } };

  const betterSince = last.betterSince ?? now;
  if (now - betterSince < Math.min(STEADY_MS * 2 ** (last.relapses ?? 0), HOUR_MS))
    return { memory: { ...memory, betterSince } };
  return {
    memory: { ...told, recoveredAt: now, alerted: false },
    news: { ...seen, alert: last.alerted ? 'recovered' : undefined },
  };
}
