import { EncryptJWT, jwtDecrypt } from 'jose';
import * as openid from 'openid-client';
import { admit } from '@/lib/services/accounts/admission';
import { Refusal } from '@/lib/services/refusal';
import { runtime } from '@/lib/services/runtime';
import { sha256 } from '@/lib/services/secrets/bearer';
import type { User } from '@/lib/services/views/accounts';
import type { OidcSettings } from '@/lib/sign-in-settings';

/** What the browser carries, sealed, from the start of a sign-in to its end, which another console may serve. */
type Attempt = { state: string; nonce: string; verifier: string; next?: string };

export const ATTEMPT_SECONDS = 600;
export const CALLBACK_PATH = '/sign-in/callback';

const GOOGLE = 'https://accounts.google.com';

const sealingKey = (): Buffer => Buffer.from(sha256(`sign-in ${runtime().keys.session}`), 'hex');

export async function discover({
  issuer,
  clientId,
  clientSecret,
}: OidcSettings): Promise<openid.Configuration> {
  // The settings allow http on loopback only.
  const insecure = issuer.startsWith('http:') ? [openid.allowInsecureRequests] : [];
  return openid.discovery(new URL(issuer), clientId, undefined, openid.ClientSecretBasic(clientSecret), {
    timeout: 15,
    execute: [...insecure, openid.enableNonRepudiationChecks],
  });
}

export async function beginSignIn(oidc: OidcSettings, next?: string): Promise<{ url: URL; sealed: string }> {
  const attempt: Attempt = {
    state: openid.randomState(),
    nonce: openid.randomNonce(),
    verifier: openid.randomPKCECodeVerifier(),
    next,
  };
  const url = openid.buildAuthorizationUrl(await discover(oidc), {
    redirect_uri: runtime().settings.url + CALLBACK_PATH,
    scope: oidc.scopes,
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
  const claims: Record<string, unknown> = { ...more, ...signed };

  const { email, name, hd } = claims;
  if (typeof email !== 'string' || String(claims.email_verified) !== 'true')
    throw new Refusal('forbidden', `The provider gave no verified email address for ${signed.sub}.`);
  const groups = [claims[oidc.groupsClaim]].flat();
  if (oidc.groups.length > 0 && !oidc.groups.some((group) => groups.includes(group)))
    throw new Refusal('forbidden', `${email} is in none of the groups that may sign in.`);

  // A personal Google account can have a company's address. Only `hd` says that the company runs it.
  const domain = signed.iss === GOOGLE ? hd : email.split('@').at(-1);
  return admit(
    {
      provider: signed.iss,
      subject: signed.sub,
      email,
      name: typeof name === 'string' ? name : undefined,
      domain: typeof domain === 'string' ? domain : undefined,
    },
    // With no limit, anybody with an account at the provider could join.
    { mayJoin: oidc.groups.length > 0 || settings.signIn.domains.length > 0 },
  );
}
