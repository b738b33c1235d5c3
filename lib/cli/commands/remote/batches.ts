import { countOf, wordsOf } from '@/lib/model/words';
import type { BatchSummary, BatchView } from '@/lib/services/views/batches';
import type { Outcome } from '../../outcome';
import { table } from '../../words';
import { isForLater, previewLines, reviewLines, setTimeOf, withTiming, type Starting } from './changes';
import { batchIdOf, get, getAll, projectIdOf, send } from './client';

type Batch = BatchView & { url: string };

function standingOf(batch: Batch): string {
  const { id, status, settled, total } = batch;
  const progress = `${settled} of ${countOf(total, 'change')} done`;
  if (status === 'proposed') return reviewLines(batch).join('\n');
  if (status === 'approved') return `Start it with: plumbline batch apply ${id}`;
  return `It ${status === 'failed' ? 'has stopped' : `is ${status}`}, with ${progress}.`;
}

const endOf = (batch: Batch): string[] => [
  withTiming(batch, `batch unschedule ${batch.id}`, standingOf(batch)),
  batch.url,
];

async function post(given: string, action: string, body?: object): Promise<Outcome> {
  const batch = await send<Batch>('POST', `/batches/${batchIdOf(given)}/${action}`, body);
  return { json: { batch }, lines: () => endOf(batch) };
}

export async function list({ project }: { project?: string }): Promise<Outcome> {
  const batches = await getAll<BatchSummary>('/batches', {
    open: true,
    projectId: await projectIdOf(project),
  });
  const lines = table(batches, {
    ID: (one) => one.id,
    STATUS: (one) => one.status,
    DONE: (one) => `${one.settled}/${one.total}`,
    ...(batches.some(setTimeOf) && { SCHEDULED: setTimeOf }),
    AUTHOR: (one) => one.authorName,
    TITLE: (one) => one.title,
  });
  return { json: { batches }, lines: () => (batches.length > 0 ? lines : ['No open batches.']) };
}

export async function show(given: string): Promise<Outcome> {
  const batch = await get<Batch>(`/batches/${batchIdOf(given)}`);
  const { status, approvals, parts, total, toAcknowledge } = batch;
  const isAsked = status === 'proposed' || (status === 'approved' && approvals === 0);
  const ids = isAsked ? toAcknowledge.map(({ id }) => id) : [];
  return {
    json: { batch },
    lines: () => [
      `“${batch.title}” by ${batch.authorName}.`,
      ...parts.flatMap((part) => [
        `${part.loadBalancerName} in ${part.project.name}: ${part.title} (${part.status})`,
        ...(part.message ? [`  ${part.message}`] : []),
        ...previewLines(part.preview),
      ]),
      ...(parts.length < total
        ? [`Not shown: ${countOf(total - parts.length, 'change')} in projects where you have no role.`]
        : []),
      ...(ids.length > 0 ? [`Accept its risks with --acknowledge ${ids.join(',')}`] : []),
      ...endOf(batch),
    ],
  };
}

export const approve = (
  given: string,
  { comment, acknowledge = '' }: { comment?: string; acknowledge?: string },
): Promise<Outcome> => post(given, 'approve', { comment, acknowledge: wordsOf(acknowledge) });

export const apply = async (given: string, { acknowledge = '', ...time }: Starting): Promise<Outcome> =>
  post(given, isForLater(time) ? 'schedule' : 'apply', { acknowledge: wordsOf(acknowledge), ...time });

export const resume = (given: string, { skip }: { skip?: boolean }): Promise<Outcome> =>
  post(given, 'resume', { skip });

export const unschedule = (given: string): Promise<Outcome> => post(given, 'unschedule');

export const withdraw = (given: string): Promise<Outcome> => post(given, 'withdraw');
