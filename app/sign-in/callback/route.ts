import { cookies } from 'next/headers';
import { redirect } from 'next/navigation';
import type { NextRequest } from 'next/server';
import { completeSignIn, openAttempt } from '@/lib/auth/oidc';
import { requestAddress, startSession } from '@/lib/auth/session';
import { log } from '@/lib/log';
import { recordRefusal } from '@/lib/services/accounts/sign-in';
import { countTry } from '@/lib/services/rate-limit';
import { isRefusal } from '@/lib/services/refusal';
import { landingFor } from '@/lib/urls';
import { attemptCookie, giveUp, PROVIDER_TRIES, requireOidc } from '../attempt';

export async function GET({ nextUrl }: NextRequest): Promise<never> {
  const oidc = requireOidc();
  const jar = await cookies();
  const attempt = (await openAttempt(jar.get(attemptCookie().name)?.value)) ?? giveUp('expired');
  jar.delete(attemptCookie());
  const address = await requestAddress();
  const user = await countTry(PROVIDER_TRIES, address)
    .then(() => completeSignIn(oidc, attempt, nextUrl.search))
    .catch(async (error: unknown) => {
      if (!isRefusal(error)) {
        log.warn(error, 'A sign-in could not be completed.');
        return giveUp('provider', attempt.next);
      }
      if (error.kind === 'unavailable') return giveUp('limited', attempt.next);
      await recordRefusal(error.message, address);
      return giveUp('refused', attempt.next);
    });
  await startSession(user, `with ${oidc.name}`);
  redirect(landingFor(attempt.next));
}
