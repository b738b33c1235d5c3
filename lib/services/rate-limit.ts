import { rateLimiter } from '@/lib/db/rate-limits';
import { MINUTE_MS } from '@/lib/model/time';
import { Refusal } from './refusal';
import { sha256 } from './secrets/bearer';

export type RateLimit = { name: string; most: number; seconds: number };

/**
 * Counts one try by `who`, on all consoles together, and refuses those past the limit.
 * Call it outside a transaction, or a refusal later on would undo the count.
 */
export async function countTry({ name, most, seconds }: RateLimit, who: string): Promise<void> {
  const { consumedPoints, msBeforeNext } = await rateLimiter(name, most, seconds).penalty(sha256(who));
  if (consumedPoints <= most) return;
  const minutes = Math.max(1, Math.ceil(msBeforeNext / MINUTE_MS));
  throw new Refusal(
    'unavailable',
    `There have been too many attempts. Try again in ${minutes === 1 ? 'a minute' : `${minutes} minutes`}.`,
  );
}

/** Takes back one try, for a limit that counts only failures. */
export async function refundTry({ name, most, seconds }: RateLimit, who: string): Promise<void> {
  await rateLimiter(name, most, seconds).reward(sha256(who));
}

export async function forgetTries({ name, most, seconds }: RateLimit, who: string): Promise<void> {
  await rateLimiter(name, most, seconds).delete(sha256(who));
}
