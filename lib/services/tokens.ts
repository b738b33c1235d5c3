import { z } from 'zod';
import {
  findToken,
  findTokens,
  insertToken,
  markTokenUsed,
  revokeTokens,
  type TokenRow,
} from '@/lib/db/api-tokens';
import { transaction } from '@/lib/db/client';
import { findProjects } from '@/lib/db/projects';
import { insertUser } from '@/lib/db/users';
import { DAY_MS } from '@/lib/model/time';
import {
  CONSOLE_TOKEN_ROLES,
  PROJECT_ROLES,
  TOKEN_ACCOUNT_DOMAIN,
  type Grants,
  type ProjectRole,
  type TokenScope,
  type User,
} from '@/lib/records/accounts';
import { isSandboxOpen } from '@/lib/settings/host';
import { demand, highestRoleOf, mayAdministerConsole, reachProject } from './access';
import { projectRoleSchema } from './accounts/fields';
import { giveRole } from './accounts/people';
import { audit, type Actor } from './audit';
import { isStorable, readInput, text } from './input';
import { Refusal } from './refusal';
import { runtime } from './runtime';
import { newBearerSecret, sha256 } from './secrets/bearer';
import type { TokenView } from './views/accounts';

export type NewToken = {
  name: string;
  role: ProjectRole;
  projectIds?: string[];
  onCall?: boolean;
  days?: number;
};

export type NewConsoleToken = Partial<Grants> & { name: string; days?: number };

const PREFIX = 'plb_';
const DAYS_LISTED_AFTER_END = 30;
/** A provider does not say when it removes somebody. They only stop signing in. */
const DAYS_WITHOUT_SIGN_IN = 30;
const MOST_ACTIVE = 100;
const USE_NOTED_EVERY_MS = 60_000;
const DAYS = 'A token lasts a whole number of days, from 1 to 366.';

const tokenSchema = z.object({
  name: text('The name', 100).min(1, 'Give the token a name that says what uses it.'),
  role: projectRoleSchema,
  projectIds: z.array(z.string()).max(1_000, 'A token can name at most 1,000 projects.').default([]),
  onCall: z.boolean().default(false),
  days: z.int(DAYS).min(1, DAYS).max(366, DAYS).default(90),
});

const consoleRoleSchema = z.enum(
  CONSOLE_TOKEN_ROLES,
  'A console token is a viewer or an editor. It cannot approve.',
);

const consoleTokenSchema = tokenSchema.pick({ name: true, days: true }).extend({
  everyProject: consoleRoleSchema.nullable().default(null),
  projectRoles: z.record(z.string(), consoleRoleSchema).default({}),
});

/** `secret` is not stored, and cannot be shown again. */
export async function createToken(
  user: User,
  input: NewToken,
  actor: Actor = user,
): Promise<TokenView & { secret: string }> {
  if (user.token) throw new Refusal('forbidden', 'A token cannot make another token. Sign in to make one.');
  const { days, ...scope } = readInput(tokenSchema, input);
  if (scope.onCall && scope.role === 'viewer')
    throw new Refusal('invalid', 'A viewer token cannot have the on-call right. Choose the editor role.');
  for (const id of scope.projectIds) await reachProject(user, id);
  if ((await findTokens(user.id, new Date())).length >= MOST_ACTIVE)
    throw new Refusal('conflict', `An account can have ${MOST_ACTIVE} active tokens. Revoke one first.`);
  return transaction(async () => {
    const token = await store(user.id, scope, days);
    if (token.status === 'lapsed')
      throw new Refusal(
        'conflict',
        `${user.email} has not signed in for ${DAYS_WITHOUT_SIGN_IN} days, so the token would not work.`,
      );
    await audit(
      actor,
      'token.create',
      `Made the ${token.role} token “${scope.name}” for ${user.email}${scope.onCall ? ', with the on-call right' : ''}.`,
      token,
    );
    return token;
  });
}

/** One that belongs to no person, so it outlasts whoever made it. */
export async function createConsoleToken(
  user: User,
  input: NewConsoleToken,
): Promise<TokenView & { secret: string }> {
  demand(mayAdministerConsole(user));
  return issueConsoleToken(user, input);
}

export async function issueConsoleToken(
  actor: Actor,
  input: NewConsoleToken,
): Promise<TokenView & { secret: string }> {
  const { name, days, everyProject, projectRoles } = readInput(consoleTokenSchema, input);
  const projects = (await findProjects()).filter(({ id }) => Object.hasOwn(projectRoles, id));
  if (projects.length < Object.keys(projectRoles).length)
    throw new Refusal('not-found', 'There is no such project.');
  const role = CONSOLE_TOKEN_ROLES.findLast((one) =>
    [everyProject, ...Object.values(projectRoles)].includes(one),
  );
  if (!role) throw new Refusal('invalid', 'Give the token a role in at least one project.');
  return transaction(async () => {
    const email = crypto.randomUUID() + TOKEN_ACCOUNT_DOMAIN;
    const account = await insertUser({ name: `${name} (console token)`, email, role: 'token', everyProject });
    for (const project of projects) await giveRole(actor, account, project, projectRoles[project.id]);
    const token = await store(account.id, { name, role, projectIds: [] }, days);
    const everywhere = everyProject ? `, with the ${everyProject} role in every project` : '';
    await audit(actor, 'token.create', `Made the console token “${name}”${everywhere}.`, token);
    return token;
  });
}

