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

/** Each value is stored once in a project, however often a draft is saved. */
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

export const findDraftSecret = (draftId: string): Promise<Secret | null> =>
  db().secret.findUnique({ where: { draftId } });

export async function replaceDraftSecret(draftId: string, data: Encrypted | undefined): Promise<void> {
  if (data) await db().secret.upsert({ where: { draftId }, create: { ...data, draftId }, update: data });
  else await db().secret.deleteMany({ where: { draftId } });
}

export const insertSecret = async (data: Encrypted): Promise<string> =>
  (await db().secret.create({ data })).id;

export async function updateSecret(id: string, data: Encrypted): Promise<void> {
  await db().secret.updateMany({ where: { id }, data });
}

export async function deleteSecret(projectId: string | null, id: string): Promise<void> {
  await db().secret.deleteMany({ where: { projectId, id } });
}

/** Deletes those that no draft and no load balancer's current revision refers to, and returns how many. */
export const deleteRetiredSecrets = (projectId: string): Promise<number> => db().$executeRaw`
  WITH "inUse" AS MATERIALIZED (
    SELECT r.document::text FROM "LoadBalancer" l
    JOIN "Revision" r ON r."loadBalancerId" = l.id AND r.number = l.revision
    WHERE l."projectId" = ${projectId} AND l."deletedAt" IS NULL
    UNION ALL SELECT document::text FROM "Draft" WHERE "projectId" = ${projectId}
  )
  DELETE FROM "Secret" s
  WHERE s."projectId" = ${projectId} AND NOT EXISTS (SELECT FROM "inUse" WHERE strpos(document, s.id) > 0)`;
