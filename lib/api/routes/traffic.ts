import { z } from 'zod';
import { ALL_RANGES, COUNTS, type Count } from '@/lib/model/traffic';
import { getFailures } from '@/lib/services/traffic/failures';
import { getTraffic } from '@/lib/services/traffic/traffic';
import { get } from '../route';
import { GivenTime, Link, oneOf, Time } from '../schemas/common';

const Period = z.object({
  range: z.enum(ALL_RANGES).optional().describe('One hour if it is left out.'),
  until: GivenTime.optional().describe('Now if it is left out.'),
});

const Answer = z.object({
  from: Time,
  to: Time,
  simulated: z.boolean().describe('The project is not in Google Cloud.'),
  unavailable: z.string().optional().describe('Why Google’s data is missing from this reply.'),
  role: z.string().optional().describe('The role that Plumbline’s account lacks.'),
});

const Sample = z.object({
  ...(Object.fromEntries(COUNTS.map((count) => [count, z.number()])) as Record<Count, z.ZodNumber>),
  latency: z
    .array(z.object({ from: z.number(), to: z.number(), count: z.number() }))
    .describe('In milliseconds.'),
});

const FailureGroup = z.object({
  detail: z.string().describe('Google’s status detail. Empty where it gave none.'),
  service: z.string(),
  count: z.int(),
  statuses: z.array(z.int()),
  firstAt: Time,
  lastAt: Time,
  examples: z.array(z.string()),
  meaning: z.string(),
  advice: z.string(),
  settings: z.array(z.object({ resource: Link, path: z.string(), value: z.string().optional() })),
  handEdits: z
    .array(z.object({ id: z.string(), resource: Link, path: z.string(), foundAt: Time }))
    .describe('Open drift in those settings, newest first.'),
});

export const TRAFFIC_ROUTES = {
  getTraffic: get('/load-balancers/{id}/traffic', {
    summary: 'Read its traffic from Cloud Monitoring, by service',
    description: 'Of the `requests`, `errors` got a 5xx, `refused` a 4xx, and `unanswered` no status.',
    needs: 'viewer',
    query: Period,
    reply: Answer.extend({
      counts: z
        .array(oneOf(...COUNTS))
        .optional()
        .describe('The metrics that Google has for this type. The others are 0.'),
      stepSeconds: z.int().optional(),
      delaySeconds: z.int().optional(),
      times: z
        .array(Time)
        .optional()
        .describe('When each step ends. Steps that are not complete are left out.'),
      services: z.array(z.object({ name: z.string(), samples: z.array(Sample) })).optional(),
      marks: z.array(
        z.object({ kind: oneOf('apply', 'drift'), at: Time, title: z.string(), page: z.string() }),
      ),
      hasMoreMarks: z.boolean(),
      links: z.object({ metrics: z.string().optional(), logs: z.string().optional() }),
    }),
    run: ({ user, params, query }) => getTraffic(user, params.id, query),
  }),
  getFailures: get('/load-balancers/{id}/failures', {
    summary: 'Read its latest failures from Cloud Logging, by Google’s reason',
    needs: 'viewer',
    query: Period.extend({
      kind: z
        .enum(['errors', 'refusals'])
        .optional()
        .describe('5xx, which is the default; or 4xx and no answer.'),
    }),
    reply: Answer.extend({
      groups: z.array(FailureGroup).optional(),
      isPartial: z.boolean().optional().describe('The period may have more entries than were read.'),
      readAt: Time.optional(),
      partlyLogged: z.array(z.object({ service: z.string(), share: z.number() })),
      logsUrl: z.string().optional(),
    }),
    run: ({ user, params, query }) => getFailures(user, params.id, query),
  }),
};
