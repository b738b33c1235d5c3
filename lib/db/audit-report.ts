import type { EventKind, Proposal } from '@/lib/change/stored';
import type { Risk } from '@/lib/plan/types';
import type { DriftEventView } from '@/lib/records/drift';
import type { ChangeHead } from './changes';
import { db } from './client';
import type { AuditEntry, Drift } from './generated/client';

/** `to` is not included. */
export type Period = { projectIds: string[]; from: Date; to: Date };

export type ReportedChange = ChangeHead & {
  events: { kind: EventKind; userName: string; text: string; createdAt: Date }[];
  batchPart: { batch: { id: string; title: string; createdAt: Date } } | null;
  /** The risks are the plan's, and then those of the last check of what is live. */
  planned: { summary: string[]; risks: Risk[]; overrides: Proposal['overrides'] };
};

/** Each has a whole plan, which the database has to parse. */
const CHANGES_AT_ONCE = 100;

const named = { select: { name: true, email: true } };

/** Those proposed in a period, or that ran or ended in it, oldest first. Each has its approvals, its emergencies and the freezes that it passed. */
export async function findReportedChanges({ projectIds, from, to }: Period): Promise<ReportedChange[]> {
  const within = { gte: from, lt: to };
  const ranThrough = { startedAt: { lt: to }, OR: [{ finishedAt: null }, { finishedAt: { gte: from } }] };
  const all: ReportedChange[] = [];
  for (let isFull = true; isFull;) {
    const heads = await db().change.findMany({
      where: {
        id: { gt: all.at(-1)?.id },
        projectId: { in: projectIds },
        OR: [{ createdAt: within }, { finishedAt: within }, ranThrough],
      },
      omit: { proposal: true, outcome: true, live: true },
      include: {
        author: named,
        reviews: {
          where: { verdict: 'approved', stands: true },
          include: { user: named },
          orderBy: { createdAt: 'asc' },
        },
        events: {
          where: { kind: { in: ['emergency', 'passed-freeze', 'passed-rules', 'ticket'] } },
          select: { kind: true, userName: true, text: true, createdAt: true },
          orderBy: { id: 'asc' },
        },
        batchPart: { select: { batch: { select: { id: true, title: true, createdAt: true } } } },
      },
      orderBy: { id: 'asc' },
      take: CHANGES_AT_ONCE,
    });
    const plans = await db().$queryRaw<({ id: string; liveRisks: Risk[] } & ReportedChange['planned'])[]>`
      SELECT id, COALESCE(proposal #> '{plan,risks}', '[]') AS risks, COALESCE(live -> 'risks', '[]') AS "liveRisks",
        COALESCE(proposal #> '{plan,summary}', '[]') AS summary, COALESCE(proposal -> 'overrides', '[]') AS overrides
      FROM "Change" WHERE id = ANY(${heads.map(({ id }) => id)}::text[])`;
    const planned = new Map(
      plans.map((plan) => [plan.id, { ...plan, risks: [...plan.risks, ...plan.liveRisks] }]),
    );
    all.push(
      ...heads.map((head) => ({ ...head, planned: planned.get(head.id) }) as unknown as ReportedChange),
    );
    isFull = heads.length === CHANGES_AT_ONCE;
  }
  return all;
}

export type Start = Pick<AuditEntry, 'subjectId' | 'action' | 'userId' | 'userName'>;

/** Who started or resumed these changes and batches, oldest first. A change itself keeps only the last of them. */
export const findStarts = (changes: ReportedChange[]): Promise<Start[]> =>
  db().$queryRaw<Start[]>`
    SELECT "subjectId", action, "userId", "userName" FROM "AuditEntry"
    WHERE action IN ('change.apply', 'change.emergency', 'change.resume', 'batch.apply')
      AND "subjectId" = ANY(${changes.flatMap(({ id, batchPart }) => [id, batchPart?.batch.id ?? id])}::text[])
    ORDER BY at, id`;

export type ReportedDrift = Pick<
  Drift,
  'id' | 'projectId' | 'link' | 'path' | 'kind' | 'consequence' | 'rank' | 'closedAt'
> & {
  events: { kind: DriftEventView['kind']; at: Date; details: Partial<DriftEventView> }[];
  showings: { loadBalancer: { name: string } }[];
};

/** Drift that was found, or that changed again, in a period. The work of expected writers has no such event. */
export const findReportedDrift = ({ projectIds, from, to }: Period): Promise<ReportedDrift[]> =>
  db().drift.findMany({
    where: {
      projectId: { in: projectIds },
      events: { some: { kind: { in: ['opened', 'changed'] }, at: { gte: from, lt: to } } },
    },
    omit: { values: true, searchText: true },
    include: {
      events: { select: { kind: true, at: true, details: true }, orderBy: [{ at: 'asc' }, { id: 'asc' }] },
      showings: { select: { loadBalancer: { select: { name: true } } } },
    },
    orderBy: [{ openedAt: 'asc' }, { id: 'asc' }],
  }) as Promise<ReportedDrift[]>;
