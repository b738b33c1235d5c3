import { db } from './client';
import { gathered } from './gather';
import type { IgnoreRule } from './generated/client';

export type IgnoreRuleRow = IgnoreRule;

/** Those on a load balancer's footprint, on whichever load balancer they were made. */
export const findActiveIgnoreRules = gathered(async (loadBalancerIds: string[]) => {
  const rules = await db().$queryRaw<(IgnoreRuleRow & { projectId: string; userId: string })[]>`
    SELECT r.*, l."projectId", l.id AS "userId" FROM "IgnoreRule" r
    JOIN "LoadBalancer" origin ON origin.id = r."loadBalancerId"
    JOIN "LoadBalancer" l ON l.id = ANY(${loadBalancerIds}::text[]) AND l."projectId" = origin."projectId"
    WHERE r."endedAt" IS NULL AND (origin.id = l.id OR r.link = ANY(l.footprint))
    ORDER BY r."createdAt"`;
  const active = rules.filter(({ expiresAt }) => !expiresAt || expiresAt > new Date());
  return loadBalancerIds.map((id) => active.flatMap(({ userId, ...rule }) => (userId === id ? [rule] : [])));
});

export const findIgnoreRule = async (id: string): Promise<(IgnoreRuleRow & { projectId: string }) | null> => {
  const rule = await db().ignoreRule.findUnique({
    where: { id },
    include: { loadBalancer: { select: { projectId: true } } },
  });
  return rule && { ...rule, projectId: rule.loadBalancer.projectId };
};

/** Those whose expiry has passed and has not been acted on. */
export const findExpiredIgnoreRules = (projectId: string): Promise<IgnoreRuleRow[]> =>
  db().ignoreRule.findMany({
    where: { endedAt: null, expiresAt: { lte: new Date() }, loadBalancer: { projectId } },
  });

export const insertIgnoreRule = (
  data: Omit<IgnoreRuleRow, 'id' | 'createdAt' | 'endedAt'>,
): Promise<IgnoreRuleRow> => db().ignoreRule.create({ data });

export async function endIgnoreRules(ids: string[]): Promise<void> {
  await db().ignoreRule.updateMany({
    where: { id: { in: ids }, endedAt: null },
    data: { endedAt: new Date() },
  });
}
