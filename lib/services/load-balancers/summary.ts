import { titleOf, writerOf } from '@/lib/catalog/graph/outline';
import { OPEN, statusOf } from '@/lib/change/life';
import { lackOf } from '@/lib/change/team-rules';
import { findChangeHeads } from '@/lib/db/changes';
import { findDriftStandings } from '@/lib/db/drifts';
import type { ListedRow } from '@/lib/db/load-balancer-lists';
import type { ProjectRow } from '@/lib/db/projects';
import { groupBy } from '@/lib/model/group-by';
import type { User } from '@/lib/records/accounts';
import { idsOf, projectRef, withProjects } from '../access';
import { overallHealthOf } from '../backend-health/stored';
import { driftStatus } from '../drift/drift-view';
import type { LoadBalancerSummary } from '../views/load-balancers';

/** Three queries, however many rows. */
export async function summariesOf(
  user: User,
  rows: ListedRow[],
  projects: ProjectRow[],
): Promise<LoadBalancerSummary[]> {
  const loadBalancerId = rows.length === 1 ? rows[0].id : undefined;
  const [drift, health, open] = await Promise.all([
    findDriftStandings(idsOf(rows)),
    overallHealthOf(user, idsOf(rows)),
    findChangeHeads({ projectIds: idsOf(projects), loadBalancerId, statuses: OPEN }),
  ]);
  const changes = groupBy(open, (change) => change.loadBalancerId);
  return withProjects(rows, projects).map(([row, project]) => ({
    id: row.id,
    kind: row.kind,
    name: row.name,
    mode: row.mode,
    project: projectRef(project),
    ...(row.facts ?? { addresses: [], hosts: [] }),
    title: titleOf(row),
    writer: writerOf(row),
    revision: row.revision,
    drift: driftStatus(row, drift.get(row.id)!),
    health: health.get(row.id)!,
    openChanges: (changes.get(row.id) ?? []).map((change) => ({
      id: change.id,
      title: change.title,
      status: statusOf(change, project),
      waitsFor: lackOf(change, project),
    })),
    deletedAt: row.deletedAt?.toISOString(),
    forgotten: row.forgotten,
  }));
}
