import { z } from 'zod';
import { PROJECT_ROLES } from '@/lib/records/accounts';
import { invite, inviteAgain } from '@/lib/services/accounts/invitations';
import { listPeople, setDisabled, setProjectRole, setStanding } from '@/lib/services/accounts/people';
import { exportAudit, listAudit } from '@/lib/services/audit';
import { exportAuditReport, getAuditReport, reportPeriodSchema } from '@/lib/services/audit-report';
import { listTokens, revokeToken } from '@/lib/services/tokens';
import { downloadBackup } from '@/lib/services/upkeep/backups';
import { EXCEPTIONS } from '@/lib/services/views/audit-report';
import { pageOf, PageQuery, slice, upToLimit } from '../paging';
import { del, get, post, put } from '../route';
import { Id, named, NamedRef, oneOf, Time } from '../schemas/common';

const ProjectRole = z.enum(PROJECT_ROLES);

const Standing = z.strictObject({
  role: z.enum(['administrator', 'member']),
  everyProject: ProjectRole.nullable()
    .optional()
    .describe('The role in every project where they have no role of that project’s own.'),
  onCallEverywhere: z
    .boolean()
    .optional()
    .describe(
      'The on-call right in each project where they are at least an editor. If it is left out, it does not change.',
    ),
});

const Person = NamedRef.extend({
  email: z.string(),
  role: oneOf('administrator', 'member', 'sandbox'),
  everyProject: ProjectRole.nullable(),
  projectRoles: z.record(z.string(), ProjectRole),
  onCallEverywhere: z.boolean().optional(),
  onCallIn: z
    .array(z.string())
    .optional()
    .describe('The ids of single projects in which they have the on-call right.'),
  status: oneOf('active', 'invited', 'disabled'),
  lastSignInAt: Time.optional(),
}).meta({ id: 'Person' });

const Invitation = named('Invitation', { userId: z.string(), url: z.string(), expiresAt: Time.optional() });

const Token = NamedRef.extend({
  owner: NamedRef,
  role: ProjectRole.describe('The most that it can do now: never more than its owner.'),
  roleLimit: ProjectRole.describe('The role that it was made with.'),
  grants: z
    .object({ everyProject: ProjectRole.nullable(), projectRoles: z.record(z.string(), ProjectRole) })
    .optional()
    .describe('Only a console token has these.'),
  projectIds: z.array(z.string()).describe('Empty for all of its owner’s projects.'),
  onCall: z.boolean().optional().describe('It has its owner’s on-call right.'),
  status: oneOf('active', 'lapsed', 'expired', 'revoked'),
  lapsesAt: Time.optional().describe('When it stops working, unless its owner signs in again.'),
  expiresAt: Time,
  lastUsedAt: Time.optional(),
}).meta({ id: 'Token' });

const AuditEntry = named('AuditEntry', {
  id: z.string(),
  at: Time,
  userName: z.string(),
  userEmail: z.string().optional(),
  tokenName: z.string().optional(),
  action: z.string(),
  project: z.string().optional(),
  subjectId: z.string().optional(),
  page: z.string().optional().describe('The path of the page that shows what it names.'),
  summary: z.string(),
});

const Deed = named('Deed', { name: z.string(), email: z.string().optional(), at: Time.optional() });

const AuditReport = named('AuditReport', {
  from: z.iso.date(),
  to: z.iso.date(),
  timeZone: z.string(),
  madeAt: Time,
  projects: z.array(z.string()),
  limits: z.array(z.string()).describe('What the report cannot know about.'),
  rows: z
    .array(
      z.object({
        id: z.string(),
        exceptions: z.array(oneOf(...Object.keys(EXCEPTIONS))).describe('Empty for an ordinary change.'),
        project: z.string(),
        subject: z.string(),
        title: z.string(),
        outcome: z.string(),
        at: Time.describe('When it was proposed, found or waived.'),
        authors: z.array(Deed).describe('For a hand edit, all who may have made it.'),
        approvers: z.array(Deed),
        appliedBy: Deed.optional(),
        endedAt: Time.optional(),
        ticket: z.string().optional(),
        effects: z.array(z.string()).describe('What it does, in the words of its review.'),
        risks: z.array(z.string()),
        notes: z.array(z.string()),
        url: z.string(),
      }),
    )
    .describe('One for each change, hand edit and waiver. Exceptions come first.'),
});

