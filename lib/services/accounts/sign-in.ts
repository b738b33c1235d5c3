import { hashPassword, verifyPassword } from 'better-auth/crypto';
import { findEnabledUser, findPasswordHash, findUserByEmail, markSignIn } from '@/lib/db/users';
import { HOUR_MS } from '@/lib/model/time';
import type { User } from '@/lib/records/accounts';
import { audit } from '../audit';
import { countTry, forgetTries, refundTry } from '../rate-limit';
import { Refusal } from '../refusal';
import { runtime } from '../runtime';
import { emailSchema } from './fields';

const QUARTER_HOUR = 900;
// The tight limit is for an account and an address together, so that one stranger cannot lock its owner out.
const BY_BOTH = { name: 'sign-in', most: 10, seconds: QUARTER_HOUR };
const BY_ADDRESS = { name: 'sign-in-address', most: 50, seconds: QUARTER_HOUR };
const BY_ACCOUNT = { name: 'sign-in-account', most: 100, seconds: QUARTER_HOUR };

const NOBODY = { name: 'Not signed in' };

export function refuseBehindIap(): void {
  if (runtime().settings.signIn.iap)
    throw new Refusal('forbidden', 'This console signs people in through Identity-Aware Proxy only.');
}

/** The account that the password opens. Wrong tries are limited and audited. */
export async function checkPassword(
  credentials: { email: string; password: string },
  address: string,
): Promise<User> {
  refuseBehindIap();
  const email = emailSchema.safeParse(credentials.email).data ?? '';
  await countTry(BY_ADDRESS, address);
  await countTry(BY_BOTH, `${email} ${address}`);
  await countTry(BY_ACCOUNT, email);

  const known = await findUserByEmail(email);
  const hash = known && (await findPasswordHash(known.id));
  const { password } = credentials;
  // An unknown address takes as long as a known one.
  const matches = hash
    ? await verifyPassword({ hash, password })
    : await hashPassword(password).then(() => false);
  const user = matches && known && (await findEnabledUser(known.id));
  if (!user) {
    // What matches no account is left out: people type their password in the wrong field.
    const whose = known?.email ?? 'an unknown account';
    await audit(
      NOBODY,
      'account.refused',
      `Refused a password for ${whose}, from ${address}.`,
      known ?? undefined,
    );
    throw new Refusal('forbidden', 'That email address and password do not match an account.');
  }
  await refundTry(BY_ADDRESS, address);
  await refundTry(BY_ACCOUNT, email);
  await forgetTries(BY_BOTH, `${email} ${address}`);
  return user;
}

export const recordRefusal = (reason: string, address: string): Promise<void> =>
  audit(NOBODY, 'account.refused', `Refused a sign-in from ${address}. ${reason}`);

export async function recordSignIn(user: User, how: string, address: string): Promise<void> {
  await markSignIn(user.id);
  await auditSignIn(user, how, address);
}

/** Where every request signs in, the first in a session's length counts as the sign-in. */
export async function recordReturn(user: User, how: string, address: string): Promise<void> {
  const since = new Date(Date.now() - runtime().settings.signIn.sessionHours * HOUR_MS);
  if (await markSignIn(user.id, since)) await auditSignIn(user, how, address);
}

const auditSignIn = (user: User, how: string, address: string): Promise<void> =>
  audit(user, 'account.sign-in', `Signed in ${how}, from ${address}.`, user);
