import { db } from './client';
import { json } from './row';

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

/** Returns the new version. */
export async function storeSandboxState(state: object): Promise<string> {
  await db().sandboxState.upsert({
    where: { id: ONLY_ROW },
    create: { id: ONLY_ROW, state: json(state) },
    update: { state: json(state) },
    select: { id: true },
  });
  return findSandboxVersion();
}