const AuditFilter = z.object({
  search: z.string().optional(),
  projectId: Id.optional(),
  from: z.iso.date().optional().describe('The first day, in UTC.'),
  to: z.iso.date().optional().describe('The last day, in UTC.'),
});

export const TEAM_ROUTES = {
  listPeople: get('/people', {
    summary: 'List people',
    needs: 'administrator',
    query: PageQuery,
    reply: pageOf(Person),
    run: async ({ user, query }) => slice(await listPeople(user), query),
  }),
  invite: post('/people', {
    summary: 'Invite somebody',
    needs: 'console administrator',
    body: Standing.extend({
      name: z.string(),
      email: z.string(),
      projectRoles: z.record(Id, ProjectRole).optional().describe('Roles in single projects, by their ids.'),
    }),
    reply: Invitation,
    status: 201,
    run: ({ user, body }) => invite(user, body),
  }),
  inviteAgain: post('/people/{id}/invitation', {
    summary: 'Make a new link for choosing a password',
    description: 'The earlier password, sessions and tokens stop working.',
    needs: 'console administrator',
    reply: Invitation,
    status: 201,
    run: ({ user, params }) => inviteAgain(user, params.id),
  }),
  setStanding: put('/people/{id}/role', {
    summary: 'Set somebody’s role in the console',
    needs: 'console administrator',
    body: Standing,
    run: ({ user, params, body }) => setStanding(user, params.id, body),
  }),
  setDisabled: put('/people/{id}/disabled', {
    summary: 'Disable or enable an account',
    needs: 'console administrator',
    body: z.strictObject({ disabled: z.boolean() }),
    run: ({ user, params, body }) => setDisabled(user, params.id, body.disabled),
  }),
  setProjectRole: put('/projects/{id}/people/{personId}', {
    summary: 'Set or remove somebody’s role in a project',
    needs: 'administrator',
    body: z.strictObject({
      role: ProjectRole.nullable(),
      onCall: z
        .boolean()
        .optional()
        .describe('The on-call right here. If it is left out, it is kept as long as the role allows it.'),
    }),
    run: ({ user, params, body }) => setProjectRole(user, params.id, params.personId, body.role, body.onCall),
  }),
  listTokens: get('/tokens', {
    summary: 'List API tokens',
    needs: 'viewer',
    query: PageQuery,
    reply: pageOf(Token),
    run: async ({ user, query }) => slice(await listTokens(user), query),
  }),
  revokeToken: del('/tokens/{id}', {
    summary: 'Revoke an API token',
    needs: 'viewer',
    run: ({ user, params }) => revokeToken(user, params.id),
  }),
  listAudit: get('/audit', {
    summary: 'Read the audit log, newest first',
    needs: 'viewer',
    query: PageQuery.extend(AuditFilter.shape),
    reply: pageOf(AuditEntry),
    run: async ({ user, query: { cursor, limit, projectId, ...filter } }) =>
      upToLimit(await listAudit(user, { ...filter, project: projectId, after: cursor }, limit + 1), limit),
  }),
  exportAudit: get('/audit/export', {
    summary: 'Download the audit log',
    needs: 'viewer',
    query: AuditFilter.extend({ format: z.enum(['csv', 'jsonl']).default('csv') }),
    download: ['text/csv', 'application/jsonl'],
    run: ({ user, query: { format, projectId, ...filter } }) =>
      exportAudit(user, { ...filter, project: projectId }, format),
  }),
  getAuditReport: get('/audit/report', {
    summary: 'Read the auditor’s report for a period',
    needs: 'viewer',
    query: reportPeriodSchema,
    reply: AuditReport,
    run: ({ user, query }) => getAuditReport(user, query),
  }),
  exportAuditReport: get('/audit/report/export', {
    summary: 'Download the auditor’s report as CSV',
    needs: 'viewer',
    query: reportPeriodSchema,
    download: ['text/csv'],
    run: ({ user, query }) => exportAuditReport(user, query),
  }),
  downloadBackup: get('/backup', {
    summary: 'Download a backup of the whole database',
    needs: 'console administrator',
    description:
      'It does not contain the secret key. `plumbline backup` calls this when PLUMBLINE_TOKEN is set.',
    download: ['application/gzip'],
    run: ({ user }) => downloadBackup(user),
  }),
};
