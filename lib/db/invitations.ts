import { db } from './client';
import type { Invitation } from './generated/client';

/** It takes the place of any earlier one. */
export async function storeInvitation(invitation: Invitation): Promise<void> {
  await db().invitation.upsert({
    where: { userId: invitation.userId },
    create: invitation,
    update: invitation,
  });
}

export async function findInvitedUserId(sha256: string): Promise<string | undefined> {
  return (await db().invitation.findUnique({ where: { sha256, expiresAt: { gt: new Date() } } }))?.userId;
}

export async function deleteInvitation(userId: string): Promise<void> {
  await db().invitation.deleteMany({ where: { userId } });
}
