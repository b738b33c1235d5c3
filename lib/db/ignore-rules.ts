import { db } from './client';
import type { IgnoreRule } from './generated/client';

export type IgnoreRuleRow = IgnoreRule;

export const findActiveIgnoreRules = (loadBalancerId: string): Promise<IgnoreRuleRow[]> =>
  db().ignoreRule.findMany({
    where: { loadBalancerId, endedAt: null, OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }] },
    orderBy: { createdAt: 'asc' },
  });
