import { z } from 'zod';
import { acceptDrift, snoozeDrift, wakeDrift } from '@/lib/services/drift/decisions';
import {
  getWritersExpectedEverywhere,
  setWritersExpectedEverywhere,
  trustWriter,
} from '@/lib/services/drift/expected-writers';
import { ignoreField, removeIgnoreRule } from '@/lib/services/drift/ignore-rules';
import { getDrift, getDriftDashboard, listDriftHistory } from '@/lib/services/drift/queries';
import { scanNow } from '@/lib/services/drift/scan';
import { exportHistory, HISTORY_TYPES, historyExportSchema } from '@/lib/services/history/export';
import { PageQuery, pageOf, upToLimit } from '../paging';
import { del, get, post, put } from '../route';
import { Created, FieldAddress, Flag, GivenTime, Id, ProjectRef, Severity } from '../schemas/common';
import { Drift, Scan } from '../schemas/drift';

const Summary = z.object({
  counts: z
    .object({ 'in-sync': z.int(), drifted: z.int(), unknown: z.int() })
    .describe('Counts of load balancers.'),
  totals: z.object({ alerting: z.int(), snoozed: z.int() }).describe('Counts of open drift.'),
  days: z
    .array(z.object({ day: z.iso.date(), opened: z.int(), closed: z.int() }))
    .describe('The last 30 days, in UTC.'),
  mostChanged: z.array(
    z.object({ field: z.string(), collection: z.string(), path: z.string(), count: z.int() }),
  ),
  scans: z.array(z.object({ project: ProjectRef, lastScan: Scan.optional() })),
});

const Accounts = z.object({ accounts: z.array(z.string()) });

export const DRIFT_ROUTES = {
  listDrift: get('/drift', {
    summary: 'List drift, newest first',
    needs: 'viewer',
    query: PageQuery.extend({
      open: Flag.optional().describe('Only what is open now.'),
      projectId: Id.optional(),
      loadBalancerId: Id.optional(),
      severity: Severity.optional(),
      field: z.string().optional().describe('As the summary’s `mostChanged` gives it.'),
      search: z.string().optional().describe('Part of a name, a field, a consequence or an account.'),
    }),
    reply: pageOf(Drift),
    run: async ({ user, query: { cursor, limit, ...filter } }) =>
      upToLimit(await listDriftHistory(user, { ...filter, before: cursor, limit: limit + 1 }), limit),
  }),
  getDriftSummary: get('/drift-summary', {
    summary: 'Read the dashboard’s figures',
    needs: 'viewer',
    query: z.object({ projectId: Id.optional() }),
    reply: Summary,
    run: ({ user, query }) => getDriftDashboard(user, query),
  }),
  getDrift: get('/drift/{id}', {
    summary: 'Read one drift',
    needs: 'viewer',
    reply: Drift,
    run: ({ user, params }) => getDrift(user, params.id),
  }),
  scan: post('/scans', {
    summary: 'Scan now',
    description: 'It answers once the results are stored.',
    needs: 'editor',
    body: z.strictObject({
      projectId: Id.optional().describe('The default is every project that the token may scan.'),
    }),
    run: ({ user, body }) => scanNow(user, body.projectId),
  }),
  acceptDrift: post('/load-balancers/{id}/accept', {
    summary: 'Accept drift into the desired state',
    needs: 'editor',
    body: z.strictObject({
      driftIds: z
        .array(Id)
        .optional()
        .describe(
          'They must be in one project. The default is all open drift in the load balancer’s own project.',
        ),
      note: z.string().optional(),
      seenAt: GivenTime.optional().describe('If a value was found after this, the answer is 409.'),
    }),
    run: ({ user, params, body: { driftIds, ...input } }) => acceptDrift(user, params.id, driftIds, input),
  }),
  trustWriter: post('/drift/{id}/trust-writer', {
    summary: 'Make the account that wrote a drift an expected writer',
    description: 'Open drift on watched load balancers is accepted if only expected writers made it.',
    needs: 'administrator',
    body: z.strictObject({
      account: z.string().describe('An account from the drift’s `suspects`.'),
      everywhere: z
        .boolean()
        .optional()
        .describe('In all projects. It needs an administrator of the console.'),
    }),
    reply: z.object({
      closed: z.int().describe('How many drifts were accepted.'),
      isClosed: z.boolean().describe('False where somebody else may have written this one too.'),
    }),
    run: ({ user, params, body }) => trustWriter(user, params.id, body),
  }),
  getWritersExpectedEverywhere: get('/expected-writers', {
    summary: 'List the expected writers of all projects',
    needs: 'viewer',
    reply: Accounts,
    run: async ({ user }) => ({ accounts: await getWritersExpectedEverywhere(user) }),
  }),
  setWritersExpectedEverywhere: put('/expected-writers', {
    summary: 'Name the expected writers of all projects',
    needs: 'console administrator',
    body: Accounts.strict(),
    run: ({ user, body }) => setWritersExpectedEverywhere(user, body.accounts),
  }),
  snoozeDrift: put('/drift/{id}/snooze', {
    summary: 'Snooze a drift',
    needs: 'editor',
    body: z.strictObject({ until: GivenTime, note: z.string().optional(), seenAt: GivenTime.optional() }),
    run: ({ user, params, body }) => snoozeDrift(user, params.id, body),
  }),
  wakeDrift: del('/drift/{id}/snooze', {
    summary: 'End a snooze',
    needs: 'editor',
    run: ({ user, params }) => wakeDrift(user, params.id),
  }),
  ignoreField: post('/load-balancers/{id}/ignore-rules', {
    summary: 'Ignore a field',
    description:
      'The field no longer counts as drift, and applies do not change it. `backends[*].maxRate` is that field in every backend.',
    needs: 'administrator',
    body: FieldAddress.extend({ reason: z.string(), expiresAt: GivenTime.optional() }).strict(),
    reply: Created,
    status: 201,
    run: ({ user, params, body }) => ignoreField(user, params.id, body),
  }),
  removeIgnoreRule: del('/ignore-rules/{id}', {
    summary: 'Stop ignoring a field',
    needs: 'administrator',
    run: ({ user, params }) => removeIgnoreRule(user, params.id),
  }),
  exportHistory: get('/history', {
    summary: 'Download the history of changes and drift, oldest first',
    needs: 'viewer',
    query: historyExportSchema,
    download: Object.values(HISTORY_TYPES),
    run: ({ user, query }) => exportHistory(user, query),
  }),
};
