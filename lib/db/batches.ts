import type { NamedRisk } from '@/lib/change/acknowledge';
import type { PartContent } from '@/lib/change/covered';
import { AT_REST, IN_REVIEW, OPEN, RUNNING, type ChangeStatus } from '@/lib/change/life';
import { readStored, toStored } from '@/lib/change/stored';
import type { Schedule } from '@/lib/records/windows';
import { db } from './client';
import type { Batch, BatchPart, BatchReview, Prisma } from './generated/client';
import { hasAny, json, type Typed } from './row';

type Person = { name: string; email: string };

export type BatchReviewRow = Typed<BatchReview, { verdict: 'approved' | 'rejected'; user: Person }>;

/** Without its content, which can be large. */
export type PartRow = Omit<BatchPart, 'content'> & {
  change: { status: ChangeStatus; approvals: number; heldByRules: boolean; unmetRules: string[] } | null;
};

export type BatchRow = Typed<
  Batch,
  {
    status: ChangeStatus;
    schedule: Schedule | null;
    author: Person;
    /** `steps` has one of those that it has begun, if any. */
    follows: { status: ChangeStatus; heldByRules: boolean; ticket: string | null; steps: unknown[] } | null;
    parts: PartRow[];
    reviews: BatchReviewRow[];
  }
>;

/** A change that ends in one of these after some steps leaves them done. */
const GIVEN_UP: ChangeStatus[] = ['withdrawn', 'superseded'];
const BEGUN = { startedAt: { not: null } };

/** A change in one of these is neither over nor at work. */
export const UNFINISHED: ChangeStatus[] = [...AT_REST, 'rolling-back'];

/** Whether some of the change that a batch follows may be live. A step that failed may have gone through too. */
export const followsWhatMayBeLive = ({ status, follows }: BatchRow): boolean =>
  follows !== null &&
  (!IN_REVIEW.includes(status) ||
    follows.status === 'applied' ||
    (follows.status !== 'rolled-back' && follows.steps.length > 0));

const named = { select: { name: true, email: true } };
const include = {
  author: named,
  follows: {
    select: {
      status: true,
      heldByRules: true,
      ticket: true,
      steps: { where: BEGUN, select: { index: true }, take: 1 },
    },
  },
  parts: {
    omit: { content: true },
    include: { change: { select: { status: true, approvals: true, heldByRules: true, unmetRules: true } } },
    orderBy: { index: 'asc' },
  },
  reviews: { include: { user: named }, orderBy: { createdAt: 'asc' } },
} as const;

async function findAll(where: Prisma.BatchWhereInput, take?: number): Promise<BatchRow[]> {
  if (!(await hasAny(db().batch, where))) return [];
  return db().batch.findMany({ where, include, orderBy: { id: 'desc' }, take }) as Promise<BatchRow[]>;
}

export const findBatch = async (id: string): Promise<BatchRow | undefined> =>
  ((await db().batch.findUnique({ where: { id }, include })) as BatchRow | null) ?? undefined;

/** The batch that a change is a part of, and the one that follows it. */
export const findBatchesAround = (changeId: string): Promise<BatchRow[]> =>
  findAll({ OR: [{ followsId: changeId }, { parts: { some: { changeId } } }] });

/** The batch that follows a change. */
export const findFollowUp = async (followsId: string): Promise<BatchRow | undefined> =>
  (await findAll({ followsId }))[0];

export async function findOpenBatchIds(ids: string[]): Promise<string[]> {
  const rows = await db().batch.findMany({
    where: { id: { in: ids }, status: { in: OPEN } },
    select: { id: true },
  });
  return rows.map(({ id }) => id);
}

export type BatchFilter = {
  projectIds: string[];
  loadBalancerId?: string;
  statuses?: ChangeStatus[];
  isFollowUp?: boolean;
  before?: string;
  limit?: number;
};

/** Newest first. */
export const findBatches = (filter: BatchFilter): Promise<BatchRow[]> =>
  findAll(
    {
      id: filter.before ? { lt: filter.before } : undefined,
      status: filter.statuses && { in: filter.statuses },
      followsId: filter.isFollowUp === undefined ? undefined : filter.isFollowUp ? { not: null } : null,
      parts: { some: { projectId: { in: filter.projectIds }, loadBalancerId: filter.loadBalancerId } },
    },
    filter.limit,
  );

