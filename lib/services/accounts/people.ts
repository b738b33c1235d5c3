import { revokeTokens } from '@/lib/db/api-tokens';
import { exclusively } from '@/lib/db/client';
import { deleteInvitation } from '@/lib/db/invitations';
import { findPeople, type PersonRow } from '@/lib/db/people';
import type { ProjectRow } from '@/lib/db/projects';
import { deleteSessions, findUsers, storeMembership, updateUser } from '@/lib/db/users';
import type { ProjectRole, User } from '@/lib/records/accounts';
import { demand, may, mayAdminister, mayAdministerConsole, reachableProjects, reachProject } from '../access';
import { audit, type Actor } from '../audit';
import { recountReviewsOf } from '../changes/lapse';
import { isStorable, readInput } from '../input';
import { Refusal } from '../refusal';
import type { PersonView, Standing } from '../views/accounts';
import { projectRoleSchema, standingSchema } from './fields';

/** For those who administer the console or a project. The latter see roles in their own projects only. */
export async function listPeople(user: User): Promise<PersonView[]> {
  const administered = (await reachableProjects(user)).filter((project) => mayAdminister(user, project));
  if (administered.length === 0) demand(mayAdministerConsole(user));
  const shown = new Set(administered.map(({ id }) => id));
  const rows = await findPeople({
    roles: user.role === 'sandbox' ? ['sandbox'] : ['administrator', 'member'],
  });
  return rows.map((row) =>
    personView({
      ...row,
      memberships: row.memberships.filter(({ projectId }) => shown.has(projectId)),
      onCallIn: row.onCallIn.filter((id) => shown.has(id)),
    }),
  );
}

export async function findPerson(id: string): Promise<PersonView> {
  const [row] = isStorable(id) ? await findPeople({ id, roles: ['administrator', 'member'] }) : [];
  if (row) return personView(row);
  throw new Refusal('not-found', 'There is no such person.');
}

export async function setStanding(user: User, id: string, input: Standing): Promise<void> {
  demand(mayAdministerConsole(user));
  const standing = readInput(standingSchema, input);
  await changeAccount(id, async (person) => {
    await updateUser(id, standing);
    const lost =
      person.onCallEverywhere && standing.onCallEverywhere === false
        ? ', no longer on call in every project'
        : '';
    await audit(user, 'account.role', `Made ${person.email} ${describeStanding(standing)}${lost}.`, person);
  });
}

/** Disabling ends the account's sessions, tokens and sign-in link for good. Its history stays. */
export async function setDisabled(user: User, id: string, disabled: boolean): Promise<void> {
  demand(mayAdministerConsole(user));
  await changeAccount(id, async (person) => {
    await updateUser(id, { disabledAt: disabled ? new Date() : null });
    if (!disabled) return audit(user, 'account.enable', `Enabled ${person.email}.`, person);
    await deleteSessions(id);
    await revokeTokens({ userId: id });
    await deleteInvitation(id);
    await audit(user, 'account.disable', `Disabled ${person.email}.`, person);
  });
}

/** `null` takes the role away. With no `onCall`, that right stays while the role allows it. */
export async function setProjectRole(
  user: User,
  projectId: string,
  id: string,
  input: ProjectRole | null,
  onCall?: boolean,
): Promise<void> {
  const project = await reachProject(user, projectId);
  demand(may(user, project, 'administrator'));
  if (user.role === 'sandbox')
    throw new Refusal('forbidden', 'A sandbox account cannot give roles to real people.');
  const role = readInput(projectRoleSchema.nullable(), input);
  await exclusively('accounts', async () => {
    await giveRole(user, await findPerson(id), project, role);
    await setOnCall(user, await findPerson(id), project, onCall);
  });
  await recountReviewsOf(id);
}

async function setOnCall(
  user: User,
  person: PersonView,
  project: ProjectRow,
  wanted?: boolean,
): Promise<void> {
  const { id, email, onCallIn = [] } = person;
  const isEditor = may(person, project, 'editor').allowed;
  if (wanted && !isEditor)
    throw new Refusal(
      'invalid',
      'The on-call right needs the editor role or a higher one. Choose such a role, or leave the right out.',
    );
  const had = onCallIn.includes(project.id);
  const has = isEditor && (wanted ?? had);
  if (has === had) return;
  await updateUser(id, {
    onCallIn: has ? [...onCallIn, project.id] : onCallIn.filter((one) => one !== project.id),
  });
  const summary = has ? `Gave ${email} the on-call right in` : `Took away the on-call right of ${email} in`;
  await audit(user, 'account.role', `${summary} ${project.name}.`, { id, projectId: project.id });
}

export async function giveRole(
  actor: Actor,
  { id, email, name, role: standing }: Pick<User, 'id' | 'email' | 'name' | 'role'>,
  project: ProjectRow,
  role: ProjectRole | null,
): Promise<void> {
  await storeMembership(id, project.id, role);
  const whom = standing === 'token' ? name : email;
  const summary = role ? `Gave ${whom} the ${role} role in` : `Took away the role of ${whom} in`;
  await audit(actor, 'account.role', `${summary} ${project.name}.`, { id, projectId: project.id });
}

async function changeAccount(id: string, change: (person: PersonView) => Promise<void>): Promise<void> {
  await exclusively('accounts', async () => {
    await change(await findPerson(id));
    if ((await findUsers(['administrator'])).length === 0)
      throw new Refusal(
        'conflict',
        'This is the only administrator. Make somebody else an administrator first.',
      );
  });
  await recountReviewsOf(id);
}

export const describeStanding = ({ role, everyProject, onCallEverywhere }: Standing): string =>
  role === 'administrator'
    ? 'an administrator'
    : `a member${everyProject ? ` with the ${everyProject} role in every project` : ''}${onCallEverywhere ? ', on call in every project' : ''}`;

function personView({ memberships, disabledAt, lastSignInAt, invitation, ...row }: PersonRow): PersonView {
  return {
    ...row,
    projectRoles: Object.fromEntries(memberships.map(({ projectId, role }) => [projectId, role])),
    status: disabledAt ? 'disabled' : invitation && !lastSignInAt ? 'invited' : 'active',
    lastSignInAt: lastSignInAt?.toISOString(),
    linkExpiresAt: invitation?.expiresAt.toISOString(),
  };
}
