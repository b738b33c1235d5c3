import { db } from './client';
import type { ShareLink } from './generated/client';

export type ShareLinkRow = ShareLink;

export const findShareLinks = (changeId: string): Promise<ShareLinkRow[]> =>
  db().shareLink.findMany({ where: { changeId }, orderBy: { id: 'desc' } });

export const findShareLinkByHash = (tokenHash: string): Promise<ShareLinkRow | null> =>
  db().shareLink.findUnique({ where: { tokenHash } });

export const insertShareLink = (
  data: Pick<ShareLinkRow, 'changeId' | 'tokenHash' | 'label' | 'createdByName' | 'expiresAt'>,
): Promise<ShareLinkRow> => db().shareLink.create({ data });

export async function markShareLinkRevoked(id: string): Promise<void> {
  await db().shareLink.updateMany({ where: { id, revokedAt: null }, data: { revokedAt: new Date() } });
}
