import { z } from 'zod';
import { describeRule, RULE_RISKS } from '@/lib/change/team-rules';
import { findGroup } from '@/lib/db/groups';
import type { ProjectRow } from '@/lib/db/projects';
import { deleteRule, findRule, findRules, insertRule, updateRule, type RuleRow } from '@/lib/db/team-rules';
import { CHECK_NAMES } from '@/lib/findings/checks';
import type { User } from '@/lib/records/accounts';
import { idsOf, isReal, may, projectRef } from '../access';
import { audit } from '../audit';
import { judgeAgainUnder } from '../changes/lapse';
import { demandUnchanged, versionOf } from '../edit-version';
import { readInput, text } from '../input';
import { Refusal } from '../refusal';
import { holdsIn, mayManage, nameOfScope, reachManaged, reachScope, scopesOf, type Scope } from '../scope';
import type { RuleView } from '../views/team-rules';
import { inRules } from './turn';

const MOST_RULES = 50;

const someOf = <Name extends string>(names: Name[], noun: string) =>
  z
    .array(z.enum(names, `A ${noun} must be one of ${names.join(', ')}.`), `Choose at least one ${noun}.`)
    .min(1, `Choose at least one ${noun}.`);

export const ruleSchema = z.discriminatedUnion(
  'kind',
  [
    z.strictObject({
      kind: z.literal('approval'),
      risks: someOf(RULE_RISKS, 'risk'),
      groupId: text('The group', 64).min(1, 'Choose a group.').describe('One of its members must approve.'),
    }),
    z.strictObject({
      kind: z.literal('ticket'),
      prefix: text('The prefix', 100)
        .regex(/^[^\s,]*$/, 'The prefix cannot contain a space or a comma.')
        .default('')
        .describe('Plain text, such as CHG-. If it is left out, any ticket is accepted.'),
    }),
    z.strictObject({ kind: z.literal('findings'), checks: someOf(CHECK_NAMES, 'finding') }),
  ],
  'The kind must be approval, ticket or findings.',
);

type Given = z.output<typeof ruleSchema>;

/** Those that hold in the user's projects, or in one of them. Those for all projects come first. */
export async function listRules(user: User, projectId?: string): Promise<RuleView[]> {
  const [projects, forAll] = await scopesOf(user, projectId);
  return (await findRules(idsOf(projects), forAll))
    .map((row) => ruleView(user, row, projects))
    .sort((a, b) => (a.project?.name ?? '').localeCompare(b.project?.name ?? ''));
}

/** With no project, it holds in them all. */
export async function addRule(user: User, projectId: string | null, input: unknown): Promise<RuleView> {
  const scope = await reachScope(user, projectId);
  return inRules(async () => {
    if ((await rulesIn(scope)).length >= MOST_RULES)
      throw new Refusal(
        'conflict',
        `There can be at most ${MOST_RULES} rules for ${nameOfScope(scope)}. Combine some, or delete one.`,
      );
    const { id } = await insertRule(projectId, await readRule(input, scope));
    const rule = await takeEffect(id, scope);
    await audit(user, 'rule.add', `Added a team rule for ${nameOfScope(scope)}: ${describeRule(rule)}`, rule);
    return ruleView(user, rule, (await scopesOf(user))[0]);
  });
}

export const editRule = (user: User, id: string, input: unknown, version?: string): Promise<RuleView> =>
  inRules(async () => {
    const [earlier, scope] = await reachManaged(user, 'team rule', findRule, id);
    const given = await readRule(input, scope);
    if (given.kind !== earlier.kind)
      throw new Refusal('invalid', 'A rule’s kind cannot be changed. Add a new rule, and delete this one.');
    await updateRule(id, given);
    const rule = await takeEffect(id, scope);
    const [before, after] = [earlier, rule].map(describeRule);
    if (before !== after) {
      // The refusal ends the transaction.
      demandUnchanged(
        version,
        ruleVersion(earlier),
        `Somebody changed this rule since you looked. It is now: ${before}`,
      );
      await audit(
        user,
        'rule.edit',
        `Changed a team rule for ${nameOfScope(scope)}. It was: ${before} It is: ${after}`,
        rule,
      );
    }
    return ruleView(user, rule, (await scopesOf(user))[0]);
  });

export const removeRule = (user: User, id: string): Promise<void> =>
  inRules(async () => {
    const [rule, scope] = await reachManaged(user, 'team rule', findRule, id);
    await deleteRule(id);
    await judgeAgainUnder([rule]);
    await audit(
      user,
      'rule.remove',
      `Deleted a team rule for ${nameOfScope(scope)}: ${describeRule(rule)}`,
      rule,
    );
  });

const ruleVersion = (rule: RuleRow): string => versionOf([describeRule(rule)]);

const rulesIn = (scope: Scope): Promise<RuleRow[]> => findRules(scope ? [scope.id] : [], !scope);

async function readRule(input: unknown, scope: Scope): Promise<Given> {
  const given = readInput(ruleSchema, input);
  if (given.kind === 'ticket') return given;
  if (given.kind === 'findings')
    return { ...given, checks: CHECK_NAMES.filter((check) => given.checks.includes(check)) };
  // A project's administrator chooses who is in its groups, so those cannot meet a rule that holds elsewhere.
  const group = await findGroup(given.groupId);
  if (!group || (group.projectId ? group.projectId !== scope?.id : scope && !isReal(scope)))
    throw new Refusal(
      'invalid',
      `There is no such group for ${nameOfScope(scope)}. Choose another, or add one.`,
    );
  return { ...given, risks: RULE_RISKS.filter((risk) => given.risks.includes(risk)) };
}

/** Refuses a twin, which ends the transaction. Otherwise the changes in review are judged by it at once. */
async function takeEffect(id: string, scope: Scope): Promise<RuleRow> {
  const rules = await rulesIn(scope);
  const rule = rules.find((one) => one.id === id)!;
  if (rules.some((other) => other.id !== id && describeRule(other) === describeRule(rule)))
    throw new Refusal('conflict', `There is such a rule for ${nameOfScope(scope)} already.`);
  await judgeAgainUnder([rule]);
  return rule;
}

function ruleView(user: User, row: RuleRow, projects: ProjectRow[]): RuleView {
  const { projectId, members, ...rule } = row;
  const scope = projects.find(({ id }) => id === projectId);
  const lacksApprover = (project: ProjectRow): boolean =>
    rule.kind === 'approval' &&
    holdsIn(row, project) &&
    !members.some((member) => may(member, project, 'approver').allowed);
  return {
    ...rule,
    summary: describeRule(rule),
    version: ruleVersion(row),
    project: scope && projectRef(scope),
    noApproverIn: projects.filter(lacksApprover).map(projectRef),
    mayManage: mayManage(user, scope),
  };
}
