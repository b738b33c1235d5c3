import { groupBy } from '@/lib/model/group-by';
import { SEVERITIES } from '@/lib/records/drift';
import type { ChannelKind, NotificationEvent, Topic } from '@/lib/records/notifications';
import { urls } from '@/lib/urls';
import { pagerDutyMessage, pagerDutyTest } from './pagerduty';
import { describeEvent, headline, shortened, type Announced, type Message, type Sender } from './wording';

/** A test of a channel that covers all projects comes from none. */
type TestSender = Omit<Sender, 'project'> & Partial<Sender>;

/** Slack takes 50 blocks, and an event needs two. */
const SLACK_EVENTS = 20;
const SLACK_HEADER_CHARACTERS = 150;
const SLACK_SECTION_CHARACTERS = 3_000;
/** With the envelope, a body stays under the 20 kB that Standard Webhooks recommends. */
const WEBHOOK_EVENT_BYTES = 19_000;

/** Builds the messages for one kind of channel. The events are given oldest first. */
export function compose(kind: ChannelKind, sender: Sender, announced: Announced[]): Message[] {
  if (kind === 'pagerduty') return announced.map((one) => pagerDutyMessage(sender, one));
  const worstFirst = announced.toSorted((one, other) => rankOf(one.event) - rankOf(other.event));
  return [...groupBy(worstFirst, ({ event }) => event.type)].flatMap(([topic, events]) =>
    composeTopic(kind, sender, topic, events),
  );
}

export const rankOf = (event: NotificationEvent): number =>
  'severity' in event ? SEVERITIES.indexOf(event.severity) : 0;

function composeTopic(kind: ChannelKind, sender: Sender, topic: Topic, announced: Announced[]): Message[] {
  const events = announced.map(({ id, at, event }) => {
    const { summary, page } = describeEvent(event, at);
    return { id, at: at.toISOString(), summary, url: sender.origin + page, ...event };
  });
  const titleOf = ({ length }: unknown[]): string => headline(topic, length, sender.project.name);
  if (kind === 'webhook')
    return inBatches(events).map((batch) => webhookMessage(sender, topic, titleOf(batch), batch));

  const lines = events.slice(0, SLACK_EVENTS);
  if (events.length <= SLACK_EVENTS) return [slackMessage(titleOf(events), lines)];
  const list =
    topic === 'drift.detected' ? urls.drift : 'change' in events[0] ? urls.changes : urls.loadBalancers;
  const rest = {
    summary: `And ${events.length - SLACK_EVENTS} more.`,
    url: sender.origin + list({ project: sender.project.id }),
  };
  return [slackMessage(titleOf(events), [...lines, rest])];
}

export function composeTest(kind: ChannelKind, sender: TestSender, userName: string): Message {
  const title = `A test from ${sender.project?.name ?? 'Plumbline'}`;
  const line = {
    summary: `${userName} sent this to check the channel.`,
    url: sender.origin + urls.notifications({ project: sender.project?.id }),
  };
  if (kind === 'pagerduty') return pagerDutyTest(title, line);
  return kind === 'slack' ? slackMessage(title, [line]) : webhookMessage(sender, 'test', title, [line]);
}

function webhookMessage({ project }: TestSender, type: string, summary: string, events: object[]): Message {
  const payload = { type, timestamp: new Date().toISOString(), data: { summary, project, events } };
  return { summary, body: JSON.stringify(payload) };
}

function inBatches<Event>(events: Event[]): Event[][] {
  const batches: Event[][] = [];
  let bytes = Infinity;
  for (const event of events) {
    const size = Buffer.byteLength(JSON.stringify(event)) + 1;
    if (bytes + size > WEBHOOK_EVENT_BYTES) {
      batches.push([]);
      bytes = 0;
    }
    batches[batches.length - 1].push(event);
    bytes += size;
  }
  return batches;
}

/** Slack's markup has no escape for `*` or `_`, so whatever a person wrote goes in `plain_text`. */
function slackMessage(summary: string, lines: { summary: string; url: string }[]): Message {
  const blocks = [
    { type: 'header', text: plainText(summary, SLACK_HEADER_CHARACTERS) },
    ...lines.flatMap((line) => [
      { type: 'section', text: plainText(line.summary, SLACK_SECTION_CHARACTERS) },
      {
        type: 'context',
        elements: [{ type: 'mrkdwn', text: `<${escapeSlack(line.url)}|Open in Plumbline>` }],
      },
    ]),
  ];
  return { summary, body: JSON.stringify({ text: escapeSlack(summary), blocks }) };
}

const plainText = (text: string, longest: number): object => ({
  type: 'plain_text',
  text: shortened(text, longest),
  emoji: false,
});

const escapeSlack = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
