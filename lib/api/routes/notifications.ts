import { z } from 'zod';
import { CHANNEL_KINDS } from '@/lib/records/notifications';
import {
  addChannel,
  channelEditSchema,
  editChannel,
  listChannels,
  newChannelSchema,
  removeChannel,
} from '@/lib/services/notifications/channels';
import { listDeliveries, resendDelivery, testChannel } from '@/lib/services/notifications/deliveries';
import { ALL_TOPICS } from '@/lib/services/views/notifications';
import { pageOf, PageQuery, slice } from '../paging';
import { del, get, patch, post } from '../route';
import { Id, named, NamedRef, oneOf, ProjectRef, Severity, Time } from '../schemas/common';

const DeliveryStatus = oneOf('pending', 'delivered', 'failed');

const Channel = NamedRef.extend({
  project: ProjectRef.optional().describe('Absent where it covers all projects.'),
  kind: oneOf(...CHANNEL_KINDS),
  host: z.string().describe('The rest of the address is never returned.'),
  topics: z.array(oneOf(...ALL_TOPICS)),
  leastSeverity: Severity,
  pausedBecause: z.string().optional(),
  lastDelivery: z.object({ status: DeliveryStatus, at: Time }).optional(),
}).meta({ id: 'Channel' });

const NewChannel = Channel.extend({
  signingSecret: z.string().optional().describe('For a webhook. It is returned only once.'),
});

const Delivery = named('Delivery', {
  id: z.string().describe('Its `webhook-id`.'),
  channel: NamedRef,
  project: ProjectRef.optional().describe('Absent for a test of a channel that covers all projects.'),
  summary: z.string(),
  status: DeliveryStatus,
  attempts: z.array(z.object({ at: Time, status: z.int().optional(), error: z.string().optional() })),
  nextAttemptAt: Time.optional(),
  createdAt: Time,
});

export const NOTIFICATION_ROUTES = {
  listChannels: get('/channels', {
    summary: 'List channels',
    needs: 'viewer',
    query: PageQuery.extend({ projectId: Id.optional() }),
    reply: pageOf(Channel),
    run: async ({ user, query }) => slice(await listChannels(user, query.projectId), query),
  }),
  addChannel: post('/projects/{id}/channels', {
    summary: 'Add a channel',
    needs: 'administrator',
    body: newChannelSchema,
    reply: NewChannel,
    status: 201,
    run: ({ user, params, body }) => addChannel(user, params.id, body),
  }),
  addChannelForAll: post('/channels', {
    summary: 'Add a channel that covers all projects',
    description: 'It also covers projects that are added later. It never covers the sandbox.',
    needs: 'console administrator',
    body: newChannelSchema,
    reply: NewChannel,
    status: 201,
    run: ({ user, body }) => addChannel(user, null, body),
  }),
  editChannel: patch('/channels/{id}', {
    summary: 'Change, pause or resume a channel',
    needs: 'administrator',
    body: channelEditSchema,
    reply: Channel,
    run: ({ user, params, body }) => editChannel(user, params.id, body),
  }),
  removeChannel: del('/channels/{id}', {
    summary: 'Delete a channel',
    needs: 'administrator',
    run: ({ user, params }) => removeChannel(user, params.id),
  }),
  testChannel: post('/channels/{id}/test', {
    summary: 'Send a test message',
    needs: 'administrator',
    reply: Delivery,
    run: ({ user, params }) => testChannel(user, params.id),
  }),
  listDeliveries: get('/deliveries', {
    summary: 'Read the delivery log, newest first',
    needs: 'viewer',
    query: PageQuery.extend({ projectId: Id.optional(), channelId: Id.optional() }),
    reply: pageOf(Delivery),
    run: ({ user, query }) => listDeliveries(user, query),
  }),
  resendDelivery: post('/deliveries/{id}/resend', {
    summary: 'Send a failed delivery again',
    needs: 'administrator',
    reply: Delivery,
    run: ({ user, params }) => resendDelivery(user, params.id),
  }),
};
