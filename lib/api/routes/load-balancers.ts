import { z } from 'zod';
import { HEALTH_STATES } from '@/lib/model/health';
import { forgetLoadBalancer, setMode } from '@/lib/services/load-balancers/custody';
import { getBackendHealth } from '@/lib/services/load-balancers/health';
import { compareMoments, getMoment } from '@/lib/services/load-balancers/moments';
import { getLoadBalancer, getRevision, listLoadBalancers } from '@/lib/services/load-balancers/queries';
import { getTimeline } from '@/lib/services/load-balancers/timeline';
import { SORTS } from '@/lib/services/views/load-balancers';
import { countIn, PageQuery, pageOf } from '../paging';
import { get, post, put } from '../route';
import {
  Document,
  FieldAddress,
  FieldChange,
  Flag,
  GivenTime,
  Id,
  Link,
  oneOf,
  Time,
} from '../schemas/common';
import { DriftEvent, ReviewRef } from '../schemas/drift';
import {
  HealthState,
  HealthVerdict,
  LoadBalancer,
  LoadBalancerSummary,
  Mode,
  RevisionSummary,
} from '../schemas/load-balancers';

const TimelineEntry = z.object({
  kind: oneOf('revision', 'drift', 'health'),
  at: Time,
  revision: RevisionSummary.optional(),
  changeTitle: z.string().optional(),
  event: DriftEvent.extend({ ...FieldAddress.shape, driftId: z.string(), review: ReviewRef }).optional(),
  health: z.object({ id: Id, service: Link, state: HealthState, detail: z.string() }).optional(),
});

const Health = z.object({
  service: Link,
  member: Link,
  healthy: z.int(),
  total: z.int(),
  failing: z.array(z.string()),
  error: z.string().optional().describe('Why Google gave no answer.'),
});

export const LOAD_BALANCER_ROUTES = {
  listLoadBalancers: get('/load-balancers', {
    summary: 'List load balancers, by name or in another order',
    needs: 'viewer',
    query: PageQuery.extend({
      projectId: Id.optional(),
      search: z.string().optional().describe('Part of a name, a host or an address.'),
      state: LoadBalancerSummary.shape.drift.shape.state.optional(),
      mode: Mode.optional(),
      health: z.enum(HEALTH_STATES).optional(),
      sort: z.enum(SORTS).optional().describe('By health, the worst come first. A minus reverses the order.'),
      gone: Flag.optional().describe('List only deleted and forgotten load balancers.'),
    }),
    reply: pageOf(LoadBalancerSummary),
    run: async ({ user, query: { cursor, limit, ...filter } }) => {
      const skip = countIn(cursor) ?? 0;
      const found = await listLoadBalancers(user, filter, { skip, take: limit + 1 });
      return { items: found.slice(0, limit), next: found.length > limit ? String(skip + limit) : undefined };
    },
  }),
  getLoadBalancer: get('/load-balancers/{id}', {
    summary: 'Read a load balancer',
    needs: 'viewer',
    reply: LoadBalancer,
    run: ({ user, params }) => getLoadBalancer(user, params.id),
  }),
  getBackendHealth: get('/load-balancers/{id}/health', {
    summary: 'Ask Google for the health of its backends',
    needs: 'viewer',
    query: z.object({ stored: Flag.optional().describe('The last results, without asking Google.') }),
    reply: z.object({
      services: z.array(HealthVerdict.extend({ service: Link, healthy: z.int(), total: z.int() })),
      backends: z.array(Health),
    }),
    run: async ({ user, params, query }) => {
      const services = await getBackendHealth(user, params.id, query.stored ? 'stored' : 'now');
      return { services, backends: services.flatMap(({ members }) => members) };
    },
  }),
  getTimeline: get('/load-balancers/{id}/timeline', {
    summary: 'Read its revisions, drift and changes of health, newest first',
    needs: 'viewer',
    query: PageQuery.pick({ cursor: true }),
    reply: pageOf(TimelineEntry),
    run: async ({ user, params, query }) => {
      const { entries, next } = await getTimeline(user, params.id, query.cursor);
      return { items: entries, next };
    },
  }),
  getRevision: get('/load-balancers/{id}/revisions/{number}', {
    summary: 'Read a revision, with what it changed',
    needs: 'viewer',
    reply: RevisionSummary.extend({ document: Document, changes: z.array(FieldChange) }),
    run: ({ user, params }) => getRevision(user, params.id, Number(params.number)),
  }),
  getMoment: get('/load-balancers/{id}/moment', {
    summary: 'Read what was live at a point in time',
    needs: 'viewer',
    query: z.object({ at: GivenTime }),
    reply: z.object({ at: Time, revision: z.int(), document: Document }),
    run: ({ user, params, query }) => getMoment(user, params.id, query.at),
  }),
  compareMoments: get('/load-balancers/{id}/comparison', {
    summary: 'Compare two points in time',
    needs: 'viewer',
    query: z.object({ from: GivenTime, to: GivenTime }),
    reply: z.object({
      changes: z.array(FieldChange),
      unchecked: z.array(z.string()).describe('What could not be compared. It may differ too.'),
    }),
    run: ({ user, params, query }) => compareMoments(user, params.id, query.from, query.to),
  }),
  setMode: put('/load-balancers/{id}/mode', {
    summary: 'Manage a load balancer, or only watch it',
    description: 'It writes nothing to Google.',
    needs: 'editor',
    body: z.strictObject({ mode: Mode }),
    run: ({ user, params, body }) => setMode(user, params.id, body.mode),
  }),
  forgetLoadBalancer: post('/load-balancers/{id}/forget', {
    summary: 'Forget a load balancer',
    description: 'It writes nothing to Google, and its history stays.',
    needs: 'editor',
    run: ({ user, params }) => forgetLoadBalancer(user, params.id),
  }),
};
