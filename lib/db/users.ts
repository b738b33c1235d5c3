import { prismaAdapter } from 'better-auth/adapters/prisma';
import type { Role, User } from '@/lib/services/views/accounts';
import { db } from './client';

const select = { id: true, name: true, email: true, role: true };

export const authStorage = (): ReturnType<typeof prismaAdapter> =>
  prismaAdapter(db(), { provider: 'postgresql' });

export const findUserByEmail = (email: string): Promise<User | null> =>
  db().user.findUnique({ where: { email }, select }) as Promise<User | null>;

export const findUsers = (roles: Role[]): Promise<User[]> =>
  db().user.findMany({ where: { role: { in: roles } }, select, orderBy: { name: 'asc' } }) as Promise<User[]>;

/** With no password hash, nobody can sign in to it by password. */
export async function insertUser(user: Omit<User, 'id'>, passwordHash?: string): Promise<User> {
  const id = crypto.randomUUID();
  const credential = {
    id: crypto.randomUUID(),
    accountId: id,
    providerId: 'credential',
    password: passwordHash,
  };
  await db().user.create({ data: { id, ...user, accounts: { create: passwordHash ? [credential] : [] } } });
  return { id, ...user };
}
