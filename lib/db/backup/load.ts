import fs from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { z } from 'zod';
import { rowsOf, type SqlSession } from '../engine';
import { applyMigrations, pendingMigrations, type Migration } from '../migrate';
import {
  endSchema,
  FORMAT,
  headerSchema,
  headingSchema,
  listTables,
  PLAIN_TEXT_VALUES,
  quoted,
  type BackupSummary,
  type Table,
} from './format';

const BATCH_CHARACTERS = 1_000_000;

/** Builds the schema that the backup was taken from, fills it, and migrates it forward. The database must be empty. */
export async function loadBackup(
  session: SqlSession,
  file: string,
  known: Migration[],
): Promise<BackupSummary> {
  const lines = linesOf(file);
  try {
    const header = readLine(headerSchema, (await lines.next()).value);
    if (header.version > FORMAT.version)
      throw new Error(`Plumbline ${header.release} made this backup, in a newer format. Upgrade to open it.`);
    const later = pendingMigrations(known, header.migrations, 'this backup');
    await applyMigrations(
      session,
      known.filter((migration) => !later.includes(migration)),
    );
    await session.query(PLAIN_TEXT_VALUES);
    const tables = await listTables(session);
    const counts = await withoutChecks(session, tables, () => fill(session, tables, lines));
    await advanceSequences(session);
    await applyMigrations(session, later);
    await session.query('ANALYZE');
    return { release: header.release, createdAt: header.createdAt, ...counts };
  } finally {
    await lines.return(undefined);
  }
}

const notABackup = (cause?: unknown): Error =>
  new Error('The file is not a Plumbline backup, or it is damaged or incomplete. Nothing was changed.', {
    cause,
  });

async function* linesOf(file: string): AsyncGenerator<string> {
  // The reader below hears of any error.
  const input = pipeline(fs.createReadStream(file), createGunzip(), () => undefined);
  try {
    yield* createInterface({ input, crlfDelay: Infinity });
  } catch (error) {
    throw notABackup(error);
  } finally {
    input.destroy();
  }
}

function readLine<Schema extends z.ZodType>(schema: Schema, line: string): z.output<Schema> {
  try {
    return schema.parse(JSON.parse(line));
  } catch (error) {
    throw notABackup(error);
  }
}

async function fill(
  session: SqlSession,
  tables: Table[],
  lines: AsyncIterable<string>,
): Promise<{ tables: number; rows: number }> {
  const counts = { tables: 0, rows: 0 };
  let insert = '';
  let batch = '';
  let declaredRows: number | undefined;
  const flush = async (): Promise<void> => {
    if (batch) await session.query(insert, [`[${batch.slice(1)}]`]);
    batch = '';
  };
  for await (const line of lines) {
    if (insert && line.startsWith('[')) {
      counts.rows += 1;
      batch += `,${line}`;
      if (batch.length > BATCH_CHARACTERS) await flush();
      continue;
    }
    await flush();
    const marker = readLine(headingSchema.or(endSchema), line);
    if ('end' in marker) declaredRows = marker.rows;
    else {
      counts.tables += 1;
      insert = insertStatement(tables, marker);
    }
  }
  if (declaredRows !== counts.rows) throw notABackup();
  return counts;
}

function insertStatement(tables: Table[], { table, columns }: z.output<typeof headingSchema>): string {
  const known = tables.find(({ name }) => name === table)?.columns;
  const values = columns.map((column, index) => {
    const type = known?.find(({ name }) => name === column)?.type;
    if (type) return `(item ->> ${index})::${type}`;
    throw new Error(`The backup holds ${table}.${column}, which no migration of Plumbline's makes.`);
  });
  return `INSERT INTO ${quoted(table)} (${columns.map(quoted).join()}) OVERRIDING SYSTEM VALUE
    SELECT ${values.join()} FROM jsonb_array_elements($1::text::jsonb) AS item`;
}

/** Lets tables be filled in any order, with no superuser. Putting the foreign keys back checks every row. */
async function withoutChecks<Result>(
  session: SqlSession,
  tables: Table[],
  work: () => Promise<Result>,
): Promise<Result> {
  const keys = await rowsOf<{ owner: string; name: string; definition: string }>(
    session,
    `SELECT conrelid::regclass::text AS owner, conname AS name, pg_get_constraintdef(oid) AS definition
     FROM pg_constraint WHERE contype = 'f' AND connamespace = current_schema()::regnamespace`,
  );
  const names = tables.map(({ name }) => quoted(name));
  for (const { owner, name } of keys)
    await session.query(`ALTER TABLE ${owner} DROP CONSTRAINT ${quoted(name)}`);
  // A migration may have added rows, which the backup holds too.
  for (const name of names)
    await session.query(`ALTER TABLE ${name} DISABLE TRIGGER USER; DELETE FROM ${name}`);
  const result = await work();
  for (const name of names) await session.query(`ALTER TABLE ${name} ENABLE TRIGGER USER`);
  for (const { owner, name, definition } of keys)
    await session.query(`ALTER TABLE ${owner} ADD CONSTRAINT ${quoted(name)} ${definition}`);
  return result;
}

async function advanceSequences(session: SqlSession): Promise<void> {
  const counters = await rowsOf<{ owner: string; name: string; sequence: string | null }>(
    session,
    `SELECT table_name AS owner, column_name AS name,
       pg_get_serial_sequence(format('%I.%I', table_schema, table_name), column_name) AS sequence
     FROM information_schema.columns WHERE table_schema = current_schema()`,
  );
  for (const { owner, name, sequence } of counters)
    if (sequence)
      await session.query(`SELECT setval($1, max(${quoted(name)})) FROM ${quoted(owner)}`, [sequence]);
}
