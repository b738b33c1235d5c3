import type { NamedRisk } from '@/lib/change/acknowledge';
import { firstStatusOf, RUNNING, TURNS, type ChangeKind, type ChangeStatus } from '@/lib/change/life';
import { RISK_MARKS, riskMarksOf, type RiskFilter, type RiskMark } from '@/lib/change/risk-marks';
import { readStored, toStored, type Outcome, type Proposal } from '@/lib/change/stored';
import type { RuleVerdict } from '@/lib/change/team-rules';
import type { LiveCheck } from '@/lib/journey/live';
import { groupBy } from '@/lib/model/group-by';
import type { Schedule } from '@/lib/records/windows';
import { db } from './client';
import { Prisma, type Change, type ChangeVersion, type Review } from './generated/client';
import type { ProjectRow } from './projects';
import { containing, hasAny, json, type Typed } from './row';
import { anyRuleIn } from './team-rules';

/** As they are called now. An address never changes. */
type Person = { name: string; email: string };

export type ReviewRow = Typed<
  Review,
  { verdict: 'approved' | 'rejected'; user: Person; acknowledged: NamedRisk[] }
>;

export type ChangeRow = Typed<
  Change,
  {
    kind: ChangeKind;
    status: ChangeStatus;
    proposal: Proposal;
    risks: RiskMark[];
    live: LiveCheck | null;
    outcome: Outcome;
    schedule: Schedule | null;
    author: Person;
    reviews: ReviewRow[];
  }
>;

/** Without the plan, which can be large. */
export type ChangeHead = Omit<ChangeRow, 'proposal' | 'outcome' | 'live'>;

const named = { select: { name: true, email: true } };
const include = {
  author: named,
  reviews: { include: { user: named }, orderBy: { createdAt: 'asc' } },
} as const;

export function withShapesRead(row: Change | null): ChangeRow | null {
  if (!row) return null;
  const shapes = {
    proposal: readStored('proposal', row.proposal),
    outcome: readStored('outcome', row.outcome),
  };
  return { ...row, ...shapes } as ChangeRow;
}

export const findChange = (id: string): Promise<ChangeRow | null> =>
  db().change.findUnique({ where: { id }, include }).then(withShapesRead);

export type ChangeInProject = ChangeHead & {
  project: Pick<ProjectRow, 'id' | 'connection' | 'approvalsNeeded'>;
};

export const loadChangeHead = (id: string): Promise<ChangeInProject> =>
  db().change.findUniqueOrThrow({
    where: { id },
    omit: { proposal: true, outcome: true, live: true },
    include: { ...include, project: { select: { id: true, connection: true, approvalsNeeded: true } } },
  }) as Promise<unknown> as Promise<ChangeInProject>;

/** Whose turn it is, in the terms of a query. */
export type Turn = {
  userId: string;
  projects: { id: string; approvalsNeeded: number; mayApprove: boolean }[];
};

export type ChangeFilter = {
  projectIds: string[];
  loadBalancerId?: string;
  statuses?: ChangeStatus[];
  kind?: ChangeKind;
  followsId?: string;
  search?: string;
  risk?: RiskFilter;
  /** As `statusOf` gives it, which depends on each project. */
  shownAs?: { status: ChangeStatus; projects: { id: string; approvalsNeeded: number }[] };
  waitingFor?: Turn;
};

/** `statusOf`, as a query. */
function inStatus(status: ChangeStatus, approvalsNeeded: number): Prisma.ChangeWhereInput {
  const isReady = { approvals: { gte: approvalsNeeded }, heldByRules: false };
  if (status === 'approved') return { status: 'proposed', ...isReady };
  return status === 'proposed' ? { status, NOT: isReady } : { status };
}

function waitingFor({ userId, projects }: Turn): Prisma.ChangeWhereInput[] {
  const idsOf = (some: Turn['projects']): { in: string[] } => ({ in: some.map(({ id }) => id) });
  return [...new Set(projects.map(({ approvalsNeeded }) => approvalsNeeded))].flatMap((needed) => {
    const alike = projects.filter(({ approvalsNeeded }) => approvalsNeeded === needed);
    return [
      {
        projectId: idsOf(alike),
        authorId: userId,
        OR: [
          // One with a set time needs nothing more, unless it missed that time.
          ...TURNS.author.map((one) => ({ ...inStatus(one, needed), applyAt: null })),
          { missedBecause: { not: null } },
        ],
      },
      {
        projectId: idsOf(alike.filter(({ mayApprove }) => mayApprove)),
        authorId: { not: userId },
        reviews: { none: { userId, stands: true } },
        status: { in: TURNS.reviewer },
        approvals: { lt: needed },
      },
      { projectId: idsOf(alike), status: { in: TURNS.reviewer }, awaitedIds: { has: userId } },
    ];
  });
}

