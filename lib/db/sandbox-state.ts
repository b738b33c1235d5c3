import { db } from './client';
import { json } from './row';

const ONLY_ROW = 1;

export async function findSandboxState(): Promise<unknown> {
  return (await db().sandboxState.findUnique({ where: { id: ONLY_ROW } }))?.state;
}

export async function storeSandboxState(state: object): Promise<void> {
  await db().sandboxState.upsert({
    where: { id: ONLY_ROW },
    create: { id: ONLY_ROW, state: json(state) },
    update: { state: json(state) },
    select: { id: true },
  });
}
