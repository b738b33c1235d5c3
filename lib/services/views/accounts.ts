import type { Time } from './common';

export type Role = 'administrator' | 'member' | 'sandbox';

/** What a person may do in one project. Each includes those before it. */
export type ProjectRole = 'viewer' | 'editor' | 'approver' | 'administrator';

export type User = { id: string; name: string; email: string; role: Role };

export type AuditView = { id: string; at: Time; userName: string; action: string; summary: string };
