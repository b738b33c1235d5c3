import { RateLimiterPrisma } from 'rate-limiter-flexible';
import { db } from './client';

export const rateLimiter = (name: string, points: number, seconds: number): RateLimiterPrisma =>
  new RateLimiterPrisma({
    storeClient: db(),
    tableName: 'rateLimit',
    keyPrefix: name,
    points,
    duration: seconds,
    clearExpiredByTimeout: false,
  });

/** With no time, all of them. */
export async function deleteRateLimits(lapsedBy?: Date): Promise<void> {
  await db().rateLimit.deleteMany({ where: { expire: { lt: lapsedBy } } });
}
