import { db } from './client';
import { deleteRulesAndGroupsOf } from './team-rules';

/** Forgets all its load balancers and closes their drift, in a few statements however many there are. History stays. */
export async function markProjectRemoved(
  projectId: string,
  by: { by?: string; byEmail?: string },
): Promise<void> {
  const at = new Date();
  const closing = JSON.stringify({ suspects: [], reason: 'released', ...by });
  await db().$executeRaw`
    WITH closed AS (
      UPDATE "Drift" SET "closedAt" = ${at}, "snoozedUntil" = NULL WHERE "projectId" = ${projectId} AND "closedAt" IS NULL
      RETURNING id, field, "values"
    ), events AS (
      INSERT INTO "DriftEvent" (id, "driftId", "projectId", kind, details, at)
      SELECT gen_random_uuid(), id, ${projectId}, 'closed', ("values"::jsonb || ${closing}::text::jsonb)::json, ${at} FROM closed
    )
    INSERT INTO "DriftTally" (day, "projectId", field, closed)
    SELECT ${at}::timestamp::date, ${projectId}, field, count(*) FROM closed GROUP BY field
    ON CONFLICT (day, "projectId", field) DO UPDATE SET closed = "DriftTally".closed + EXCLUDED.closed`;
  const empty = { foreign: [], unknownSince: null, outsideSince: null };
  await db().loadBalancer.updateMany({
    where: { projectId, deletedAt: null },
    data: {
      ...empty,
      links: [],
      attached: [],
      footprint: [],
      uncomparedSince: null,
      deletedAt: at,
      forgotten: true,
    },
  });
  await db().loadBalancer.updateMany({
    where: { standsFor: { projectId } },
    data: { ...empty, uncomparedSince: at },
  });
  await db().ignoreRule.updateMany({
    where: { loadBalancer: { projectId }, endedAt: null },
    data: { endedAt: at },
  });
  await db().baseline.deleteMany({ where: { projectId } });
  await db().finding.deleteMany({ where: { projectId } });
  await db().findingCheck.deleteMany({ where: { projectId } });
  await db().draft.deleteMany({ where: { projectId } });
  await db().poll.deleteMany({ where: { projectId } });
  await db().changeWindow.deleteMany({ where: { projectId } });
  await deleteRulesAndGroupsOf(projectId);
  await db().project.update({ where: { id: projectId }, data: { removedAt: at, operationsReadAt: null } });
}