/** By the index of the part. */
export async function findPartContents(batchId: string): Promise<PartContent[]> {
  const rows = await db().batchPart.findMany({
    where: { batchId },
    select: { content: true },
    orderBy: { index: 'asc' },
  });
  return rows.map(({ content }) => readStored('part', content));
}

export type NewPart = Pick<PartRow, 'projectId' | 'loadBalancerId' | 'loadBalancerName' | 'title'> & {
  content: PartContent;
  /** Left out, it is due at once. `null` holds it until something sets a time. */
  dueAt?: Date | null;
};

export function insertBatch(
  batch: Pick<BatchRow, 'title' | 'description' | 'authorId'> &
    Partial<Pick<BatchRow, 'followsId' | 'ticket' | 'together' | 'onCallId' | 'onCallReason'>>,
  parts: NewPart[],
): Promise<{ id: string }> {
  const data = parts.map((part, index) => ({
    ...part,
    index,
    content: json(toStored('part', part.content)),
  }));
  return db().batch.create({ data: { ...batch, parts: { createMany: { data } } }, select: { id: true } });
}

export async function updateBatch(
  id: string,
  data: Partial<Pick<BatchRow, 'status' | 'finishedAt' | 'ticket'>>,
): Promise<void> {
  await db().batch.updateMany({ where: { id }, data });
}

export type PartUpdate = Partial<
  Pick<PartRow, 'changeId' | 'skipped' | 'stopped' | 'message' | 'dueAt' | 'awaySince' | 'replans'>
>;

export async function updatePart({ batchId, index }: PartRow, data: PartUpdate): Promise<void> {
  await db().batchPart.updateMany({ where: { batchId, index }, data });
}

/** It takes the place of the same person's earlier verdict. */
export async function insertBatchReview(
  data: Pick<BatchReviewRow, 'batchId' | 'userId' | 'userName' | 'verdict' | 'comment'>,
): Promise<void> {
  const { batchId, userId } = data;
  await db().batchReview.updateMany({ where: { batchId, userId }, data: { stands: false } });
  await db().batchReview.create({ data });
}

/** Puts approvals that were given earlier on a change, with their own times. */
export async function copyApprovals(
  change: { id: string; version: number },
  approvals: Pick<BatchReviewRow, 'userId' | 'userName' | 'createdAt'>[],
  { comment, acknowledged }: { comment: string; acknowledged: NamedRisk[] },
): Promise<void> {
  const common = {
    changeId: change.id,
    version: change.version,
    verdict: 'approved',
    comment,
    acknowledged: json(acknowledged),
  };
  await db().review.createMany({
    data: approvals.map(({ userId, userName, createdAt }) => ({ ...common, userId, userName, createdAt })),
  });
}

/** The batches that may have something to do now. One that waits for a time, or for a running change, has not. */
export async function findDueBatchIds(): Promise<string[]> {
  const unfinished = { skipped: false, OR: [{ changeId: null }, { change: { status: { not: 'applied' } } }] };
  const isSettled = { parts: { none: unfinished } };
  const rows = await db().batch.findMany({
    where: {
      OR: [
        {
          status: 'proposed',
          follows: { OR: [{ status: 'applied' }, { status: { in: GIVEN_UP }, steps: { some: BEGUN } }] },
        },
        {
          status: 'proposed',
          follows: { status: { in: UNFINISHED } },
          parts: { some: { index: 0, dueAt: { lte: new Date() } } },
        },
        { status: { in: [...RUNNING, 'failed'] }, ...isSettled },
        {
          status: { in: RUNNING },
          parts: {
            some: { ...unfinished, dueAt: { lte: new Date() } },
            none: { change: { status: { in: RUNNING } } },
          },
        },
        {
          status: { in: RUNNING },
          together: true,
          parts: {
            some: {
              skipped: false,
              stopped: false,
              dueAt: { lte: new Date() },
              OR: [{ changeId: null }, { change: { status: { notIn: [...RUNNING, 'applied'] } } }],
            },
          },
        },
      ],
    },
    select: { id: true },
  });
  return rows.map(({ id }) => id);
}
