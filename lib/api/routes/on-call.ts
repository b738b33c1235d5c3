import { z } from 'zod';
import { EMERGENCY_VERDICTS } from '@/lib/records/on-call';
import { previewDrain, startDrain } from '@/lib/services/on-call/drain';
import { getDrain, listDrains, listPlaces } from '@/lib/services/on-call/queries';
import { listEmergencies, reviewEmergency } from '@/lib/services/on-call/reviews';
import { previewUndrain, startUndrain } from '@/lib/services/on-call/undrain';
import { runtime } from '@/lib/services/runtime';
import { urls } from '@/lib/urls';
import { pageOf, PageQuery, slice } from '../paging';
import { get, post } from '../route';
import { Flag, Id, Link, named } from '../schemas/common';
import { Drain, DrainPreview, DrainSummary, Emergency } from '../schemas/on-call';

const withUrl = <View extends { id: string }>(drain: View): View & { url: string } => ({
  ...drain,
  url: runtime().settings.url + urls.drain(drain.id),
});

const projectId = Id.optional();
const place = z.string().describe('A region, a zone, or the link of an instance group or an endpoint group.');

const start = {
  atOnce: z
    .boolean()
    .default(false)
    .describe('Run it now, by the on-call right. Otherwise it is a batch that waits for approval.'),
  reason: z.string().optional().describe('Needed with `atOnce`.'),
};

export const ON_CALL_ROUTES = {
  listDrainPlaces: get('/drain-places', {
    summary: 'List the regions and zones that have backends',
    needs: 'viewer',
    query: PageQuery.extend({ projectId }),
    reply: pageOf(
      named('DrainPlace', { place: z.string(), region: z.string(), backends: z.int(), drained: z.int() }),
    ),
    run: async ({ user, query }) => slice(await listPlaces(user, query.projectId), query),
  }),
  previewDrain: get('/drain-preview', {
    summary: 'See what a drain would do, and the health of what would remain',
    needs: 'viewer',
    query: z.object({ place, projectId, atOnce: Flag.default(false) }),
    reply: DrainPreview,
    run: ({ user, query }) => previewDrain(user, query),
  }),
  listDrains: get('/drains', {
    summary: 'List the drains that have not ended',
    description: 'Their states are from the last scan or apply. Read one drain to ask Google.',
    needs: 'viewer',
    query: PageQuery.extend({ projectId, loadBalancerId: Id.optional() }),
    reply: pageOf(DrainSummary),
    run: async ({ user, query }) => slice((await listDrains(user, query)).map(withUrl), query),
  }),
  startDrain: post('/drains', {
    summary: 'Drain a backend, a zone or a region',
    description: 'It covers every service that it can, and says why it leaves out the rest.',
    needs: 'editor',
    body: z.strictObject({
      place,
      projectId,
      ...start,
      evenIfDown: z
        .array(Link)
        .optional()
        .describe('Services to drain although nothing healthy would remain.'),
    }),
    reply: Drain,
    status: 202,
    run: async ({ user, body }) => withUrl(await getDrain(user, (await startDrain(user, body)).id)),
  }),
  getDrain: get('/drains/{id}', {
    summary: 'Read a drain, with its scalers and health as Google gives them now',
    needs: 'viewer',
    reply: Drain,
    run: async ({ user, params }) => withUrl(await getDrain(user, params.id)),
  }),
  previewUndrain: get('/drains/{id}/undrain', {
    summary: 'See what an undrain would restore',
    needs: 'viewer',
    reply: DrainPreview,
    run: ({ user, params }) => previewUndrain(user, params.id, false),
  }),
  startUndrain: post('/drains/{id}/undrain', {
    summary: 'Restore the capacity scalers from before a drain',
    description:
      'A value that somebody has changed since stays, and so does a backend that another drain holds.',
    needs: 'editor',
    body: z.strictObject(start),
    reply: Drain,
    status: 202,
    run: async ({ user, params, body }) =>
      withUrl(await getDrain(user, (await startUndrain(user, params.id, body)).id)),
  }),
  listEmergencies: get('/emergencies', {
    summary: 'List what was done without approval',
    description:
      'All that await their review, and the rest of the last 30 days. The auditor’s report has any period.',
    needs: 'viewer',
    query: PageQuery.extend({
      projectId,
      open: Flag.optional().describe('Only those that await their review.'),
    }),
    reply: pageOf(Emergency),
    run: async ({ user, query }) => slice(await listEmergencies(user, query), query),
  }),
  reviewEmergency: post('/emergencies/{id}/review', {
    summary: 'Review somebody else’s emergency afterwards',
    needs: 'approver',
    body: z.strictObject({
      verdict: z.enum(EMERGENCY_VERDICTS),
      comment: z.string().optional().describe('Needed with `questioned`.'),
    }),
    reply: Emergency,
    run: ({ user, params, body }) => reviewEmergency(user, params.id, body),
  }),
};
