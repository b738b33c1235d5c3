import type { PrismaPg } from '@prisma/adapter-pg';
import type { PrismaPGlite } from 'pglite-prisma-adapter';

/** One transaction on one connection. */
export interface SqlSession {
  /** Takes several statements, and no values. */
  exec(sql: string): Promise<unknown>;
  query(sql: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
}

/** What the embedded database and a PostgreSQL server have in common. */
export interface Engine {
  adapter: PrismaPGlite | PrismaPg;
  /** Runs SQL on its own: never inside, and never undone with, anybody else's transaction. */
  executeSql(sql: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
  inSession<Result>(work: (session: SqlSession) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

export const rowsOf = async <Row>(session: SqlSession, sql: string, values?: unknown[]): Promise<Row[]> =>
  (await session.query(sql, values)).rows as Row[];

export const lastRows = (results: { rows: unknown[] }[]): { rows: unknown[] } =>
  results.findLast(({ rows }) => rows.length > 0) ?? { rows: [] };
