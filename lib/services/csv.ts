import { pipeline, Readable } from 'node:stream';
import { stringify } from 'csv-stringify';
import { log } from '@/lib/log';

/** A download for a spreadsheet. No cell is run as a formula, and the byte-order mark makes Excel read UTF-8. */
export function csvDownload<Row>(
  name: string,
  rows: Iterable<Row> | AsyncIterable<Row>,
  columns: Record<string, (row: Row) => string | undefined>,
): Response {
  const cells = Readable.from(rows).map((row: Row) => Object.values(columns).map((cell) => cell(row)));
  const csv = stringify({ columns: Object.keys(columns), header: true, bom: true, escape_formulas: true });
  const text = pipeline(cells, csv, (error) => {
    if (error && error.name !== 'AbortError') log.error(error, `The download of ${name} was interrupted.`);
  });
  return new Response(Readable.toWeb(text) as ReadableStream, {
    headers: {
      'content-type': 'text/csv; charset=utf-8',
      'content-disposition': `attachment; filename="${name}.csv"`,
      'cache-control': 'no-store',
    },
  });
}
