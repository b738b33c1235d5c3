import { z } from 'zod';
import { acceptDrift, snoozeDrift, wakeDrift } from '@/lib/services/drift/decisions';
import { ignoreField, removeIgnoreRule } from '@/lib/services/drift/ignore-rules';
import { getDrift, getDriftDashboard, listDriftHistory } from '@/lib/services/drift/queries';
import { scanNow } from '@/lib/services/drift/scan';
import { exportHistory, HISTORY_TYPES, historyExportSchema } from '@/lib/services/history/export';
import { PageQuery, pageOf, upToLimit } from '../paging';
import { route } from '../route';
import { Created, FieldAddress, Flag, GivenTime, Id, ProjectRef, Severity } from '../schemas/common';
import { Drift, Scan } from '../schemas/drift';

const Summary = z.object({
  counts: z.object({ 'in-sync': z.int(), drifted: z.int(), unknown: z.int() }).describe('Of load balancers.'),
  totals: z.object({ alerting: z.int(), snoozed: z.int() }).describe('Of open drift.'),
  days: z
    .array(z.object({ day: z.iso.date(), opened: z.int(), closed: z.int() }))
    .describe('The last 30 days, in UTC.'),
  mostChanged: z.array(
    z.object({ field: z.string(), collection: z.string(), path: z.string(), count: z.int() }),
  ),
  scans: z.array(z.object({ project: ProjectRef, lastScan: Scan.optional() })),
});

export const DRIFT_ROUTES = [
  route(
    {
      name: 'listDrift',
      method: 'get',
      path: '/drift',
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
    },
    async ({ user, query: { cursor, limit, ...filter } }) =>
      upToLimit(await listDriftHistory(user, { ...filter, before: cursor, limit: limit + 1 }), limit),
  ),
  route(
    {
      name: 'getDriftSummary',
      method: 'get',
      path: '/drift-summary',
      summary: 'Read the dashboard’s figures',
      needs: 'viewer',
      query: z.object({ projectId: Id.optional() }),
      reply: Summary,
    },
    ({ user, query }) => getDriftDashboard(user, query),
  ),
  route(
    {
      name: 'getDrift',
      method: 'get',
      path: '/drift/{id}',
      summary: 'Read one drift',
      needs: 'viewer',
      reply: Drift,
    },
    ({ user, params }) => getDrift(user, params.id),
  ),
  route(
    {
      name: 'scan',
      method: 'post',
      path: '/scans',
      summary: 'Scan now',
      description: 'It answers once the results are stored.',
      needs: 'editor',
      body: z.strictObject({
        projectId: Id.optional().describe('Left out, every project that the token may scan.'),
      }),
    },
    ({ user, body }) => scanNow(user, body.projectId),
  ),
  route(
    {
      name: 'acceptDrift',
      method: 'post',
      path: '/load-balancers/{id}/accept',
      summary: 'Accept drift into the desired state',
      needs: 'editor',
      body: z.strictObject({
        driftIds: z.array(Id).optional().describe('Left out, all open drift.'),
        note: z.string().optional(),
        seenAt: GivenTime.optional().describe('If a value was found after this, the answer is 409.'),
      }),
    },
    ({ user, params, body: { driftIds, ...input } }) => acceptDrift(user, params.id, driftIds, input),
  ),
  route(
    {
      name: 'snoozeDrift',
      method: 'put',
      path: '/drift/{id}/snooze',
      summary: 'Snooze a drift',
      needs: 'editor',
      body: z.strictObject({ until: GivenTime, note: z.string().optional() }),
    },
    ({ user, params, body }) => snoozeDrift(user, params.id, body),
  ),
  route(
    {
      name: 'wakeDrift',
      method: 'delete',
      path: '/drift/{id}/snooze',
      summary: 'End a snooze',
      needs: 'editor',
    },
    ({ user, params }) => wakeDrift(user, params.id),
  ),
  route(
    {
      name: 'ignoreField',
      method: 'post',
      path: '/load-balancers/{id}/ignore-rules',
      summary: 'Ignore a field',
      description: 'It is then no drift, and applies leave it alone.',
      needs: 'administrator',
      body: FieldAddress.extend({ reason: z.string(), expiresAt: GivenTime.optional() }).strict(),
      reply: Created,
      status: 201,
    },
    ({ user, params, body }) => ignoreField(user, params.id, body),
  ),
  route(
    {
      name: 'removeIgnoreRule',
      method: 'delete',
      path: '/ignore-rules/{id}',
      summary: 'Stop ignoring a field',
      needs: 'administrator',
    },
    ({ user, params }) => removeIgnoreRule(user, params.id),
  ),
  route(
    {
      name: 'exportHistory',
      method: 'get',
      path: '/history',
      summary: 'Download the history of changes and drift, oldest first',
      needs: 'viewer',
      query: historyExportSchema,
      download: Object.values(HISTORY_TYPES),
    },
    ({ user, query }) => exportHistory(user, query),
  ),
];
