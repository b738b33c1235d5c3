import type { Time } from '@/lib/model/time';
import type { Grants, ProjectRole, TokenScope, User } from '@/lib/records/accounts';

export type TokenView = TokenScope & {
  id: string;
  /** For a console token, the account that stands for it. */
  owner: { id: string; name: string };
  /** What it was made with. `role` is lower while its owner's is. */
  roleLimit: ProjectRole;
  /** Only a console token has roles of its own. */
  grants?: Grants;
  status: 'active' | 'lapsed' | 'expired' | 'revoked';
  /** When it stops working, unless its owner signs in again. */
  lapsesAt?: Time;
  createdAt: Time;
  expiresAt: Time;
  lastUsedAt?: Time;
};

/** A person's roles for the whole console. */
export type Standing = {
  role: 'administrator' | 'member';
  everyProject?: ProjectRole | null;
  onCallEverywhere?: boolean;
};

export type PersonView = Omit<User, 'token'> & {
  status: 'active' | 'invited' | 'disabled';
  lastSignInAt?: Time;
  linkExpiresAt?: Time;
};

/** Behind IAP, which needs no link, it is the console's own address and never expires. */
export type InvitationLink = { userId: string; url: string; expiresAt?: Time };

/** `from` and `to` are days in UTC, both included. `after` is the id of the last entry on the page before. */
export type AuditFilter = { search?: string; project?: string; from?: string; to?: string; after?: string };

export type AuditView = {
  id: string;
  at: Time;
  userId?: string;
  userName: string;
  userEmail?: string;
  tokenName?: string;
  action: string;
  project?: string;
  subjectId?: string;
  /** The path of the page that shows it. */
  page?: string;
  summary: string;
};
