import { z } from 'zod';
import { forgetLoadBalancer, setMode } from '@/lib/services/load-balancers/custody';
import { getBackendHealth } from '@/lib/services/load-balancers/health';
import { compareMoments, getMoment } from '@/lib/services/load-balancers/moments';
import { getLoadBalancer, getRevision, listLoadBalancers } from '@/lib/services/load-balancers/queries';
import { getTimeline } from '@/lib/services/load-balancers/timeline';
import { countIn, PageQuery, pageOf } from '../paging';
import { route } from '../route';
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
import { DriftEvent } from '../schemas/drift';
import { LoadBalancer, LoadBalancerSummary, Mode, RevisionSummary } from '../schemas/load-balancers';

const TimelineEntry = z.object({
  kind: oneOf('revision', 'drift'),
  at: Time,
  revision: RevisionSummary.optional(),
  changeTitle: z.string().optional(),
  event: DriftEvent.extend({ ...FieldAddress.shape, driftId: z.string() }).optional(),
});

const Health = z.object({
  service: Link,
  member: Link,
  healthy: z.int(),
  total: z.int(),
  failing: z.array(z.string()),
  error: z.string().optional().describe('Why Google gave no answer.'),
});

const READS = { method: 'get', needs: 'viewer' } as const;

export const LOAD_BALANCER_ROUTES = [
  route(
    {
      ...READS,
      name: 'listLoadBalancers',
      path: '/load-balancers',
      summary: 'List load balancers, by name',
      query: PageQuery.extend({
        projectId: Id.optional(),
        search: z.string().optional().describe('Part of a name, a host or an address.'),
        state: LoadBalancerSummary.shape.drift.shape.state.optional(),
        mode: Mode.optional(),
        gone: Flag.optional().describe('Those that were deleted or forgotten, in place of the others.'),
      }),
      reply: pageOf(LoadBalancerSummary),
    },
    async ({ user, query: { cursor, limit, ...filter } }) => {
      const skip = countIn(cursor) ?? 0;
      const found = await listLoadBalancers(user, filter, { skip, take: limit + 1 });
      return { items: found.slice(0, limit), next: found.length > limit ? String(skip + limit) : undefined };
    },
  ),
  route(
    {
      ...READS,
      name: 'getLoadBalancer',
      path: '/load-balancers/{id}',
      summary: 'Read a load balancer',
      reply: LoadBalancer,
    },
    ({ user, params }) => getLoadBalancer(user, params.id),
  ),
  route(
    {
      ...READS,
      name: 'getBackendHealth',
      path: '/load-balancers/{id}/health',
      summary: 'Ask Google for the health of its backends',
      reply: z.object({ backends: z.array(Health) }),
    },
    async ({ user, params }) => ({ backends: await getBackendHealth(user, params.id) }),
  ),
  route(
    {
      ...READS,
      name: 'getTimeline',
      path: '/load-balancers/{id}/timeline',
      summary: 'Read its revisions and drift, newest first',
      query: PageQuery.pick({ cursor: true }),
      reply: pageOf(TimelineEntry),
    },
    async ({ user, params, query }) => {
      const { entries, next } = await getTimeline(user, params.id, query.cursor);
      return { items: entries, next };
    },
  ),
  route(
    {
      ...READS,
      name: 'getRevision',
      path: '/load-balancers/{id}/revisions/{number}',
      summary: 'Read a revision, with what it changed',
      reply: RevisionSummary.extend({ document: Document, changes: z.array(FieldChange) }),
    },
    ({ user, params }) => getRevision(user, params.id, Number(params.number)),
  ),
  route(
    {
      ...READS,
      name: 'getMoment',
      path: '/load-balancers/{id}/moment',
      summary: 'Read what was live at a moment',
      query: z.object({ at: GivenTime }),
      reply: z.object({ at: Time, revision: z.int(), document: Document }),
    },
    ({ user, params, query }) => getMoment(user, params.id, query.at),
  ),
  route(
    {
      ...READS,
      name: 'compareMoments',
      path: '/load-balancers/{id}/comparison',
      summary: 'Compare two moments',
      query: z.object({ from: GivenTime, to: GivenTime }),
      reply: z.object({ changes: z.array(FieldChange) }),
    },
    async ({ user, params, query }) => ({
      changes: await compareMoments(user, params.id, query.from, query.to),
    }),
  ),
  route(
    {
      name: 'setMode',
      method: 'put',
      path: '/load-balancers/{id}/mode',
      summary: 'Manage it, or only watch it',
      description: 'It writes nothing to Google.',
      needs: 'editor',
      body: z.strictObject({ mode: Mode }),
    },
    ({ user, params, body }) => setMode(user, params.id, body.mode),
  ),
  route(
    {
      name: 'forgetLoadBalancer',
      method: 'post',
      path: '/load-balancers/{id}/forget',
      summary: 'Forget it',
      description: 'It writes nothing to Google, and its history stays.',
      needs: 'editor',
    },
    ({ user, params }) => forgetLoadBalancer(user, params.id),
  ),
];
