import type { ProjectRole, User } from '@/lib/records/accounts';
import { db } from './client';
import type { ApiToken, Prisma } from './generated/client';
import { PASSWORD_PROVIDER } from './identities';
import type { Typed } from './row';
import { asUser, USER_COLUMNS } from './users';

/** `vouchedAt` is its owner's last sign-in, if an identity provider vouches for them. */
export type TokenRow = Typed<
  ApiToken,
  { role: ProjectRole; user: User; isOwnerDisabled: boolean; vouchedAt?: Date }
>;

const include = {
  user: {
    select: {
      ...USER_COLUMNS,
      createdAt: true,
      disabledAt: true,
      lastSignInAt: true,
      accounts: { where: { providerId: { not: PASSWORD_PROVIDER } }, select: { id: true } },
    },
  },
} as const;

function asToken(row: Prisma.ApiTokenGetPayload<{ include: typeof include }>): TokenRow {
  const { accounts, createdAt, disabledAt, lastSignInAt, ...user } = row.user;
  const vouchedAt = accounts.length > 0 ? (lastSignInAt ?? createdAt) : undefined;
  return {
    ...row,
    role: row.role as ProjectRole,
    user: asUser(user),
    isOwnerDisabled: disabledAt !== null,
    vouchedAt,
  };
}

export const insertToken = (
  data: Pick<TokenRow, 'userId' | 'name' | 'sha256' | 'role' | 'projectIds' | 'expiresAt'>,
): Promise<TokenRow> => db().apiToken.create({ data, include }).then(asToken);

export const findToken = (where: { id: string } | { sha256: string }): Promise<TokenRow | null> =>
  db()
    .apiToken.findUnique({ where, include })
    .then((row) => row && asToken(row));

/** Newest first, and only those that still worked at some time after `liveAfter`. */
export const findTokens = (userId: string | undefined, liveAfter: Date): Promise<TokenRow[]> =>
  db()
    .apiToken.findMany({
      where: {
        userId,
        expiresAt: { gt: liveAfter },
        OR: [{ revokedAt: null }, { revokedAt: { gt: liveAfter } }],
      },
      orderBy: { id: 'desc' },
      include,
    })
    .then((rows) => rows.map(asToken));

export async function markTokenUsed(id: string): Promise<void> {
  await db().apiToken.updateMany({ where: { id }, data: { lastUsedAt: new Date() } });
}

export async function revokeTokens(where: { id: string } | { userId: string }): Promise<void> {
  await db().apiToken.updateMany({ where: { ...where, revokedAt: null }, data: { revokedAt: new Date() } });
}
