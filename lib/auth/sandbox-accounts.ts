import type { User } from '@/lib/services/views/accounts';

export const SANDBOX_ACCOUNTS = {
  author: { name: 'Sandbox author', email: 'author@sandbox.invalid', role: 'sandbox' },
  reviewer: { name: 'Sandbox reviewer', email: 'reviewer@sandbox.invalid', role: 'sandbox' },
} satisfies Record<string, Pick<User, 'name' | 'email' | 'role'>>;

export type SandboxPart = keyof typeof SANDBOX_ACCOUNTS;
