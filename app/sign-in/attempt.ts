import { notFound, redirect } from 'next/navigation';
import { runtime } from '@/lib/services/runtime';
import type { OidcSettings } from '@/lib/settings/sign-in';
import { urls } from '@/lib/urls';

export const START_PATH = '/sign-in/start';

export const PROVIDER_TRIES = { name: 'sign-in-provider', most: 200, seconds: 300 };

/** The address carries only a key, so that a link cannot put words on the first page. */
export const SIGN_IN_PROBLEMS = {
  provider:
    'The identity provider could not be reached, or did not confirm who you are. Try again; the console’s log has the cause.',
  expired: 'That sign-in took too long, or began in another browser. Try again.',
  refused: 'Your account may not use this console. An administrator can see why in the audit log.',
  limited: 'There have been too many attempts. Try again in a few minutes.',
};

export const requireOidc = (): OidcSettings => runtime().settings.signIn.oidc ?? notFound();

/** The prefix keeps a neighbouring site from planting the cookie. */
export function attemptCookie(): { name: string; secure: boolean } {
  const secure = runtime().settings.url.startsWith('https:');
  return { name: `${secure ? '__Host-' : ''}plumbline-sign-in`, secure };
}

export function giveUp(problem: keyof typeof SIGN_IN_PROBLEMS, next?: string): never {
  redirect(`${urls.welcome()}?${new URLSearchParams({ problem, ...(next && { next }) })}`);
}
