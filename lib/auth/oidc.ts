import { EncryptJWT, jwtDecrypt } from 'jose';
import * as openid from 'openid-client';
import type { User } from '@/lib/records/accounts';
import { admit } from '@/lib/services/accounts/admission';
import {
  defaultScopes,
  discover,
  groupsOf,
  verifiedAddress,
  type Claims,
} from '@/lib/services/accounts/providers';
import { Refusal } from '@/lib/services/refusal';
import { runtime } from '@/lib/services/runtime';
import { sha256 } from '@/lib/services/secrets/bearer';
import type { OidcSettings } from '@/lib/settings/sign-in';

/** What the browser carries, sealed, from the start of a sign-in to its end, which another console may serve. */
type Attempt = { state: string; nonce: string; verifier: string; next?: string };

export const ATTEMPT_SECONDS = 600;
export const CALLBACK_PATH = '/sign-in/callback';

const sealingKey = (): Buffer => Buffer.from(sha256(`sign-in ${runtime().keys.session}`), 'hex');

export async function beginSignIn(oidc: OidcSettings, next?: string): Promise<{ url: URL; sealed: string }> {
  const attempt: Attempt = {
    state: openid.randomState(),
    nonce: openid.randomNonce(),
    verifier: openid.randomPKCECodeVerifier(),
    next,
  };
  const provider = await discover(oidc);
  const url = openid.buildAuthorizationUrl(provider, {
    redirect_uri: runtime().settings.url + CALLBACK_PATH,
    scope: oidc.scopes ?? defaultScopes(provider.serverMetadata().issuer, oidc.groups.length > 0),
    state: attempt.state,
    nonce: attempt.nonce,
    code_challenge: await openid.calculatePKCECodeChallenge(attempt.verifier),
    code_challenge_method: 'S256',
  });
  const sealed = await new EncryptJWT(attempt)
    .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
    .setExpirationTime(`${ATTEMPT_SECONDS} seconds`)
    .encrypt(sealingKey());
  return { url, sealed };
}

export const openAttempt = (sealed = ''): Promise<Attempt | undefined> =>
  jwtDecrypt<Attempt>(sealed, sealingKey()).then(
    ({ payload }) => payload,
    () => undefined,
  );

/** `search` is the query that the provider sent the browser back with. */
export async function completeSignIn(oidc: OidcSettings, attempt: Attempt, search: string): Promise<User> {
  const { settings } = runtime();
  const provider = await discover(oidc);
  const tokens = await openid.authorizationCodeGrant(
    provider,
    new URL(settings.url + CALLBACK_PATH + search),
    {
      expectedState: attempt.state,
      expectedNonce: attempt.nonce,
      pkceCodeVerifier: attempt.verifier,
    },
  );
  const signed = tokens.claims()!;
  // Okta, among others, keeps the ID token short and gives the rest here.
  const more = provider.serverMetadata().userinfo_endpoint
    ? await openid.fetchUserInfo(provider, tokens.access_token, signed.sub)
    : {};
  const claims: Claims = { ...more, ...signed };

  const { email, domain } = verifiedAddress(claims);
  if (
    oidc.groups.length > 0 &&
    !oidc.groups.some((group) => groupsOf(claims, oidc.groupsClaim).includes(group))
  )
    throw new Refusal('forbidden', `${email} is not in a group that is allowed to sign in.`);

  return admit(
    {
      provider: signed.iss,
      subject: signed.sub,
      email,
      name: typeof claims.name === 'string' ? claims.name : undefined,
      domain,
    },
    // With no limit, anybody with an account at the provider could join.
    { mayJoin: oidc.groups.length > 0 || settings.signIn.domains.length > 0 },
  );
}
