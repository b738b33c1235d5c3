import { STATUS_CODES } from 'node:http';
import { setTimeout as pause } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';
import { findChannel, updateChannel, type ChannelRow } from '@/lib/db/channels';
import {
  findDueDelivery,
  hasForerunner,
  isOvertaken,
  reschedule,
  storeAttempts,
  type DeliveryRow,
} from '@/lib/db/deliveries';
import type { Attempt, ChannelKind } from '@/lib/records/notifications';
import { audit, PLUMBLINE } from '../audit';
import { isRefusal } from '../refusal';
import { runtime } from '../runtime';
import { openDestination } from './destination';
import { pagerDutyRequest } from './pagerduty';
import { post, POST_TIMEOUT_SECONDS } from './post';

const HOUR = 3_600;
/** The wait after each failed attempt: a day and a half in all. */
const RETRY_SECONDS = [5, 30, 300, 1_800, 2 * HOUR, 5 * HOUR, 10 * HOUR, 18 * HOUR];
const GONE = 410;
const FINAL_STATUSES: Record<ChannelKind, number[]> = {
  slack: [400, 403, 404],
  pagerduty: [400],
  webhook: [],
};
/** Slack takes one message a second, and may not show those that come faster. */
const SLACK_PAUSE_MS = 1_000;

type Outcome = Omit<Attempt, 'at'> & { final?: boolean; retryAfterSeconds?: number };

const inSeconds = (seconds: number): Date => new Date(Date.now() + seconds * 1000);

/** If the console dies during an attempt, the delivery falls due again then. */
export const heldUntil = (): Date => inSeconds(8 * POST_TIMEOUT_SECONDS);

/** Sends what is due, oldest first. A failure ends the turn, so that a dead receiver doesn't keep a worker. */
export async function deliverDue(channelId: string): Promise<void> {
  while (!runtime().stopping.aborted) {
    const channel = await findChannel(channelId);
    const delivery = await findDueDelivery(channelId);
    if (!channel || !delivery) return;
    // If a resolve arrived before its trigger, the alert would stay open.
    if (await hasForerunner(delivery, heldUntil())) {
      await reschedule(delivery, inSeconds(RETRY_SECONDS[0]));
      continue;
    }
    if (!(await reschedule(delivery, heldUntil()))) return;
    const { status } = await attempt(channel, delivery, RETRY_SECONDS[delivery.attempts.length]);
    if (status !== 'delivered') return;
    if (channel.kind === 'slack' && (await findDueDelivery(channelId))) await pause(SLACK_PAUSE_MS);
  }
}

/** Sends a delivery that the caller holds. Without `retrySeconds`, a failure is final. */
export async function attempt(
  channel: ChannelRow,
  delivery: DeliveryRow,
  retrySeconds?: number,
): Promise<DeliveryRow> {
  const at = new Date().toISOString();
  const { final, retryAfterSeconds = 0, ...result } = await send(channel, delivery).catch(failureOf);
  const dueAt =
    result.error && !final && retrySeconds
      ? inSeconds(Math.max(retrySeconds, Math.min(retryAfterSeconds, HOUR)))
      : null;
  const status = dueAt ? 'pending' : result.error ? 'failed' : 'delivered';
  const after: DeliveryRow = {
    ...delivery,
    status,
    dueAt,
    attempts: [...delivery.attempts, { at, ...result }],
  };
  await storeAttempts(after);
  if (result.status === GONE) {
    await updateChannel(channel.id, { pausedBecause: 'The receiver answered 410 Gone.' });
    await audit(
      PLUMBLINE,
      'channel.update',
      `Paused the channel ${channel.name}: its receiver is gone.`,
      channel,
    );
  }
  return after;
}

async function send(channel: ChannelRow, delivery: DeliveryRow): Promise<Outcome> {
  if (await isOvertaken(delivery))
    return { error: 'It was not sent, because a later event about the same alert has arrived.', final: true };
  const { url: address, signingSecret, routingKey } = await openDestination(channel);
  const { url, body } = routingKey
    ? pagerDutyRequest(address, routingKey, delivery.body)
    : { url: new URL(address), body: delivery.body };
  const headers = signingSecret ? signatureHeaders(signingSecret, delivery.id, body) : {};
  const { status, retryAfterSeconds } = await post(url, headers, body);
  if (status >= 200 && status < 300) return { status };
  const advice = status >= 300 && status < 400 ? ' Redirects are not followed.' : '';
  return {
    status,
    error: `The receiver answered ${[status, STATUS_CODES[status]].join(' ').trim()}.${advice}`,
    final: status === GONE || FINAL_STATUSES[channel.kind].includes(status),
    retryAfterSeconds,
  };
}

function signatureHeaders(secret: string, id: string, body: string): Record<string, string> {
  const now = new Date();
  return {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Webhook(secret).sign(id, now, body),
  };
}

const NETWORK_FAILURES: Record<string, string> = {
  ABORT_ERR: `The receiver did not answer within ${POST_TIMEOUT_SECONDS} seconds.`,
  ECONNREFUSED: 'The receiver refused the connection.',
  ECONNRESET: 'The receiver closed the connection without answering.',
  ENOTFOUND: 'The host name does not resolve.',
};

/** Only an error's code is kept: its message might quote the address. */
function failureOf(error: NodeJS.ErrnoException): Outcome {
  const code = error.code ?? error.name;
  if (isRefusal(error)) return { error: error.message, final: true };
  return { error: NETWORK_FAILURES[code] ?? `The receiver could not be reached (${code}).` };
}
