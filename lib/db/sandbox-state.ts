import { db } from './client';

const ONLY_ROW = 1;

export async function findSandboxState(): Promise<unknown> {
  return (await db().sandboxState.findUnique({ where: { id: ONLY_ROW } }))?.state;
}

/** The transaction that last wrote the row, which PostgreSQL keeps with it. */
export async function findSandboxVersion(): Promise<string> {
  const [{ version }] = await db().$queryRaw<
    { version: string }[]
  >`SELECT xmin::text AS version FROM "SandboxState"`;
  return version;
}

/** Returns the new version. It follows each write to the sandbox, and Prisma would walk the whole state, twice. */
export async function storeSandboxState(state: object): Promise<string> {
  const [{ version }] = await db().$queryRaw<{ version: string }[]>`
    INSERT INTO "SandboxState" (id, state) VALUES (${ONLY_ROW}, ${JSON.stringify(state)}::text::json)
    ON CONFLICT (id) DO UPDATE SET state = excluded.state
    RETURNING xmin::text AS version`;
  return version;
}
