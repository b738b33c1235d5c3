import type { Link } from '@/lib/model/link';
import type { ChangeKind, ChangeStatus, Proposal } from '@/lib/services/views/changes';
import type { Outcome } from '@/lib/services/views/runs';
import { db } from './client';
import type { Change, Review } from './generated/client';
import { json, type Typed } from './row';

export type ReviewRow = Typed<Review, { verdict: 'approved' | 'rejected'; user: { name: string } }>;

export type ChangeRow = Typed<
  Change,
  {
    kind: ChangeKind;
    status: ChangeStatus;
    proposal: Proposal;
    outcome: Outcome;
    author: { name: string };
    reviews: ReviewRow[];
  }
>;

/** Without the plan, which can be large. */
export type ChangeHead = Omit<ChangeRow, 'proposal' | 'outcome'>;

const named = { select: { name: true } };
const include = {
  author: named,
  reviews: { include: { user: named }, orderBy: { createdAt: 'asc' } },
} as const;

export const findChange = (id: string): Promise<ChangeRow | null> =>
  db().change.findUnique({ where: { id }, include }) as Promise<ChangeRow | null>;

/** Newest first. */
export const findChangeHeads = (filter: {
  projectIds: string[];
  loadBalancerId?: string;
  statuses?: ChangeStatus[];
  limit?: number;
}): Promise<ChangeHead[]> =>
  db().change.findMany({
    where: {
      projectId: { in: filter.projectIds },
      loadBalancerId: filter.loadBalancerId,
      status: filter.statuses && { in: filter.statuses },
    },
    omit: { proposal: true, outcome: true },
    include,
    orderBy: { createdAt: 'desc' },
    take: filter.limit,
  }) as Promise<ChangeHead[]>;

export function insertChange(
  change: Pick<
    ChangeRow,
    | 'projectId'
    | 'loadBalancerId'
    | 'loadBalancerName'
    | 'kind'
    | 'title'
    | 'description'
    | 'authorId'
    | 'proposal'
  >,
): Promise<{ id: string }> {
  const links: Link[] = change.proposal.plan.steps.map((step) => step.resource);
  return db().change.create({
    data: {
      ...change,
      proposal: json(change.proposal),
      links: [...new Set(links)],
      steps: { createMany: { data: links.map((link, index) => ({ index, link })) } },
    },
    select: { id: true },
  });
}

export async function updateChange(
  id: string,
  data: Partial<
    Pick<
      ChangeRow,
      | 'status'
      | 'outcome'
      | 'loadBalancerId'
      | 'appliedByName'
      | 'startedAt'
      | 'finishedAt'
      | 'leaseOwner'
      | 'leaseUntil'
    >
  >,
): Promise<void> {
  await db().change.updateMany({
    where: { id },
    data: { ...data, outcome: data.outcome && json(data.outcome) },
  });
}

export async function insertReview(
  data: Pick<ReviewRow, 'changeId' | 'userId' | 'verdict' | 'comment'>,
): Promise<void> {
  await db().review.create({ data });
}

/** False if another run has taken the change over. */
export async function updateLease(
  id: string,
  leaseOwner: string,
  data: Partial<Pick<ChangeRow, 'leaseOwner' | 'leaseUntil'>>,
): Promise<boolean> {
  return (await db().change.updateMany({ where: { id, leaseOwner }, data })).count > 0;
}

export async function clearLeases(): Promise<void> {
  await db().change.updateMany({
    where: { leaseUntil: { not: null } },
    data: { leaseOwner: null, leaseUntil: null },
  });
}

/** The changes that should be running and that no run holds. */
export async function findUnattendedChangeIds(): Promise<string[]> {
  const changes = await db().change.findMany({
    where: {
      status: { in: ['queued', 'applying'] },
      OR: [{ leaseUntil: null }, { leaseUntil: { lt: new Date() } }],
    },
    select: { id: true },
    orderBy: { createdAt: 'asc' },
  });
  return changes.map(({ id }) => id);
}
