import type { Scope } from '@/lib/model/link';
import { db } from './client';

/** The scopes of all that is in some footprint. A link of another API says `locations/` where Compute says `regions/`. */
export async function findTrackedScopes(projectId: string): Promise<Scope[]> {
  const rows = await db().$queryRaw<{ scope: Scope }[]>`
    SELECT DISTINCT CASE
      WHEN 'global' IN (level, place) THEN 'global'
      WHEN level = 'zones' THEN 'zones/' || place
      ELSE 'regions/' || place
    END AS scope
    FROM "LoadBalancer", unnest(footprint) AS link, split_part(link, '/', 3) AS level, split_part(link, '/', 4) AS place
    WHERE "projectId" = ${projectId} AND "deletedAt" IS NULL`;
  return rows.map(({ scope }) => scope);
}
