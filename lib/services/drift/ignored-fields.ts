import { findActiveIgnoreRules } from '@/lib/db/ignore-rules';
import type { FieldAddress } from '@/lib/diff/diff';

/** What a load balancer's ignore rules cover now, as a plan's `ignored` takes it. */
export async function ignoredFields(loadBalancerId: string): Promise<FieldAddress[]> {
  const rules = await findActiveIgnoreRules(loadBalancerId);
  return rules.map(({ link, path }) => ({ resource: link, path }));
}
