import { pipeline, Readable } from 'node:stream';
import { stringify } from 'csv-stringify';
import { z } from 'zod';
import { findLoadBalancerHead } from '@/lib/db/load-balancers';
import { log } from '@/lib/log';
import type { Json } from '@/lib/model/json';
import { DAY_MS } from '@/lib/model/time';
import type { User } from '@/lib/records/accounts';
import { reach, reachProject } from '../access';
import { readInput } from '../input';
import { Refusal } from '../refusal';
import { historyRecords, type HistoryRecord } from './records';

export const HISTORY_TYPES = { csv: 'text/csv', json: 'application/json' };

const COLUMNS: (keyof HistoryRecord)[] = [
  'at',
  'source',
  'event',
  'project',
  'loadBalancer',
  'resource',
  'path',
  'before',
  'after',
  'severity',
  'by',
  'approvedBy',
  'appliedBy',
  'summary',
  'note',
  'changeId',
  'driftId',
  'byEmail',
  'approvedByEmail',
  'appliedByEmail',
];

const day = (label: string) => z.iso.date(`${label} must be a day, such as 2026-01-31.`).optional();

export const historyExportSchema = z.object({
  format: z.enum(['csv', 'json'], 'The format must be csv or json.').default('csv'),
  projectId: z.string().optional(),
  loadBalancerId: z.string().optional(),
  from: day('The first day').describe('The first day, in UTC.'),
  to: day('The last day').describe('The last day, in UTC. It is included.'),
});

/** A download that is read from the database as it is sent. Whatever can be refused is refused before it starts. */
export async function exportHistory(user: User, input: unknown): Promise<Response> {
  const { format, projectId, loadBalancerId, from, to } = readInput(historyExportSchema, input);
  if (from && to && from > to) throw new Refusal('invalid', 'The first day is after the last. Swap them.');
  if (projectId !== undefined) await reachProject(user, projectId);
  if (loadBalancerId !== undefined) await reach(user, 'load balancer', findLoadBalancerHead, loadBalancerId);

  const records = historyRecords(user, {
    projectId,
    loadBalancerId,
    from: from ? new Date(from) : undefined,
    to: to ? new Date(Date.parse(to) + DAY_MS) : undefined,
  });
  const text = format === 'csv' ? asCsv(records) : Readable.from(asJson(records), { objectMode: false });
  text.on(
    'error',
    (error) => error.name !== 'AbortError' && log.error(error, 'An export of the history was interrupted.'),
  );
  const fileName = ['plumbline-history', from && `from-${from}`, to && `to-${to}`].filter(Boolean).join('-');
  return new Response(Readable.toWeb(text) as ReadableStream, {
    headers: {
      'content-type': `${HISTORY_TYPES[format]}; charset=utf-8`,
      'content-disposition': `attachment; filename="${fileName}.${format}"`,
    },
  });
}

function asCsv(records: AsyncIterable<HistoryRecord>): Readable {
  const cell = (value: Json | undefined): string | undefined =>
    typeof value === 'string' ? value : JSON.stringify(value);
  const rows = Readable.from(records).map((record: HistoryRecord) => ({
    ...record,
    before: cell(record.before),
    after: cell(record.after),
    by: record.by.join('; '),
    approvedBy: record.approvedBy.join('; '),
    byEmail: record.byEmail.join('; '),
    approvedByEmail: record.approvedByEmail.join('; '),
  }));
  // Without the mark, Excel reads UTF-8 as a local code page. A failure reaches the reader through the last stream.
  return pipeline(
    rows,
    stringify({ columns: COLUMNS, header: true, bom: true, escape_formulas: true }),
    () => {},
  );
}

async function* asJson(records: AsyncIterable<HistoryRecord>): AsyncGenerator<string> {
  let separator = '';
  yield '[';
  for await (const record of records) {
    yield `${separator}\n${JSON.stringify(record)}`;
    separator = ',';
  }
  yield '\n]\n';
}
