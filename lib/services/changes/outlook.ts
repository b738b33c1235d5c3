import { IN_REVIEW } from '@/lib/change/life';
import type { ChangeRow } from '@/lib/db/changes';
import { loadLoadBalancer } from '@/lib/db/load-balancers';
import { findDesired } from '@/lib/db/revisions';
import { withoutFields, type FieldChange } from '@/lib/diff/diff';
import { outlookOf } from '@/lib/plan/outlook';
import { ignoredFields } from '../drift/ignored-fields';
import type { NextPlan } from '../views/changes';
import { decidedSince, revertedBy } from './pending-reverts';

/** What planning again would do, for a change whose plan is out of date. */
export async function nextPlanOf(
  change: ChangeRow,
  movedSince: FieldChange[],
): Promise<NextPlan | undefined> {
  const { status, kind, loadBalancerId, outcome, proposal } = change;
  if (status !== 'stale' && !IN_REVIEW.includes(status)) return undefined;
  const moved = status === 'stale' ? (outcome.moved ?? []) : movedSince;
  const decided = await decidedSince(change);
  if (moved.length + decided.length === 0) return undefined;
  const { asked, before, plan } = proposal;
  const current = loadBalancerId ? await findDesired(await loadLoadBalancer(loadBalancerId)) : undefined;
  const aim = {
    // A deletion takes what has been added since too.
    base: kind === 'delete' ? current : (asked?.base ?? before),
    document: asked?.document ?? plan.revision,
    reverts: [...withoutFields(revertedBy(asked), decided), ...(plan.restoredDrift ?? [])],
  };
  const { overwrites, conflicts, ...outlook } = outlookOf(plan, aim, current, moved);
  const ignored = loadBalancerId ? await ignoredFields(loadBalancerId) : [];
  // A Cloud Armor job gives its new rules other priorities if theirs have been taken.
  const placed = asked?.job ? plan.changes.filter(({ before }) => before === undefined) : [];
  return {
    ...outlook,
    conflicts: withoutFields(conflicts, placed),
    overwrites: withoutFields(overwrites, [...ignored, ...placed]),
    decided,
  };
}