/** Those of these changes that wait for this person. */
export async function findWaitingIds(ids: string[], turn: Turn): Promise<string[]> {
  const where = { id: { in: ids }, OR: waitingFor(turn) };
  return (await db().change.findMany({ where, select: { id: true } })).map(({ id }) => id);
}

function withRisk(risk: RiskFilter): Prisma.ChangeWhereInput {
  if (risk === 'none') return { risks: { isEmpty: true } };
  return { risks: { hasSome: risk === 'any' ? RISK_MARKS.filter((mark) => mark !== 'unchecked') : [risk] } };
}

const shownAs = ({ status, projects }: NonNullable<ChangeFilter['shownAs']>): Prisma.ChangeWhereInput => ({
  OR: [...groupBy(projects, ({ approvalsNeeded }) => approvalsNeeded)].map(([needed, alike]) => ({
    projectId: { in: alike.map(({ id }) => id) },
    ...inStatus(status, needed),
  })),
});

const withWord = (word: string): Prisma.ChangeWhereInput => ({
  OR: ['title', 'loadBalancerName', 'authorName'].map((column) => ({
    [column]: { ...containing(word), mode: 'insensitive' },
  })),
});

const whereOf = (filter: ChangeFilter): Prisma.ChangeWhereInput => ({
  projectId: { in: filter.projectIds },
  loadBalancerId: filter.loadBalancerId,
  status: filter.statuses && { in: filter.statuses },
  kind: filter.kind,
  followsId: filter.followsId,
  OR: filter.waitingFor && waitingFor(filter.waitingFor),
  AND: [
    ...(filter.search?.match(/\S+/g) ?? []).map(withWord),
    ...(filter.risk ? [withRisk(filter.risk)] : []),
    ...(filter.shownAs ? [shownAs(filter.shownAs)] : []),
  ],
});

/** Newest first. Ids sort by time, so `before` is the last id of the previous page. */
export async function findChangeHeads(
  filter: ChangeFilter & { before?: string; limit?: number },
): Promise<ChangeHead[]> {
  const where = { ...whereOf(filter), id: filter.before ? { lt: filter.before } : undefined };
  const isPage = filter.limit !== undefined;
  if (!isPage && !(await hasAny(db().change, where))) return [];
  return db().change.findMany({
    where,
    omit: { proposal: true, outcome: true, live: true },
    include,
    orderBy: { id: 'desc' },
    take: filter.limit,
  }) as Promise<ChangeHead[]>;
}

export const countChanges = (filter: ChangeFilter): Promise<number> =>
  db().change.count({ where: whereOf(filter) });

/** The change that a draft was opened to revise. */
export const findRevisedChange = (draftId: string): Promise<ChangeRow | null> =>
  db().change.findFirst({ where: { draftId }, include }).then(withShapesRead);

export type ChangeContent = Pick<
  ChangeRow,
  'kind' | 'loadBalancerName' | 'title' | 'description' | 'proposal'
> &
  Partial<Pick<ChangeRow, 'ticket'>>;

/** The plan decides what the change holds while it runs, and its journal has a row for each step. */
function columnsOf(content: ChangeContent) {
  const links = content.proposal.plan.steps.map((step) => step.resource);
  return {
    ...content,
    proposal: json(toStored('proposal', content.proposal)),
    links: content.proposal.terraform?.touched ?? [...new Set(links)],
    risks: riskMarksOf(content.proposal),
    live: content.proposal.live ? json(content.proposal.live) : Prisma.DbNull,
    steps: { createMany: { data: links.map((link, index) => ({ index, link })) } },
  };
}

/** Where any team rule holds, it is held until it has been judged, so that it never reads as ready too early. */
export async function insertChange(
  change: ChangeContent &
    Pick<ChangeRow, 'projectId' | 'loadBalancerId' | 'authorId'> &
    Partial<Pick<ChangeRow, 'followsId' | 'publishedAs'>>,
): Promise<Pick<ChangeRow, 'id' | 'heldByRules'>> {
  const [{ authorName, heldByRules }] = await db().$queryRaw<Pick<ChangeRow, 'authorName' | 'heldByRules'>[]>`
    SELECT name AS "authorName", ${anyRuleIn(change.projectId)} AS "heldByRules" FROM "User" WHERE id = ${change.authorId}`;
  return db().change.create({
    data: { ...change, ...columnsOf(change), status: firstStatusOf(change.kind), authorName, heldByRules },
    select: { id: true, heldByRules: true },
  });
}

