import type { Prisma } from './generated/client';

/** A row with its JSON and text columns as the types that were stored in them. */
export type Typed<Row, Columns> = Omit<Row, keyof Columns> & Columns;

/** Prisma's type for JSON leaves no room for optional keys. */
export const json = (value: object): Prisma.InputJsonValue => value as Prisma.InputJsonValue;

/** Prisma asks for each relation even when it has found no row, so a list that is usually empty looks first. */
export async function hasAny<Where>(
  table: { findFirst(query: { where: Where; select: { id: true } }): Promise<unknown> },
  where: Where,
): Promise<boolean> {
  return (await table.findFirst({ where, select: { id: true } })) !== null;
}

/** Prisma hands `contains` to LIKE as it is, where these three characters mean something. */
export const containing = (text: string): { contains: string } => ({
  contains: text.toLowerCase().replace(/[\\%_]/g, '\\$&'),
});

/** The same for LIKE in raw SQL. */
export const patternOf = (text: string): string => `%${containing(text).contains}%`;

/** PostgreSQL's text can hold neither a null character nor half a surrogate pair. */
export const asStorable = (text: string): string =>
  /[\0\uD800-\uDFFF]/.test(text) ? Buffer.from(text).toString().replaceAll('\0', '\uFFFD') : text;
