import type { Aim } from '@/lib/change/covered';
import type { ProjectRow } from '@/lib/db/projects';
import { diffResources } from '@/lib/diff/diff';
import { withResource } from '@/lib/model/document';
import { describeLink, linkOf, type Resource } from '@/lib/model/resource';
import type { Step } from '@/lib/plan/types';
import type { Intent } from '../changes/work-out';
import { gatewayFor } from '../gateways';
import { Refusal } from '../refusal';

/** A part as the intent of an ordinary edit. `earlier` are steps that count as done. */
export async function intentOf(
  project: ProjectRow,
  { loadBalancerId, loadBalancerName: name }: { loadBalancerId: string; loadBalancerName: string },
  { kind, base, document, common = [], revert, purpose }: Aim,
  earlier: Step[] = [],
): Promise<Intent> {
  const missing: Resource[] = [];
  for (const wanted of common) {
    const link = linkOf(wanted);
    const found =
      earlier.findLast(({ resource }) => resource === link)?.result ??
      (await gatewayFor(project).brief().get(link));
    if (!found) missing.push(wanted);
    else if (diffResources([wanted], [found]).length > 0)
      throw new Refusal(
        'conflict',
        `The ${describeLink(link)} has different settings now from when this was planned.`,
      );
  }
  return {
    kind: kind ?? 'edit',
    project,
    loadBalancerId,
    name,
    base,
    revert,
    purpose,
    document: missing.reduce(withResource, document),
  };
}