const nameNow = async (id: string): Promise<string> =>
  (await db().user.findUniqueOrThrow({ where: { id }, ...named })).name;

/** Keeps the present version, and starts the next with no review and no journal. */
export async function appendVersion(change: ChangeRow, content: ChangeContent): Promise<void> {
  const { id: changeId, version, title, description, proposal } = change;
  await db().changeVersion.create({
    data: { changeId, version, title, description, proposal: json(toStored('proposal', proposal)) },
    select: { version: true },
  });
  await db().stepRun.deleteMany({ where: { changeId } });
  await db().review.updateMany({ where: { changeId }, data: { stands: false } });
  await db().change.update({
    where: { id: changeId },
    data: {
      ...columnsOf(content),
      version: version + 1,
      outcome: {},
      rulesAtStart: Prisma.DbNull,
      passesRules: false,
      appliedByName: null,
      appliedByEmail: null,
      startedAt: null,
      finishedAt: null,
    },
    select: { id: true },
  });
}

type VersionRow = Typed<ChangeVersion, { proposal: Proposal }>;

export const findEarlierVersion = (changeId: string, version: number): Promise<VersionRow | null> =>
  db()
    .changeVersion.findUnique({
      where: { changeId_version: { changeId, version } },
    })
    .then((row) => row && { ...row, proposal: readStored('proposal', row.proposal) });

export type ChangeUpdate = Partial<
  Pick<
    ChangeRow,
    | 'outcome'
    | 'approvals'
    | 'draftId'
    | 'loadBalancerId'
    | 'appliedByName'
    | 'appliedByEmail'
    | 'startedAt'
    | 'finishedAt'
    | 'leaseOwner'
    | 'leaseUntil'
    | 'watchedUntil'
    | 'ticket'
    | 'heldByRules'
    | 'unmetRules'
    | 'awaitedIds'
    | 'passesRules'
  > & { rulesAtStart: RuleVerdict[] }
>;

export const updateChange = (id: string, data: ChangeUpdate): Promise<void> =>
  writeStatus(id, undefined, data);

/** Only `transition` gives a status. */
export async function writeStatus(
  id: string,
  status: ChangeStatus | undefined,
  data: ChangeUpdate,
): Promise<void> {
  await db().change.updateMany({
    where: { id },
    data: {
      ...data,
      status,
      outcome: data.outcome && json(toStored('outcome', data.outcome)),
      rulesAtStart: data.rulesAtStart && json(toStored('rules', { verdicts: data.rulesAtStart })),
    },
  });
}

/** Nothing is stored if the change has been revised or has started since it was read. */
export async function storeLiveCheck(
  { id, version, status, proposal }: ChangeRow,
  live: LiveCheck,
): Promise<void> {
  await db().change.updateMany({
    where: { id, version, status },
    data: { live: json(live), risks: riskMarksOf({ ...proposal, live }) },
  });
}

/** It takes the place of the same person's earlier verdict. */
export async function insertReview(
  data: Pick<ReviewRow, 'changeId' | 'userId' | 'version' | 'verdict' | 'comment' | 'acknowledged'>,
): Promise<void> {
  await voidReviews(data.changeId, data.userId);
  await db().review.create({ data: { ...data, userName: await nameNow(data.userId) } });
}

export async function voidReviews(changeId: string, userId: string): Promise<void> {
  await db().review.updateMany({ where: { changeId, userId }, data: { stands: false } });
}

/** The changes in these statuses on which a person's verdict stands. */
export const findReviewedBy = (
  userId: string,
  statuses: readonly ChangeStatus[],
): Promise<Pick<ChangeRow, 'id' | 'projectId'>[]> =>
  db().change.findMany({
    where: { status: { in: [...statuses] }, reviews: { some: { userId, stands: true } } },
    select: { id: true, projectId: true },
  });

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
      status: { in: RUNNING },
      OR: [{ leaseUntil: null }, { leaseUntil: { lt: new Date() } }],
    },
    select: { id: true },
    orderBy: { createdAt: 'asc' },
  });
  return changes.map(({ id }) => id);
}
