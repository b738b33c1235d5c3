import { db } from './client';
import type { Secret } from './generated/client';

export type SecretRow = Secret;

type Encrypted = Pick<Secret, 'keyId' | 'ciphertext'>;

export const findSecret = (projectId: string | null, id: string): Promise<Secret | null> =>
  db().secret.findFirst({ where: { projectId, id } });

export const findSecretsUnder = (keyIds: string[]): Promise<Secret[]> =>
  db().secret.findMany({ where: { keyId: { in: keyIds } } });

export const countSecretsNotUnder = (keyIds: string[]): Promise<number> =>
  db().secret.count({ where: { keyId: { notIn: keyIds } } });

/** One value has one row in a project, however often a draft is saved. */
export function storeSecret(
  secret: Encrypted & { projectId: string; sha256: string },
): Promise<{ id: string }> {
  const { projectId, sha256, keyId, ciphertext } = secret;
  return db().secret.upsert({
    where: { projectId_sha256: { projectId, sha256 } },
    create: secret,
    update: { keyId, ciphertext },
    select: { id: true },
  });
}

export const insertSecret = async (data: Encrypted): Promise<string> =>
  (await db().secret.create({ data })).id;

export async function updateSecret(id: string, data: Encrypted): Promise<void> {
  await db().secret.updateMany({ where: { id }, data });
}

export async function deleteSecret(projectId: string | null, id: string): Promise<void> {
  await db().secret.deleteMany({ where: { projectId, id } });
}
