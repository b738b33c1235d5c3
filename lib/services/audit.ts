import { findAuditEntries, insertAuditEntry } from '@/lib/db/audit-entries';
import { idsOf, reachableProjects } from './access';
import type { AuditView, User } from './views/accounts';

const PAGE = 500;

/** The actor for what jobs do on their own. */
export const PLUMBLINE = { name: 'Plumbline' };

export type Actor = { id?: string; name: string; token?: { name: string } };

export function audit(
  actor: Actor,
  action: string,
  summary: string,
  subject?: { id: string; projectId?: string },
): Promise<void> {
  const about = { projectId: subject?.projectId, subjectId: subject?.id };
  return insertAuditEntry({
    userId: actor.id,
    userName: actor.name,
    tokenName: actor.token?.name,
    action,
    summary,
    ...about,
  });
}

/** The newest entries. Only administrators see those about accounts. */
export async function listAudit(user: User): Promise<AuditView[]> {
  const projectIds = user.role === 'administrator' ? undefined : idsOf(await reachableProjects(user));
  const entries = await findAuditEntries(projectIds, PAGE);
  return entries.map(({ id, at, userName, action, summary }) => ({
    id,
    at: at.toISOString(),
    userName,
    action,
    summary,
  }));
}
