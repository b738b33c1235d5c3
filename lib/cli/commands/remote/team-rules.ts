import { wordsOf } from '@/lib/model/words';
import type { GroupView, RuleView } from '@/lib/services/views/team-rules';
import type { Outcome } from '../../outcome';
import { table } from '../../words';
import { ruleLines, type Change } from './changes';
import { batchIdOf, findProject, getAll, namedChange, projectIdOf, send } from './client';

type Scope = { project?: string; allProjects?: boolean };

const scopeOf = ({ project }: RuleView | GroupView): string => project?.name ?? 'all';

const projectOf = async ({ project, allProjects }: Scope): Promise<string | undefined> =>
  allProjects ? undefined : (await findProject(project)).id;

const pathIn = (projectId: string | undefined, kind: string): string =>
  `${projectId ? `/projects/${projectId}` : ''}/${kind}`;

const warningsOf = (rules: RuleView[]): string[] =>
  rules.flatMap((rule) =>
    rule.kind === 'approval' && rule.noApproverIn.length > 0
      ? `Nobody in ${rule.group.name} can approve in ${rule.noApproverIn.map(({ name }) => name).join(', ')}.`
      : [],
  );

const membersOf = ({ members, size }: GroupView): string =>
  members ? members.map(({ email }) => email).join(',') || 'none' : String(size);

export async function listRules({ project }: Scope): Promise<Outcome> {
  const query = { projectId: await projectIdOf(project) };
  const [rules, groups] = [
    await getAll<RuleView>('/team-rules', query),
    await getAll<GroupView>('/groups', query),
  ];
  const lines = [
    ...(rules.length > 0
      ? table(rules, { ID: (one) => one.id, PROJECT: scopeOf, RULE: (one) => one.summary })
      : ['No team rules.']),
    ...(groups.length > 0
      ? ['', ...table(groups, { GROUP: (one) => one.name, PROJECT: scopeOf, MEMBERS: membersOf })]
      : []),
  ];
  return { json: { rules, groups }, lines: () => lines, warnings: warningsOf(rules) };
}

/** Among those that the project can use, or with no project those for all. */
async function findGroup(name: string, projectId: string | undefined): Promise<GroupView | undefined> {
  return (await getAll<GroupView>('/groups', { projectId })).find(
    (group) => group.name.toLowerCase() === name.toLowerCase() && (projectId || !group.project),
  );
}

async function groupNamed(name: string, projectId: string | undefined): Promise<GroupView> {
  const group = await findGroup(name, projectId);
  if (!group) throw new Error(`There is no group named ${name} here. "plumbline rules" lists the groups.`);
  return group;
}

/** Naming one project must not change a group that others use too. */
function demandOwn(group: GroupView, projectId: string | undefined): void {
  if (projectId && !group.project)
    throw new Error(`${group.name} is a group for all projects. Add --all-projects.`);
}

type RuleOptions = Scope & { risks?: string; group?: string; ticket?: string | true; findings?: string };

export async function addRule({ risks, group, ticket, findings, ...scope }: RuleOptions): Promise<Outcome> {
  if ([risks, ticket, findings].filter((one) => one !== undefined).length !== 1 || !risks !== !group)
    throw new Error('Give one of: --risks with --group, --ticket, or --findings.');
  const projectId = await projectOf(scope);
  const body = group
    ? { kind: 'approval', risks: wordsOf(risks!), groupId: (await groupNamed(group, projectId)).id }
    : findings === undefined
      ? { kind: 'ticket', prefix: ticket === true ? '' : ticket }
      : { kind: 'findings', checks: wordsOf(findings) };
  const rule = await send<RuleView>('POST', pathIn(projectId, 'team-rules'), body);
  return {
    json: rule,
    lines: () => [`Added the rule ${rule.id}: ${rule.summary}`],
    warnings: warningsOf([rule]),
  };
}

export async function removeRule(id: string): Promise<Outcome> {
  await send('DELETE', `/team-rules/${encodeURIComponent(id)}`);
  return { json: { id }, lines: () => ['Deleted the rule.'] };
}

export async function setGroup(name: string, members: string[], scope: Scope): Promise<Outcome> {
  const projectId = await projectOf(scope);
  const earlier = await findGroup(name, projectId);
  if (earlier) demandOwn(earlier, projectId);
  const group = await (earlier
    ? send<GroupView>('PUT', `/groups/${earlier.id}`, { name: earlier.name, members })
    : send<GroupView>('POST', pathIn(projectId, 'groups'), { name, members }));
  return { json: group, lines: () => [`The members of ${group.name} are: ${membersOf(group)}`] };
}

export async function removeGroup(name: string, scope: Scope): Promise<Outcome> {
  const projectId = await projectOf(scope);
  const group = await groupNamed(name, projectId);
  demandOwn(group, projectId);
  await send('DELETE', `/groups/${group.id}`);
  return { json: { id: group.id }, lines: () => [`Deleted the group ${group.name}.`] };
}

export async function setTicket(
  given: string,
  ticket: string,
  { batch }: { batch?: boolean },
): Promise<Outcome> {
  const path = batch ? `/batches/${batchIdOf(given)}` : namedChange(given).path;
  const change = await send<Pick<Change, 'title' | 'ticket' | 'rules'>>('POST', `${path}/ticket`, { ticket });
  return {
    json: change,
    lines: () => [
      change.ticket
        ? `The ticket of “${change.title}” is ${change.ticket}.`
        : `“${change.title}” has no ticket.`,
      ...ruleLines(change),
    ],
  };
}
