import { z } from 'zod';
import { rowsOf, type SqlSession } from '../engine';

/*
 * A backup is gzipped JSON, one value to a line: the header, then each table's heading followed by its rows.
 * A row is a list of PostgreSQL's own text for each value, which every version of either engine reads back.
 */
export const FORMAT = { format: 'plumbline-backup', version: 1 } as const;

export const headerSchema = z.object({
  format: z.literal(FORMAT.format),
  version: z.int(),
  release: z.string(),
  createdAt: z.string(),
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })).min(1),
});

export const headingSchema = z.object({ table: z.string(), columns: z.array(z.string()) });

/** The last line. A file without it was cut short. */
export const endSchema = z.object({ end: z.literal(true), rows: z.int() });

export type BackupSummary = { release: string; createdAt: string; tables: number; rows: number };

/** Makes the text of a value the same on every server. */
export const PLAIN_TEXT_VALUES = `SET LOCAL DateStyle = 'ISO, YMD'; SET LOCAL TimeZone = 'UTC';
  SET LOCAL IntervalStyle = 'postgres'; SET LOCAL extra_float_digits = 1; SET LOCAL bytea_output = 'hex'`;

export type Table = { name: string; columns: { name: string; type: string }[] };

export const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** From the database's own catalogue, so that a new table needs no entry anywhere. */
export const listTables = (session: SqlSession): Promise<Table[]> =>
  rowsOf(
    session,
    `SELECT relname AS name,
       json_agg(json_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) ORDER BY attname) AS columns
     FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
     WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r' AND relname <> '_migrations'
       AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
     GROUP BY relname ORDER BY relname`,
  );
