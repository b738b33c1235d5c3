// PagerDuty's Events API v2. A problem is an alert, and other news is a change event, which pages nobody.
import type { Severity } from '@/lib/records/drift';
import type { NotificationEvent } from '@/lib/records/notifications';
import { sha256 } from '../secrets/bearer';
import { describeEvent, shortened, type Announced, type Message, type Sender } from './wording';

type Urgency = 'critical' | 'error' | 'warning' | 'info';

/** Events with the same `about` are one alert. */
type Alert = { about: string[]; severity: Urgency };

const SUMMARY_CHARACTERS = 1_024;

const DRIFT_URGENCY: Record<Severity, Urgency> = {
  critical: 'critical',
  high: 'error',
  medium: 'warning',
  low: 'info',
};

function alertOf(event: NotificationEvent): Alert | undefined {
  switch (event.type) {
    case 'unhealthy':
    case 'recovered':
      return { about: ['health', event.loadBalancer.id, event.resource], severity: 'critical' };
    case 'drift.detected':
      return { about: ['drift', event.resource, event.path], severity: DRIFT_URGENCY[event.severity] };
    case 'appeared':
      return { about: [event.type, event.loadBalancer.id], severity: 'warning' };
    case 'certificate.expiring':
      return { about: [event.type, event.resource], severity: 'warning' };
    case 'certificate.failed':
      return { about: [event.type, event.resource], severity: 'error' };
    case 'emergency':
      return { about: [event.type, event.change.id], severity: 'warning' };
    case 'apply.failed':
    case 'change.worsened':
      return { about: [event.type, event.change.id], severity: 'error' };
    case 'rollout.stopped':
      if (event.outcome === 'back') return undefined;
      return {
        about: [event.type, event.change.id, event.outcome],
        severity: event.outcome === 'stuck' ? 'critical' : 'warning',
      };
    case 'rollout.waiting':
    case 'rollout.finished':
    case 'review.requested':
    case 'approved':
    case 'applied':
      return undefined;
  }
}

export function pagerDutyMessage({ project, origin }: Sender, { at, event }: Announced): Message {
  const { summary: words, page } = describeEvent(event, at);
  const source = project.name;
  const summary = shortened(`${source}: ${words.replaceAll('\n', ' ')}`, SUMMARY_CHARACTERS);
  const payload = { summary, source, timestamp: at.toISOString(), custom_details: event };
  const alert = alertOf(event);
  if (!alert) return { summary, body: JSON.stringify({ payload, links: linksTo(origin + page) }) };
  const alertKey = keyOf([project.id, ...alert.about]);
  if (event.type === 'recovered') return pagerDutyResolve(alertKey, summary);
  const body = trigger(alertKey, { ...payload, severity: alert.severity, class: event.type }, origin + page);
  const drift = event.type === 'drift.detected' && { driftLink: event.resource, driftId: event.driftId };
  return { summary, alertKey, ...drift, body: JSON.stringify(body) };
}

export const pagerDutyResolve = (alertKey: string, summary: string): Message => ({
  summary,
  alertKey,
  body: JSON.stringify({ event_action: 'resolve', dedup_key: alertKey }),
});

export function pagerDutyTest(title: string, line: { summary: string; url: string }): Message {
  const payload = { summary: `${title}. ${line.summary}`, source: 'Plumbline', severity: 'info' };
  const body = trigger(keyOf(['test', crypto.randomUUID()]), payload, line.url);
  return { summary: title, body: JSON.stringify(body) };
}

/** The integration key is a secret, so it joins a body only as that is sent. */
export function pagerDutyRequest(
  url: string,
  routingKey: string,
  stored: string,
): { url: URL; body: string } {
  const event = JSON.parse(stored);
  return {
    url: event.event_action ? new URL(url) : new URL('change/enqueue', url),
    body: JSON.stringify({ routing_key: routingKey, ...event }),
  };
}

/** PagerDuty takes 255 characters, and a link alone can have more. */
const keyOf = (about: string[]): string => `plumbline-${sha256(JSON.stringify(about))}`;

const linksTo = (href: string): object[] => [{ href, text: 'Open in Plumbline' }];

const trigger = (alertKey: string, payload: object, url: string): object => ({
  event_action: 'trigger',
  dedup_key: alertKey,
  payload,
  client: 'Plumbline',
  client_url: url,
  links: linksTo(url),
});
