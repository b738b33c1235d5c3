import { db } from './client';
import type { IgnoreRule } from './generated/client';

export type IgnoreRuleRow = IgnoreRule;

export const findActiveIgnoreRules = (loadBalancerId: string): Promise<IgnoreRuleRow[]> =>
  db().ignoreRule.findMany({
    where: { loadBalancerId, endedAt: null, OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }] },
    orderBy: { createdAt: 'asc' },
  });

export const findIgnoreRule = async (id: string): Promise<(IgnoreRuleRow & { projectId: string }) | null> => {
  const rule = await db().ignoreRule.findUnique({
    where: { id },
    include: { loadBalancer: { select: { projectId: true } } },
  });
  return rule && { ...rule, projectId: rule.loadBalancer.projectId };
};

/** Those whose expiry has passed and has not been acted on. */
export async function findExpiredIgnoreRules(
  projectId?: string,
): Promise<(IgnoreRuleRow & { projectId: string })[]> {
  const rules = await db().ignoreRule.findMany({
    where: { endedAt: null, expiresAt: { lte: new Date() }, loadBalancer: { projectId } },
    include: { loadBalancer: { select: { projectId: true } } },
  });
  return rules.map((rule) => ({ ...rule, projectId: rule.loadBalancer.projectId }));
}

export const insertIgnoreRule = (
  data: Omit<IgnoreRuleRow, 'id' | 'createdAt' | 'endedAt'>,
): Promise<IgnoreRuleRow> => db().ignoreRule.create({ data });

export async function endIgnoreRules(where: { id: string } | { loadBalancerId: string }): Promise<void> {
  await db().ignoreRule.updateMany({ where: { ...where, endedAt: null }, data: { endedAt: new Date() } });
}
