import { z } from 'zod';
import {
  deleteChannel,
  findChannel,
  findChannels,
  insertChannel,
  updateChannel,
  type ChannelRow,
} from '@/lib/db/channels';
import { findLastDeliveries } from '@/lib/db/deliveries';
import type { ProjectRow } from '@/lib/db/projects';
import type { User } from '@/lib/records/accounts';
import { SEVERITIES } from '@/lib/records/drift';
import { CHANNEL_KINDS } from '@/lib/records/notifications';
import { idsOf, projectRef } from '../access';
import { audit } from '../audit';
import { readInput, text } from '../input';
import { Refusal } from '../refusal';
import { mayManage, nameOfScope, reachManaged, reachScope, scopesOf } from '../scope';
import { eraseSecret } from '../secrets/vault';
import { ALL_TOPICS, defaultTopicsOf, type ChannelView } from '../views/notifications';
import { newDestination, sealDestination } from './destination';
import { withChannelsOf } from './dispatch';

const MOST_CHANNELS = 20;

const name = text('The name', 80).min(1, 'Give the channel a name.');
const topics = z
  .array(z.enum(ALL_TOPICS, `A topic must be one of ${ALL_TOPICS.join(', ')}.`))
  .min(1, 'Choose at least one topic.');
const leastSeverity = z.enum(SEVERITIES, `The severity must be one of ${SEVERITIES.join(', ')}.`);

export const newChannelSchema = z.strictObject({
  name,
  kind: z.enum(CHANNEL_KINDS, 'The kind must be slack, webhook or pagerduty.'),
  url: text('The address', 2_000)
    .optional()
    .describe('For PagerDuty, give it only if your account is not in the US region.'),
  routingKey: text('The integration key', 100).optional().describe('PagerDuty’s integration key.'),
  topics: topics
    .optional()
    .describe('The default is all topics, or `unhealthy` and `recovered` for PagerDuty.'),
  leastSeverity: leastSeverity.default('low'),
});

export const channelEditSchema = z
  .strictObject({ name, topics, leastSeverity, paused: z.boolean() })
  .partial();

/** Those that cover the user's projects, or one of them. */
export async function listChannels(user: User, projectId?: string): Promise<ChannelView[]> {
  const [projects, forAll] = await scopesOf(user, projectId);
  return channelViews(user, await findChannels(idsOf(projects), { forAll }), projects);
}

/** With no project, it covers them all. This is the only time that the signing secret is given out. */
export async function addChannel(
  user: User,
  projectId: string | null,
  input: unknown,
): Promise<ChannelView & { signingSecret?: string }> {
  const project = await reachScope(user, projectId);
  const { url, routingKey, topics, ...given } = readInput(newChannelSchema, input);
  const destination = newDestination(given.kind, url, routingKey);
  const { host } = new URL(destination.url);
  const channel = await withChannelsOf(projectId, async () => {
    const others = await channelsBeside(projectId);
    if (others.length >= MOST_CHANNELS)
      throw new Refusal(
        'conflict',
        `There can be at most ${MOST_CHANNELS} channels for ${nameOfScope(project)}. Delete one first.`,
      );
    demandFreeName(given.name, others, project);
    const row = await insertChannel({
      ...given,
      topics: topics ?? defaultTopicsOf(given.kind),
      projectId,
      host,
      destination: await sealDestination(destination),
    });
    await audit(user, 'channel.add', `Added the channel ${row.name}, which sends to ${host}.`, row);
    return row;
  });
  const [view] = await channelViews(user, [channel], project ? [project] : []);
  return { ...view, signingSecret: destination.signingSecret };
}

export async function editChannel(user: User, id: string, input: unknown): Promise<ChannelView> {
  const [channel, project] = await reachManaged(user, 'channel', findChannel, id);
  const { paused, ...given } = readInput(channelEditSchema, input);
  const pausedBecause = paused === undefined ? undefined : paused ? `${user.name} paused it.` : null;
  const verb = paused === undefined ? 'Changed' : paused ? 'Paused' : 'Resumed';
  const edited = await withChannelsOf(channel.projectId, async () => {
    const others = (await channelsBeside(channel.projectId)).filter((other) => other.id !== id);
    demandFreeName(given.name, others, project);
    await audit(user, 'channel.update', `${verb} the channel ${channel.name}.`, channel);
    return updateChannel(id, { ...given, pausedBecause });
  });
  const [view] = await channelViews(user, [edited], project ? [project] : []);
  return view;
}

export async function removeChannel(user: User, id: string): Promise<void> {
  const [channel] = await reachManaged(user, 'channel', findChannel, id);
  await withChannelsOf(channel.projectId, async () => {
    await deleteChannel(id);
    await eraseSecret(channel.destination);
    await audit(user, 'channel.delete', `Deleted the channel ${channel.name}.`, channel);
  });
}

const channelsBeside = (projectId: string | null): Promise<ChannelRow[]> =>
  projectId ? findChannels([projectId]) : findChannels([], { forAll: true });

function demandFreeName(wanted: string | undefined, others: ChannelRow[], project?: ProjectRow): void {
  if (others.some((other) => other.name === wanted))
    throw new Refusal(
      'conflict',
      `There is already a channel named ${wanted} for ${nameOfScope(project)}. Choose another name.`,
    );
}

async function channelViews(
  user: User,
  channels: ChannelRow[],
  projects: ProjectRow[],
): Promise<ChannelView[]> {
  const deliveries = await findLastDeliveries(idsOf(channels));
  const byId = new Map<string | null, ProjectRow>(projects.map((project) => [project.id, project]));
  return channels.map((channel) => {
    const [project, last] = [byId.get(channel.projectId), deliveries.get(channel.id)];
    return {
      id: channel.id,
      project: project && projectRef(project),
      name: channel.name,
      kind: channel.kind,
      host: channel.host,
      topics: ALL_TOPICS.filter((topic) => channel.topics.includes(topic)),
      leastSeverity: channel.leastSeverity,
      pausedBecause: channel.pausedBecause ?? undefined,
      lastDelivery: last && { status: last.status, at: last.createdAt.toISOString() },
      mayManage: mayManage(user, project),
    };
  });
}
