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

export async function deleteLapsedRateLimits(): Promise<void> {
  await db().rateLimit.deleteMany({ where: { expire: { lt: new Date() } } });
}
