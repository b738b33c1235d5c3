import * as openid from 'openid-client';
import type { OidcSettings } from '@/lib/settings/sign-in';
// Where identity providers depart from the standard, and what each can be trusted for.
import { Refusal } from '../refusal';

export type Claims = Record<string, unknown> & { iss: string; sub: string };

const GOOGLE = 'https://accounts.google.com';
const ENTRA_ISSUER = /\/([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\{tenantid\})\/v2\.0$/;
const PERSONAL_MICROSOFT_ACCOUNTS = '9188040d-6c67-4c5b-b112-36a304b66dad';

const entraTenant = (issuer: string): string | undefined => ENTRA_ISSUER.exec(issuer)?.[1];

/** Whoever makes a tenant of their own chooses its addresses and its groups' names. */
export function refuseSharedIssuer(issuer: string): void {
  if (['{tenantid}', PERSONAL_MICROSOFT_ACCOUNTS].includes(entraTenant(issuer) ?? ''))
    throw new Error(
      'This issuer admits accounts from outside your organisation. Set PLUMBLINE_OIDC_ISSUER to https://login.microsoftonline.com/TENANT_ID/v2.0.',
    );
}

/** Entra ID refuses a request for `groups`. It sends them if the application is set up to. */
export const defaultScopes = (issuer: string, needsGroups: boolean): string =>
  `openid email profile${needsGroups && !entraTenant(issuer) ? ' groups' : ''}`;

/** The address that the provider vouches for, and the domain that runs the account. */
export function verifiedAddress(claims: Claims): { email: string; domain?: string } {
  const tenant = entraTenant(claims.iss);
  const email = isTrue(claims.email_verified) ? claims.email : tenant && entraAddress(claims, tenant);
  if (typeof email !== 'string' || !email.includes('@'))
    throw new Refusal(
      'forbidden',
      `The provider gave no verified email address for ${claims.sub}.` +
        (tenant ? ' A guest needs the optional claims email and xms_edov in the ID token.' : ''),
    );
  // A personal Google account can have a company's address. Only `hd` says that the company runs it.
  const domain = claims.iss === GOOGLE ? claims.hd : email.split('@').at(-1);
  return { email, domain: typeof domain === 'string' ? domain : undefined };
}

/**
 * Entra ID sends no `email_verified`. Our tenant's administrators set its members' addresses. A guest's is set
 * elsewhere, so it counts only where `xms_edov` says that the owner of its domain was verified.
 */
function entraAddress(claims: Claims, tenant: string): unknown {
  const { tid, idp, acct, email, xms_edov: isDomainVerified, preferred_username: signInName } = claims;
  if (tid !== tenant) return undefined;
  if (isTrue(isDomainVerified)) return email;
  const isFromElsewhere = typeof idp === 'string' && !URL.parse(idp)?.pathname.startsWith(`/${tenant}/`);
  if (isFromElsewhere || isTrue(acct)) return undefined;
  return isDomainVerified === undefined ? (email ?? signInName) : signInName;
}

export function groupsOf(claims: Claims, claim: string): unknown[] {
  if (claims[claim] === undefined && Object.hasOwn(Object(claims._claim_names), claim))
    throw new Refusal(
      'forbidden',
      `${claims.sub} is in too many groups for the provider to list. Set the provider to send only the groups that are assigned to the application.`,
    );
  return [claims[claim]].flat();
}

const isTrue = (claim: unknown): boolean => ['true', '1'].includes(String(claim));

/** The library's version also escapes `-`, `.` and `_`. Google's client ids hold those, and Google doesn't unescape them. */
const basicAuthentication =
  (secret: string): openid.ClientAuth =>
  (_server, client, _body, headers) =>
    headers.set(
      'authorization',
      `Basic ${btoa([client.client_id, secret].map(encodeURIComponent).join(':'))}`,
    );

export async function discover({
  issuer,
  clientId,
  clientSecret,
}: OidcSettings): Promise<openid.Configuration> {
  // The settings allow http on loopback only.
  const insecure = issuer.startsWith('http:') ? [openid.allowInsecureRequests] : [];
  const provider = await openid.discovery(
    new URL(issuer),
    clientId,
    undefined,
    basicAuthentication(clientSecret),
    {
      timeout: 15,
      execute: [...insecure, openid.enableNonRepudiationChecks],
    },
  );
  refuseSharedIssuer(provider.serverMetadata().issuer);
  return provider;
}
