import type { AuditFilter } from '@/lib/services/views/accounts';

/** A form sends its empty fields too. */
export const auditFilter = ({
  search,
  project,
  from,
  to,
}: Record<string, string | undefined>): AuditFilter => ({
  search: search || undefined,
  project: project || undefined,
  from: from || undefined,
  to: to || undefined,
});
