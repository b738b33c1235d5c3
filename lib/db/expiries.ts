import { db } from './client';

/** The projects in which a snooze or an ignore rule has run out. */
export async function findProjectsWithExpiries(): Promise<string[]> {
  const now = new Date();
  const rows = await db().$queryRaw<{ projectId: string }[]>`
    SELECT "projectId" FROM "Drift" WHERE "closedAt" IS NULL AND "snoozedUntil" <= ${now}
    UNION SELECT l."projectId" FROM "IgnoreRule" r JOIN "LoadBalancer" l ON l.id = r."loadBalancerId"
    WHERE r."endedAt" IS NULL AND r."expiresAt" <= ${now}`;
  return rows.map(({ projectId }) => projectId);
}
