import { isAPIError } from 'better-auth/api';
import { headers } from 'next/headers';
import { redirect } from 'next/navigation';
import { findEnabledUser } from '@/lib/db/users';
import { audit } from '@/lib/services/audit';
import { Refusal } from '@/lib/services/refusal';
import { runtime } from '@/lib/services/runtime';
import type { User } from '@/lib/services/views/accounts';
import { urls } from '@/lib/urls';
import { auth } from './auth';
import { isAllowedHost, isSandboxOpen } from './host';
import type { SandboxPart } from './sandbox-accounts';

async function requestHeaders(): Promise<Headers> {
  const received = await headers();
  if (isAllowedHost(received.get('host'), runtime().settings)) return received;
  throw new Refusal(
    'forbidden',
    'This console does not answer to that host name. Set PLUMBLINE_URL to use it.',
  );
}

export const sandboxIsOpen = (): boolean => isSandboxOpen(runtime().settings);

export async function currentUser(): Promise<User | undefined> {
  const received = await requestHeaders();
  const session = await auth().api.getSession({ headers: received });
  const user = session && (await findEnabledUser(session.user.id));
  return !user || (user.role === 'sandbox' && !sandboxIsOpen()) ? undefined : user;
}

/** Sends a signed-out visitor to the first page, and from there back to what they asked for. */
export async function requireUser(): Promise<User> {
  return (
    (await currentUser()) ?? redirect(urls.welcome((await headers()).get('x-plumbline-path') ?? undefined))
  );
}

export async function signIn({ email, password }: { email: string; password: string }): Promise<void> {
  const received = await requestHeaders();
  try {
    const { user } = await auth().api.signInEmail({
      body: { email: email.trim(), password },
      headers: received,
    });
    await audit(user, 'account.sign-in', 'Signed in.');
  } catch (error) {
    if (!isAPIError(error) || error.statusCode >= 500) throw error;
    throw new Refusal('forbidden', 'That email address and password do not match an account.');
  }
}

export async function enterSandbox(part: SandboxPart): Promise<void> {
  const received = await requestHeaders();
  if (!sandboxIsOpen())
    throw new Refusal('forbidden', 'This console is on a network, so the sandbox needs an account. Sign in.');
  const { user } = await auth().api.enterSandbox({ body: { part }, headers: received });
  await audit(user, 'account.sign-in', 'Entered the sandbox.');
}

export async function signOut(): Promise<void> {
  const received = await requestHeaders();
  await auth().api.signOut({ headers: received });
}
