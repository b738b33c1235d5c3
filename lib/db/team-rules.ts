import type { TeamRule } from '@/lib/change/team-rules';
import type { User } from '@/lib/records/accounts';
import { db } from './client';
import { Prisma } from './generated/client';
import { hasAny } from './row';
import { asUser, USER_COLUMNS } from './users';

/** `members` are those of its group who are not disabled. */
export type RuleRow = TeamRule & { projectId: string | null; members: User[] };

const enabledMembers = {
  where: { user: { disabledAt: null } },
  select: { user: { select: USER_COLUMNS } },
  orderBy: { user: { name: 'asc' } },
} as const;

/** Oldest first. With no rule it is one query. */
async function findAll(where: Prisma.TeamRuleWhereInput): Promise<RuleRow[]> {
  if (!(await hasAny(db().teamRule, where))) return [];
  const rows = await db().teamRule.findMany({
    where,
    include: { group: { select: { id: true, name: true, members: enabledMembers } } },
    orderBy: { id: 'asc' },
  });
  return rows.map(({ id, projectId, kind, risks, group, prefix, checks }) => {
    const own =
      kind === 'approval'
        ? { risks, group: { id: group!.id, name: group!.name } }
        : kind === 'ticket'
          ? { prefix }
          : { checks };
    const members = group?.members.map(({ user }) => asUser(user)) ?? [];
    return { id, projectId, kind, ...own, members } as RuleRow;
  });
}

/** The rules of these projects, and with `forAll` those for all projects. */
export const findRules = (projectIds: string[], forAll: boolean): Promise<RuleRow[]> =>
  findAll({ OR: [{ projectId: { in: projectIds } }, ...(forAll ? [{ projectId: null }] : [])] });

/** Whether any rule holds in a project, as part of a query. */
export const anyRuleIn = (projectId: string): Prisma.Sql => Prisma.sql`EXISTS (
  SELECT 1 FROM "TeamRule" rule JOIN "Project" project ON project.id = ${projectId}
  WHERE rule."projectId" = project.id OR (rule."projectId" IS NULL AND project.connection <> 'sandbox'))`;

export async function hasRules(projectId: string): Promise<boolean> {
  const [{ found }] = await db().$queryRaw<{ found: boolean }[]>`SELECT ${anyRuleIn(projectId)} AS found`;
  return found;
}

/** The rules that ask for a group which the person is in. */
export const findRulesAskingFor = (userId: string): Promise<RuleRow[]> =>
  findAll({ group: { members: { some: { userId } } } });

/** For a project that is removed or reset. */
export async function deleteRulesAndGroupsOf(projectId: string): Promise<void> {
  await db().teamRule.deleteMany({ where: { projectId } });
  await db().approverGroup.deleteMany({ where: { projectId } });
}

export const findRule = async (id: string): Promise<RuleRow | undefined> => (await findAll({ id }))[0];

type RuleColumns = { kind: string; risks?: string[]; groupId?: string; prefix?: string; checks?: string[] };

export const insertRule = (projectId: string | null, data: RuleColumns): Promise<{ id: string }> =>
  db().teamRule.create({ data: { ...data, projectId }, select: { id: true } });

export async function updateRule(id: string, data: RuleColumns): Promise<void> {
  await db().teamRule.update({ where: { id }, data });
}

export async function deleteRule(id: string): Promise<void> {
  await db().teamRule.delete({ where: { id } });
}
