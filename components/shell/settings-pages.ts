import type { User } from '@/lib/records/accounts';
import { urls } from '@/lib/urls';

export type SettingsPage = { label: string; href: string };

const runsConsole = ({ role }: User): boolean => role === 'administrator';

const grantsRoles = (user: User): boolean =>
  runsConsole(user) ||
  (user.role === 'member' &&
    [user.everyProject, ...Object.values(user.projectRoles)].includes('administrator'));

const SETTINGS: (SettingsPage & { isFor?: (user: User) => boolean })[] = [
  { label: 'Projects', href: urls.projects() },
  { label: 'Team rules', href: urls.teamRules() },
  { label: 'Freezes', href: urls.windows() },
  { label: 'Notifications', href: urls.notifications() },
  { label: 'People', href: urls.people(), isFor: grantsRoles },
  { label: 'API tokens', href: urls.tokens() },
  { label: 'Audit log', href: urls.audit() },
  { label: 'Auditor’s report', href: urls.auditReport() },
  { label: 'System', href: urls.operations(), isFor: runsConsole },
];

/** The pages that this user has a use for. Each page checks for itself who may see it. */
export const settingsPagesOf = (user: User): SettingsPage[] =>
  SETTINGS.filter(({ isFor }) => isFor?.(user) ?? true).map(({ label, href }) => ({ label, href }));
