import { findInOrder, type ListFilter, type Order } from '@/lib/db/load-balancer-lists';
import type { ProjectRow } from '@/lib/db/projects';
import type { HealthState } from '@/lib/model/health';
import { typeName, TYPES, type TypeCode } from '@/lib/model/load-balancer-types';
import type { User } from '@/lib/records/accounts';
import { idsOf, reachableProjects } from '../access';
import type { Arrangement } from '../views/load-balancers';

const { compare } = new Intl.Collator('en', { numeric: true });

const TYPES_BY_NAME = [...(Object.keys(TYPES) as TypeCode[]), undefined]
  .map((type) => ({ code: type ?? '', name: typeName(type) }))
  .sort((a, b) => compare(a.name, b.name))
  .map(({ code }) => code);

/** The ids of one page in order, and how many that match are in each state whatever `health` asks for. */
export async function arrange(
  user: User,
  filter: ListFilter,
  projects: ProjectRow[],
  { sort = 'name', health, byProject = false }: Arrangement,
  page: { skip?: number; take?: number },
): Promise<{ ids: string[]; total: number; counts: Record<HealthState, number> }> {
  const byName = projects.toSorted((a, b) => compare(a.name, b.name) || compare(a.connection, b.connection));
  const order: Order = {
    by: sort.replace('-', '') as Order['by'],
    isReversed: sort.startsWith('-'),
    byProject,
    health,
    reachableIds: idsOf(await reachableProjects(user)),
    types: TYPES_BY_NAME,
  };
  const { ids, counts } = await findInOrder({ ...filter, projectIds: idsOf(byName) }, order, page);
  const total = health ? counts[health] : Object.values(counts).reduce((sum, count) => sum + count);
  return { ids, total, counts };
}
