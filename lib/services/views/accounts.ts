import type { Time } from './common';

export type Role = 'administrator' | 'member' | 'sandbox';

/** What a person may do in one project. Each includes those before it. */
export const PROJECT_ROLES = ['viewer', 'editor', 'approver', 'administrator'] as const;

export type ProjectRole = (typeof PROJECT_ROLES)[number];

/** A member's roles. In a project, the higher of the two counts. */
export type Grants = { everyProject: ProjectRole | null; projectRoles: Record<string, ProjectRole> };

/** With no `projectIds`, a token reaches all of its owner's projects. */
export type TokenScope = { name: string; role: ProjectRole; projectIds: string[] };

export type User = Grants & {
  id: string;
  name: string;
  email: string;
  role: Role;
  /** Set when the request came with an API token. */
  token?: TokenScope;
};

export type TokenView = TokenScope & {
  id: string;
  owner: { id: string; name: string };
  status: 'active' | 'expired' | 'revoked';
  createdAt: Time;
  expiresAt: Time;
  lastUsedAt?: Time;
};

export type AuditView = { id: string; at: Time; userName: string; action: string; summary: string };
