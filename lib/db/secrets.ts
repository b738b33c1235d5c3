import { db } from './client';
import type { Secret } from './generated/client';

export const findSecret = (projectId: string, id: string): Promise<Secret | null> =>
  db().secret.findFirst({ where: { projectId, id } });

/** One value has one row in a project, however often a draft is saved. */
export function storeSecret(
  secret: Pick<Secret, 'projectId' | 'sha256' | 'keyId' | 'ciphertext'>,
): Promise<{ id: string }> {
  const { projectId, sha256, keyId, ciphertext } = secret;
  return db().secret.upsert({
    where: { projectId_sha256: { projectId, sha256 } },
    create: secret,
    update: { keyId, ciphertext },
    select: { id: true },
  });
}
