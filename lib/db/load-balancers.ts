import type { Link } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import { db } from './client';
import type { LoadBalancer } from './generated/client';
import { json, type Typed } from './row';

export type LoadBalancerRow = Typed<LoadBalancer, { applied: Resource[] }>;

/** Without the applied state, which can be large. */
export type LoadBalancerHead = Omit<LoadBalancerRow, 'applied'>;

const typed = (row: LoadBalancer): LoadBalancerRow => row as LoadBalancerRow;

export const findLoadBalancer = (id: string): Promise<LoadBalancerRow | null> =>
  db().loadBalancer.findUnique({ where: { id } }) as Promise<LoadBalancerRow | null>;

/** For an id that a foreign key vouches for. */
export const loadLoadBalancer = (id: string): Promise<LoadBalancerRow> =>
  db().loadBalancer.findUniqueOrThrow({ where: { id } }).then(typed);

export const findLoadBalancers = (projectIds: string[]): Promise<LoadBalancerRow[]> =>
  db().loadBalancer.findMany({
    where: { projectId: { in: projectIds }, deletedAt: null },
    orderBy: { name: 'asc' },
  }) as Promise<LoadBalancerRow[]>;

export const findLoadBalancerHeads = (projectIds: string[]): Promise<LoadBalancerHead[]> =>
  db().loadBalancer.findMany({
    where: { projectId: { in: projectIds }, deletedAt: null },
    omit: { applied: true },
  });

export async function findOwners(projectId: string): Promise<Map<Link, LoadBalancerHead>> {
  const heads = await findLoadBalancerHeads([projectId]);
  return new Map(heads.flatMap((head) => head.links.map((link) => [link, head])));
}

export const insertLoadBalancer = (projectId: string, name: string): Promise<LoadBalancerRow> =>
  db()
    .loadBalancer.create({ data: { projectId, name, applied: [], links: [] } })
    .then(typed);

export const storeApplied = (id: string, applied: Resource[]): Promise<LoadBalancerRow> =>
  db()
    .loadBalancer.update({
      where: { id },
      data: { applied: json(applied), links: applied.map(linkOf) },
    })
    .then(typed);

export async function updateLoadBalancer(
  id: string,
  data: Partial<Pick<LoadBalancerRow, 'name' | 'deletedAt'>>,
): Promise<void> {
  await db().loadBalancer.update({ where: { id }, data });
}

/** Marks these as unknown, keeping an earlier time, and the rest of the project as known. */
export async function markUnknown(projectId: string, ids: string[], since: Date): Promise<void> {
  await db().loadBalancer.updateMany({
    where: { id: { in: ids }, unknownSince: null },
    data: { unknownSince: since },
  });
  await db().loadBalancer.updateMany({
    where: { projectId, id: { notIn: ids }, unknownSince: { not: null } },
    data: { unknownSince: null },
  });
}
