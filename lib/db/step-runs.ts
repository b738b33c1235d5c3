import { readStored, toStored, type Journal, type StepStatus } from '@/lib/change/stored';
import type { Link } from '@/lib/model/link';
import { db } from './client';
import type { StepRun } from './generated/client';
import { json, type Typed } from './row';

export type StepRunRow = Typed<StepRun, { status: StepStatus; journal: Journal }>;

const withJournalRead = (row: StepRun): StepRunRow =>
  ({ ...row, journal: readStored('journal', row.journal) }) as StepRunRow;

export const findStepRuns = (changeId: string): Promise<StepRunRow[]> =>
  db()
    .stepRun.findMany({ where: { changeId }, orderBy: { index: 'asc' } })
    .then((rows) => rows.map(withJournalRead));

export const updateStepRun = (
  { changeId, index }: Pick<StepRunRow, 'changeId' | 'index'>,
  data: Partial<Pick<StepRunRow, 'status' | 'requestId' | 'journal' | 'startedAt' | 'finishedAt'>>,
): Promise<StepRunRow> =>
  db()
    .stepRun.update({
      where: { changeId_index: { changeId, index } },
      data: { ...data, journal: data.journal && json(toStored('journal', data.journal)) },
    })
    .then(withJournalRead);

export async function resetFailedSteps(changeId: string): Promise<void> {
  await db().stepRun.updateMany({
    where: { changeId, status: 'failed' },
    data: { status: 'pending', finishedAt: null },
  });
}

/** For a change that will never resume. Its calls with unknown results were resolved when its rollback was planned. */
export async function closeOpenSteps(changeId: string): Promise<void> {
  await db().stepRun.updateMany({
    where: { changeId, status: { in: ['running', 'waiting'] } },
    data: { status: 'pending' },
  });
}

export async function markRevised(changeId: string): Promise<void> {
  await db().stepRun.updateMany({
    where: { changeId, status: 'done' },
    data: { journal: json(toStored('journal', { revised: true })) },
  });
}

/** What an apply is writing now, or has read back since a moment. */
export async function findLinksInFlight(projectId: string, since: Date): Promise<Set<Link>> {
  const steps = await db().stepRun.findMany({
    where: {
      change: { projectId },
      OR: [
        { status: 'running', change: { status: 'applying' } },
        { status: 'done', finishedAt: { gte: since } },
      ],
    },
    select: { link: true },
  });
  return new Set(steps.map(({ link }) => link));
}

/** What a load balancer's failed changes may have created without getting a reply. */
export async function findUnconfirmedLinks(projectId: string, loadBalancerName: string): Promise<Link[]> {
  const steps = (
    await db().stepRun.findMany({
      where: {
        status: { in: ['failed', 'running'] },
        change: { projectId, loadBalancerName, leaseOwner: null, status: { not: 'rolled-back' } },
      },
    })
  ).map(withJournalRead);
  return steps
    .filter(({ status, journal }) => (status === 'running' || journal.unconfirmed) && !journal.found)
    .map(({ link }) => link);
}

/** Those of these request ids that Plumbline sent. */
export async function findOwnRequestIds(requestIds: string[]): Promise<Set<string | null>> {
  const steps = await db().stepRun.findMany({
    where: { requestId: { in: requestIds } },
    select: { requestId: true },
  });
  return new Set(steps.map(({ requestId }) => requestId));
}
