import { z } from 'zod';
import { mockServer } from './mock-server';

export const ROUTING_KEY = 'c0ffee'.padEnd(32, '0');

const routing_key = z.literal(ROUTING_KEY);
const dedup_key = z.string().min(1).max(255);
const links = z.array(z.strictObject({ href: z.url(), text: z.string().optional() })).optional();
const details = {
  summary: z.string().min(1).max(1_024),
  timestamp: z.iso.datetime({ offset: true }).optional(),
  custom_details: z.looseObject({}).optional(),
};

/** The requests of the Events API v2, as PagerDuty documents them. */
const EVENTS = {
  '/v2/enqueue': z.discriminatedUnion('event_action', [
    z.strictObject({ event_action: z.enum(['acknowledge', 'resolve']), routing_key, dedup_key }),
    z.strictObject({
      event_action: z.literal('trigger'),
      routing_key,
      dedup_key: dedup_key.optional(),
      client: z.string().optional(),
      client_url: z.url().optional(),
      links,
      payload: z.strictObject({
        ...details,
        source: z.string().min(1),
        severity: z.enum(['critical', 'error', 'warning', 'info']),
        component: z.string().optional(),
        group: z.string().optional(),
        class: z.string().optional(),
      }),
    }),
  ]),
  '/v2/change/enqueue': z.strictObject({
    routing_key,
    links,
    payload: z.strictObject({ ...details, source: z.string().optional() }),
  }),
};

/** Stands in for PagerDuty on loopback. `open` has the alerts by their keys. Set `failure` to answer with a status. */
export async function mockPagerDuty() {
  const pagerDuty = { open: new Map(), triggered: new Set(), changes: [], failure: undefined, url: '' };
  const { url } = await mockServer(({ path, body }) => {
    if (pagerDuty.failure) return [pagerDuty.failure, ''];
    const { data: event, error } = EVENTS[path].safeParse(JSON.parse(body));
    if (error) return [400, { status: 'invalid event', message: error.message }];
    if (!event.event_action) pagerDuty.changes.push(event.payload);
    if (event.event_action === 'trigger') {
      pagerDuty.open.set(event.dedup_key, event.payload);
      pagerDuty.triggered.add(event.dedup_key);
    }
    if (event.event_action === 'resolve') pagerDuty.open.delete(event.dedup_key);
    return [202, { status: 'success', message: 'Event processed', dedup_key: event.dedup_key }];
  });
  return Object.assign(pagerDuty, { url: `${url}/v2/enqueue` });
}
