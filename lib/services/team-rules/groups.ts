import { z } from 'zod';
import {
  deleteGroup,
  findGroup,
  findGroups,
  findGroupsNamed,
  insertGroup,
  updateGroup,
  type GroupRow,
} from '@/lib/db/groups';
import { findPeople } from '@/lib/db/people';
import { findProjects, type ProjectRow } from '@/lib/db/projects';
import { some } from '@/lib/journey/finding';
import { countOf } from '@/lib/model/words';
import type { User } from '@/lib/records/accounts';
import { idsOf, isReal, mayAdminister, mayAdministerConsole, projectRef } from '../access';
import { audit } from '../audit';
import { judgeAgainUnder } from '../changes/lapse';
import { demandUnchanged, versionOf } from '../edit-version';
import { readInput, text } from '../input';
import { Refusal } from '../refusal';
import { holdsIn, mayManage, nameOfScope, reachManaged, reachScope, scopesOf, type Scope } from '../scope';
import type { Candidate, GroupView } from '../views/team-rules';
import { inRules } from './turn';

const MOST_GROUPS = 50;
const MOST_MEMBERS = 100;

export const groupSchema = z.strictObject({
  name: text('The name', 60)
    .min(1, 'Give the group a name.')
    .regex(/^\P{Cc}*$/u, 'The name must be on one line.'),
  members: z
    .array(text('An email address', 320), 'The members must be a list of email addresses.')
    .max(MOST_MEMBERS, `A group can have at most ${MOST_MEMBERS} members.`)
    .describe('The email addresses of their accounts.'),
});

/** Those that the user's projects can use, or one of them. */
export async function listGroups(user: User, projectId?: string): Promise<GroupView[]> {
  const [projects, forAll] = await scopesOf(user, projectId);
  return (await findGroups(idsOf(projects), forAll)).map((group) => groupView(user, group, projects));
}

/** Whom the user can put in a group. */
export async function listCandidates(user: User): Promise<Candidate[]> {
  const administered = (await scopesOf(user))[0].filter((project) => mayAdminister(user, project));
  return [
    ...(mayAdministerConsole(user).allowed || administered.some(isReal) ? await candidates(false) : []),
    ...(administered.every(isReal) ? [] : await candidates(true)),
  ];
}

async function candidates(isSandbox: boolean): Promise<Candidate[]> {
  const people = await findPeople({ roles: isSandbox ? ['sandbox'] : ['administrator', 'member'] });
  return people.map(({ id, name, email, disabledAt }) => ({
    id,
    name,
    email,
    isDisabled: disabledAt !== null,
    isSandbox,
  }));
}

/** With no project, every project can use it. */
export async function addGroup(user: User, projectId: string | null, input: unknown): Promise<GroupView> {
  const scope = await reachScope(user, projectId);
  return inRules(async () => {
    if ((await findGroups(scope ? [scope.id] : [], !scope)).length >= MOST_GROUPS)
      throw new Refusal(
        'conflict',
        `There can be at most ${MOST_GROUPS} groups for ${nameOfScope(scope)}. Delete one first.`,
      );
    const { name, members } = await readGroup(input, scope);
    const group = (await findGroup((await insertGroup(projectId, name, idsOf(members))).id))!;
    const summary = `Added the group ${name} for ${nameOfScope(scope)}, with ${emailsOf(members) || 'no members'}.`;
    await audit(user, 'group.add', summary, group);
    return groupView(user, group, scope ? [scope] : []);
  });
}

/** An approval counts for a group only while the approver is a member. */
export const editGroup = (user: User, id: string, input: unknown, version?: string): Promise<GroupView> =>
  inRules(async () => {
    const [earlier, scope] = await reachManaged(user, 'group', findGroup, id);
    const { name, members } = await readGroup(input, scope, id);
    if (groupVersion({ name, members }) !== groupVersion(earlier))
      demandUnchanged(
        version,
        groupVersion(earlier),
        `Somebody changed this group since you looked. It is now ${earlier.name}, with ${emailsOf(earlier.members) || 'no members'}.`,
      );
    await updateGroup(id, name, idsOf(members));
    await judgeAgainUnder(earlier.rules);
    const added = emailsOf(members.filter((one) => !idsOf(earlier.members).includes(one.id)));
    const removed = emailsOf(earlier.members.filter((one) => !idsOf(members).includes(one.id)));
    const edits = [
      name !== earlier.name && `Renamed it to ${name}.`,
      added && `Added ${added}.`,
      removed && `Removed ${removed}.`,
    ].filter(Boolean);
    if (edits.length > 0)
      await audit(
        user,
        'group.edit',
        `Changed the group ${earlier.name} for ${nameOfScope(scope)}. ${edits.join(' ')}`,
        earlier,
      );
    return groupView(user, (await findGroup(id))!, scope ? [scope] : []);
  });

/** Refused while a rule asks for it, so that no rule ends by accident. */
export const removeGroup = (user: User, id: string): Promise<void> =>
  inRules(async () => {
    const [group, scope] = await reachManaged(user, 'group', findGroup, id);
    if (group.rules.length > 0)
      throw new Refusal(
        'conflict',
        `${group.name} is used by ${countOf(group.rules.length, 'team rule')}. Choose another group there, or delete the rule first.`,
      );
    await deleteGroup(id);
    await audit(user, 'group.remove', `Deleted the group ${group.name} for ${nameOfScope(scope)}.`, group);
  });

const groupVersion = ({ name, members }: { name: string; members: { id: string }[] }): string =>
  versionOf([name, idsOf(members).toSorted()]);

const emailsOf = (people: { email: string }[]): string =>
  some(
    people.map(({ email }) => email),
    MOST_MEMBERS,
  );

async function readGroup(
  input: unknown,
  scope: Scope,
  id?: string,
): Promise<{ name: string; members: Candidate[] }> {
  const { name, members } = readInput(groupSchema, input);
  await demandFreeName(name, scope, id);
  const isSandbox = scope !== undefined && !isReal(scope);
  const people = await candidates(isSandbox);
  const wanted = new Set(members.map((email) => email.toLowerCase()));
  const unknown = [...wanted].filter((email) => !people.some((person) => person.email === email));
  if (unknown.length > 0)
    throw new Refusal(
      'invalid',
      isSandbox
        ? `Only the sandbox’s two accounts can be in a group of the sandbox. Leave out ${some(unknown)}.`
        : `No account has the address ${some(unknown)}. Check it, or invite them first.`,
    );
  return { name, members: people.filter(({ email }) => wanted.has(email)) };
}

/** A review names a group by its name alone, so no project may have the use of two with the same one. */
async function demandFreeName(name: string, scope: Scope, id?: string): Promise<void> {
  const twins = (await findGroupsNamed(name)).filter((twin) => twin.id !== id);
  if (twins.length === 0) return;
  const projects = scope ? [scope] : (await findProjects()).filter(isReal);
  if (twins.some((twin) => (!scope && !twin.projectId) || projects.some((project) => holdsIn(twin, project))))
    throw new Refusal('conflict', `There is a group named ${twins[0].name} already. Choose another name.`);
}

function groupView(user: User, group: GroupRow, projects: ProjectRow[]): GroupView {
  const { id, name, members } = group;
  const scope = projects.find((project) => project.id === group.projectId);
  const permission = mayManage(user, scope);
  const seesMembers =
    permission.allowed || projects.some((project) => holdsIn(group, project) && mayAdminister(user, project));
  return {
    id,
    name,
    project: scope && projectRef(scope),
    version: groupVersion(group),
    size: members.length,
    members: seesMembers ? members : undefined,
    mayManage: permission,
  };
}
