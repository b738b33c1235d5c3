// Prisma compiles each `createMany` anew, and works on each value in it. Here any number of rows travel as one value.
import { groupBy } from '@/lib/model/group-by';
import { db } from './client';
import { Prisma } from './generated/client';
import { asStorable } from './row';

type Table = Prisma.ModelName;
type Stored<Name extends Table> = Prisma.TypeMap['model'][Name]['payload']['scalars'];
type Creation<Name extends Table> = Exclude<
  Prisma.TypeMap['model'][Name]['operations']['createMany']['args']['data'],
  unknown[]
>;

interface SqlTypes {
  text: string;
  'text[]': string[];
  int: number;
  'int[]': number[];
  boolean: boolean;
  timestamp: Date;
  json: object;
}
type SqlType = keyof SqlTypes;

type SqlTypeOf<Value> = Prisma.JsonObject extends Value
  ? 'json'
  : { [Type in Exclude<SqlType, 'json'>]: Value extends SqlTypes[Type] ? Type : never }[Exclude<
      SqlType,
      'json'
    >];

/** Some columns of a table, each with the type that the schema gives it. */
type Columns<Name extends Table> = { [Key in keyof Stored<Name>]?: SqlTypeOf<Stored<Name>[Key]> };

/** Refuses a column that the table lacks. */
type Only<Name extends Table, Chosen> = Chosen & Record<Exclude<keyof Chosen, keyof Stored<Name>>, never>;

type RequiredIn<Row> = { [Key in keyof Row]-?: undefined extends Row[Key] ? never : Key }[keyof Row];

/** Prisma fills these in itself: the database has no default for them, or one in its own time zone. */
type FilledByPrisma<Name extends Table> = keyof Stored<Name> & ('id' | 'at' | 'createdAt');

/** A column that may be null can be left out, except for JSON that is required. */
type Nullable<Name extends Table> = {
  [Key in keyof Stored<Name> & keyof Creation<Name>]: Key extends RequiredIn<Creation<Name>>
    ? never
    : null extends Stored<Name>[Key]
      ? Key
      : never;
}[keyof Stored<Name> & keyof Creation<Name>];

type RowOf<Name extends Table, Chosen> = {
  [Key in Exclude<keyof Chosen, Nullable<Name>>]: SqlTypes[Chosen[Key] & SqlType];
} & { [Key in keyof Chosen & Nullable<Name>]?: SqlTypes[Chosen[Key] & SqlType] | null };

type Column = [name: string, type: SqlType];

const quoted = (name: string): Prisma.Sql => Prisma.raw(`"${name}"`);

/** PostgreSQL stores any escape in JSON, but cannot unpack every one, so JSON travels as text. */
function packed(value: unknown, type: SqlType): unknown {
  if (value === null || value === undefined) return undefined;
  if (type === 'json') return JSON.stringify(value);
  if (type === 'text[]') return (value as string[]).map(asStorable);
  return type === 'text' ? asStorable(value as string) : value;
}

/** A query that gives these rows, in their order. */
function select(columns: Column[], rows: object[]): Prisma.Sql {
  const values = rows.map((row) => {
    const own: Record<string, unknown> = {};
    for (const [name, type] of columns) own[name] = packed((row as typeof own)[name], type);
    return own;
  });
  const unpacked = columns.map(([name, type]) => `"${name}"::${type}`).join(', ');
  const sent = columns.map(([name, type]) => `"${name}" ${type === 'json' ? 'text' : type}`).join(', ');
  return Prisma.sql`SELECT ${Prisma.raw(unpacked)}
    FROM json_to_recordset(${JSON.stringify(values)}::text::json) AS sent (${Prisma.raw(sent)})`;
}

/** Makes a function that inserts rows in one statement. Columns that are not chosen get the database's default. */
export function bulkInsert<
  Name extends Table,
  const Chosen extends Columns<Name> & Record<RequiredIn<Creation<Name>> | FilledByPrisma<Name>, SqlType>,
>(
  table: Name,
  chosen: Only<Name, Chosen>,
  { skipDuplicates = false } = {},
): (rows: RowOf<Name, Chosen>[]) => Promise<void> {
  const columns = Object.entries(chosen) as Column[];
  return async (rows) => {
    if (rows.length === 0) return;
    await db().$executeRaw`
      INSERT INTO ${quoted(table)} (${Prisma.join(columns.map(([name]) => quoted(name)))}) ${select(columns, rows)}
      ${skipDuplicates ? Prisma.sql`ON CONFLICT DO NOTHING` : Prisma.empty}`;
  };
}

/**
 * Makes a function that updates rows by id. A column that a row leaves undefined stays as it is.
 * Rows that set the same columns share one statement, and of two with one id the later counts.
 * A row is left as it is unless `where`, a condition on the row as `stored`, holds.
 */
export function bulkUpdate<Name extends Table, const Chosen extends Columns<Name>>(
  table: Name,
  chosen: Only<Name, Chosen>,
  { where = Prisma.sql`true` } = {},
): (rows: ({ id: string } & Partial<RowOf<Name, Chosen>>)[]) => Promise<void> {
  const columns = Object.entries(chosen) as Column[];
  return async (rows) => {
    const merged = new Map<string, Record<string, unknown>>();
    for (const row of rows) {
      const given = Object.entries(row).filter(([, value]) => value !== undefined);
      merged.set(row.id, { ...merged.get(row.id), ...Object.fromEntries(given) });
    }
    const setBy = (row: object): Column[] => columns.filter(([name]) => name in row);
    for (const alike of groupBy(merged.values(), (row) => setBy(row).join()).values()) {
      const set = setBy(alike[0]);
      if (set.length === 0) continue;
      // The list of ids lets the planner use the key, since it cannot tell how many rows are sent.
      await db().$executeRaw`
        UPDATE ${quoted(table)} AS stored SET ${Prisma.raw(set.map(([name]) => `"${name}" = fresh."${name}"`).join(', '))}
        FROM (${select([['id', 'text'], ...set], alike)}) AS fresh
        WHERE stored.id = fresh.id AND stored.id = ANY(${alike.map(({ id }) => id)}::text[]) AND (${where})`;
    }
  };
}

/**
 * For a query that may give thousands of rows, which come back as one value. Nothing is converted, so a time is text.
 * They keep the query's order.
 */
export async function bulkSelect<Row>(query: Prisma.Sql): Promise<Row[]> {
  const [{ rows }] = await db().$queryRaw<{ rows: string }[]>`
    SELECT COALESCE(json_agg(found), '[]')::text AS rows FROM (${query}) AS found`;
  return JSON.parse(rows) as Row[];
}
