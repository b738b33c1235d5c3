import { exclusively } from '@/lib/db/client';
import { findIdentityOwner, hasIdentityAt, insertIdentity } from '@/lib/db/identities';
import { deleteInvitation } from '@/lib/db/invitations';
import { findEnabledUser, findUserByEmail, insertUser } from '@/lib/db/users';
import type { User } from '@/lib/records/accounts';
import { audit } from '../audit';
import { readInput } from '../input';
import { Refusal } from '../refusal';
import { runtime } from '../runtime';
import { emailSchema, nameSchema } from './fields';

/** Somebody whom an identity provider or IAP vouches for. */
export type Identity = { provider: string; subject: string; email: string; name?: string; domain?: string };

/** The account for an identity. Without `mayJoin`, a newcomer needs an invitation or to be a named administrator. */
export async function admit(identity: Identity, { mayJoin }: { mayJoin: boolean }): Promise<User> {
  const { domains } = runtime().settings.signIn;
  const email = readInput(emailSchema, identity.email);
  if (domains.length > 0 && !domains.includes(identity.domain?.toLowerCase() ?? ''))
    throw new Refusal('forbidden', `${email} is not in a domain that is allowed to sign in.`);
  const id =
    (await findIdentityOwner(identity)) ??
    (await exclusively(
      'accounts',
      async () => (await findIdentityOwner(identity)) ?? link({ ...identity, email }, mayJoin),
    ));
  const user = await findEnabledUser(id);
  if (user) return user;
  throw new Refusal('forbidden', `The account of ${email} is disabled.`);
}

/** The address finds the account once. After that only the provider's own id does, since addresses get reused. */
async function link(identity: Identity, mayJoin: boolean): Promise<string> {
  const user = (await findUserByEmail(identity.email)) ?? (await join(identity, mayJoin));
  if (await hasIdentityAt(user.id, identity.provider))
    throw new Refusal('forbidden', `${identity.email} belongs to another identity at the provider.`);
  await insertIdentity(user.id, identity);
  // Its link would set a password, which would bypass the provider.
  await deleteInvitation(user.id);
  return user.id;
}

async function join({ email, name }: Identity, mayJoin: boolean): Promise<User> {
  const { administrators, newMemberRole } = runtime().settings.signIn;
  const role = administrators.includes(email) ? 'administrator' : 'member';
  if (!mayJoin && role === 'member') throw new Refusal('forbidden', `${email} has not been invited.`);
  const everyProject = role === 'member' ? newMemberRole : null;
  const user = await insertUser({
    email,
    name: nameSchema.safeParse(name).data ?? email,
    role,
    everyProject,
  });
  await audit(
    user,
    'account.create',
    `${email} joined as ${role === 'member' ? 'a member' : 'an administrator'}.`,
    user,
  );
  return user;
}
