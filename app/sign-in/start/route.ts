import { cookies } from 'next/headers';
import { redirect } from 'next/navigation';
import type { NextRequest } from 'next/server';
import { ATTEMPT_SECONDS, beginSignIn } from '@/lib/auth/oidc';
import { requestAddress } from '@/lib/auth/session';
import { log } from '@/lib/log';
import { countTry } from '@/lib/services/rate-limit';
import { isRefusal } from '@/lib/services/refusal';
import { landingFor } from '@/lib/urls';
import { attemptCookie, giveUp, PROVIDER_TRIES, requireOidc } from '../attempt';

export async function GET({ nextUrl }: NextRequest): Promise<never> {
  const oidc = requireOidc();
  const next = landingFor(nextUrl.searchParams.get('next') ?? undefined);
  const { url, sealed } = await countTry(PROVIDER_TRIES, await requestAddress())
    .then(() => beginSignIn(oidc, next))
    .catch((error: unknown) => {
      if (isRefusal(error)) return giveUp('limited', next);
      log.warn(error, 'A sign-in could not begin.');
      return giveUp('provider', next);
    });
  (await cookies()).set({
    ...attemptCookie(),
    value: sealed,
    httpOnly: true,
    sameSite: 'lax',
    maxAge: ATTEMPT_SECONDS,
  });
  redirect(url.href);
}