async function store(
  userId: string,
  scope: TokenScope,
  days: number,
): Promise<TokenView & { secret: string }> {
  const { secret, sha256 } = newBearerSecret(PREFIX);
  const expiresAt = new Date(Date.now() + days * DAY_MS);
  return { ...tokenView(await insertToken({ ...scope, userId, sha256, expiresAt })), secret };
}

/** One's own. An administrator of the console sees everybody's. */
export async function listTokens(user: User): Promise<TokenView[]> {
  const since = new Date(Date.now() - DAYS_LISTED_AFTER_END * DAY_MS);
  return (await findTokens(user.role === 'administrator' ? undefined : user.id, since)).map(tokenView);
}

export async function revokeToken(user: User, id: string): Promise<void> {
  const row = isStorable(id) ? await findToken({ id }) : null;
  if (!row || (user.role !== 'administrator' && row.userId !== user.id))
    throw new Refusal('not-found', 'There is no such token.');
  if (user.token && user.role !== 'administrator')
    throw new Refusal('forbidden', 'This token cannot revoke tokens. Sign in to revoke one.');
  if (row.revokedAt) return;
  await transaction(async () => {
    await revokeTokens({ id });
    const whose = row.user.role === 'token' ? 'the console' : `${row.user.name}’s`;
    await audit(user, 'token.revoke', `Revoked ${whose} token “${row.name}”.`, row);
  });
}

/** The token's owner, limited to its scope. Nothing unless it is active, or if its owner is disabled. */
export const userForToken = async (secret: string): Promise<User | undefined> =>
  userOf(await findToken({ sha256: sha256(secret.trim()) }));

/** For what a token asked to be done later. */
export const userForTokenId = async (id: string): Promise<User | undefined> =>
  userOf(await findToken({ id }));

async function userOf(row: TokenRow | null | undefined): Promise<User | undefined> {
  const owner = row && statusOf(row) === 'active' && !row.isOwnerDisabled && row.user;
  if (!owner || (owner.role === 'sandbox' && !isSandboxOpen(runtime().settings))) return undefined;
  if (Date.now() - (row.lastUsedAt?.getTime() ?? 0) > USE_NOTED_EVERY_MS) await markTokenUsed(row.id);

  const token = {
    id: row.id,
    name: row.name,
    role: row.role,
    projectIds: row.projectIds,
    onCall: row.onCall,
  };
  const isLimited = token.role !== 'administrator' || token.projectIds.length > 0;
  // An administrator's limited token can reach their projects, but cannot administer the console.
  return owner.role === 'administrator' && isLimited
    ? { ...owner, token, role: 'member', everyProject: 'administrator', onCallEverywhere: true }
    : { ...owner, token };
}

const lapseOf = ({ vouchedAt }: TokenRow): Date | undefined =>
  vouchedAt && new Date(vouchedAt.getTime() + DAYS_WITHOUT_SIGN_IN * DAY_MS);

function statusOf(row: TokenRow): TokenView['status'] {
  const hasPassed = (time: Date | undefined): boolean => time !== undefined && time <= new Date();
  if (row.revokedAt) return 'revoked';
  return hasPassed(row.expiresAt) ? 'expired' : hasPassed(lapseOf(row)) ? 'lapsed' : 'active';
}

/** The lower of its own role and its owner's. */
const roleOf = ({ role, user, projectIds }: TokenRow): ProjectRole =>
  PROJECT_ROLES.find((one) => one === role || one === (highestRoleOf(user, projectIds) ?? 'viewer'))!;

const tokenView = (row: TokenRow): TokenView => ({
  id: row.id,
  name: row.name,
  role: roleOf(row),
  roleLimit: row.role,
  projectIds: row.projectIds,
  onCall: row.onCall,
  owner: { id: row.user.id, name: row.user.name },
  grants:
    row.user.role === 'token'
      ? { everyProject: row.user.everyProject, projectRoles: row.user.projectRoles }
      : undefined,
  status: statusOf(row),
  lapsesAt: lapseOf(row)?.toISOString(),
  createdAt: row.createdAt.toISOString(),
  expiresAt: row.expiresAt.toISOString(),
  lastUsedAt: row.lastUsedAt?.toISOString(),
});
