import { createHash, timingSafeEqual } from 'node:crypto';
import { hashPassword } from 'better-auth/crypto';
import { z } from 'zod';
import { exclusively } from '@/lib/db/client';
import { findUserByEmail, findUsers, insertUser } from '@/lib/db/users';
import { audit } from './audit';
import { readInput, text } from './input';
import { Refusal } from './refusal';
import { runtime } from './runtime';
import type { User } from './views/accounts';

type NewAccount = { name: string; email: string; password: string };

export const accountSchema = z.object({
  name: text('The name', 100).min(1, 'Give a name.'),
  email: text('The email address', 254)
    .toLowerCase()
    .pipe(z.email('Give an email address, such as ana@example.com.'))
    .refine((email) => !email.endsWith('@sandbox.invalid'), 'That address belongs to the sandbox.'),
  password: z
    .string('Give a password.')
    .min(12, 'The password needs at least 12 characters.')
    .max(128, 'The password can have at most 128 characters.'),
  role: z.enum(['administrator', 'member'], 'The role is administrator or member.'),
});

export const needsFirstAdministrator = async (): Promise<boolean> =>
  (await findUsers(['administrator'])).length === 0;

export async function createFirstAdministrator(input: NewAccount & { token: string }): Promise<User> {
  if (!timingSafeEqual(digest(String(input.token).trim()), digest(runtime().setupToken)))
    throw new Refusal(
      'forbidden',
      'That is not the set-up token. Copy it from the terminal where Plumbline started.',
    );
  return createAccount({ ...input, role: 'administrator' }, async (created) => {
    if ((await findUsers(['administrator'])).length > 1)
      throw new Refusal('conflict', 'There is an administrator already. Ask them for an account.');
    await audit(created, 'account.create', 'Became the first administrator.', created);
  });
}

export async function addAccount(
  user: User,
  input: NewAccount & { role: 'administrator' | 'member' },
): Promise<User> {
  if (user.role !== 'administrator')
    throw new Refusal('forbidden', 'Only an administrator can add an account.');
  return createAccount(input, (created) =>
    audit(user, 'account.create', `Added ${created.email} as ${created.role}.`, created),
  );
}

export const listAccounts = (user: User): Promise<User[]> =>
  findUsers(user.role === 'sandbox' ? ['sandbox'] : ['administrator', 'member']);

/** `confirm` runs in the same transaction, and can undo the account by throwing. */
async function createAccount(input: unknown, confirm: (created: User) => Promise<void>): Promise<User> {
  const { password, ...account } = readInput(accountSchema, input);
  const passwordHash = await hashPassword(password);
  return exclusively('accounts', async () => {
    if (await findUserByEmail(account.email))
      throw new Refusal('conflict', `There is an account for ${account.email} already.`);
    const created = await insertUser(account, passwordHash);
    await confirm(created);
    return created;
  });
}

const digest = (token: string): Buffer => createHash('sha256').update(token).digest();
