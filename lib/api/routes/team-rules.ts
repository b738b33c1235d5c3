import { z } from 'zod';
import { RULE_KINDS, RULE_RISKS } from '@/lib/change/team-rules';
import { CHECK_NAMES } from '@/lib/findings/checks';
import { versionSchema } from '@/lib/services/edit-version';
import { addGroup, editGroup, groupSchema, listGroups, removeGroup } from '@/lib/services/team-rules/groups';
import { addRule, editRule, listRules, removeRule, ruleSchema } from '@/lib/services/team-rules/rules';
import { setBatchTicket, setChangeTicket } from '@/lib/services/team-rules/ticket';
import { pageOf, PageQuery, slice } from '../paging';
import { del, get, post, put } from '../route';
import { Member } from '../schemas/changes';
import { Id, named, NamedRef, oneOf, ProjectRef } from '../schemas/common';
import { postBatch } from './batches';
import { postChange } from './changes';

const project = ProjectRef.optional().describe('Absent where it is for all projects.');
const version = z.string().describe('Changes with each edit.');

const TeamRule = named('TeamRule', {
  id: z.string(),
  project,
  version,
  kind: oneOf(...RULE_KINDS),
  summary: z.string().describe('The rule in words.'),
  risks: z.array(oneOf(...RULE_RISKS)).optional(),
  group: NamedRef.optional(),
  prefix: z.string().optional(),
  checks: z.array(oneOf(...CHECK_NAMES)).optional(),
  noApproverIn: z
    .array(ProjectRef)
    .describe('This token’s projects in which nobody in its group can approve.'),
});

const Group = named('Group', {
  id: z.string(),
  name: z.string(),
  project,
  version,
  size: z.int(),
  members: z
    .array(Member.extend({ isDisabled: z.boolean() }))
    .optional()
    .describe('For an administrator of a project that can use it.'),
});

const InProject = PageQuery.extend({ projectId: Id.optional() });
const AsListed = z.strictObject({ version: versionSchema });
const Ticket = z.strictObject({ ticket: z.string().describe('Empty text removes it.') });
const FOR_ALL = 'That includes projects that are added later, but never the sandbox.';

export const TEAM_RULE_ROUTES = {
  listTeamRules: get('/team-rules', {
    summary: 'List team rules',
    needs: 'viewer',
    query: InProject,
    reply: pageOf(TeamRule),
    run: async ({ user, query }) => slice(await listRules(user, query.projectId), query),
  }),
  addTeamRule: post('/projects/{id}/team-rules', {
    summary: 'Add a team rule',
    description: 'It takes effect at once, even for changes that are already approved.',
    needs: 'administrator',
    body: ruleSchema,
    reply: TeamRule,
    status: 201,
    run: ({ user, params, body }) => addRule(user, params.id, body),
  }),
  addTeamRuleForAll: post('/team-rules', {
    summary: 'Add a team rule for all projects',
    description: FOR_ALL,
    needs: 'console administrator',
    body: ruleSchema,
    reply: TeamRule,
    status: 201,
    run: ({ user, body }) => addRule(user, null, body),
  }),
  editTeamRule: put('/team-rules/{id}', {
    summary: 'Change a team rule',
    needs: 'administrator',
    query: AsListed,
    body: ruleSchema,
    reply: TeamRule,
    run: ({ user, params, query, body }) => editRule(user, params.id, body, query.version),
  }),
  removeTeamRule: del('/team-rules/{id}', {
    summary: 'Delete a team rule',
    needs: 'administrator',
    run: ({ user, params }) => removeRule(user, params.id),
  }),
  listGroups: get('/groups', {
    summary: 'List the groups that team rules can ask for',
    needs: 'viewer',
    query: InProject,
    reply: pageOf(Group),
    run: async ({ user, query }) => slice(await listGroups(user, query.projectId), query),
  }),
  addGroup: post('/projects/{id}/groups', {
    summary: 'Add a group',
    needs: 'administrator',
    body: groupSchema,
    reply: Group,
    status: 201,
    run: ({ user, params, body }) => addGroup(user, params.id, body),
  }),
  addGroupForAll: post('/groups', {
    summary: 'Add a group that all projects can use',
    description: FOR_ALL,
    needs: 'console administrator',
    body: groupSchema,
    reply: Group,
    status: 201,
    run: ({ user, body }) => addGroup(user, null, body),
  }),
  editGroup: put('/groups/{id}', {
    summary: 'Set a group’s name and members',
    needs: 'administrator',
    query: AsListed,
    body: groupSchema,
    reply: Group,
    run: ({ user, params, query, body }) => editGroup(user, params.id, body, query.version),
  }),
  removeGroup: del('/groups/{id}', {
    summary: 'Delete a group',
    description: 'The answer is 409 while a rule asks for it.',
    needs: 'administrator',
    run: ({ user, params }) => removeGroup(user, params.id),
  }),
  setChangeTicket: postChange('/changes/{id}/ticket', {
    summary: 'Set a change’s ticket',
    description: 'Its approvals stay. Once it has started, a ticket can be added but not changed.',
    needs: 'editor',
    body: Ticket,
    run: ({ user, params, body }) => setChangeTicket(user, params.id, body.ticket),
  }),
  setBatchTicket: postBatch('/batches/{id}/ticket', {
    summary: 'Set the ticket of a batch or a rollout',
    description: 'Each part that is still to come gets it.',
    needs: 'editor',
    body: Ticket,
    run: ({ user, params, body }) => setBatchTicket(user, params.id, body.ticket),
  }),
};
