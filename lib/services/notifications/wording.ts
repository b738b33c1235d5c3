import { labelOfPath } from '@/lib/catalog/describe-value';
import type { AnnouncementRow } from '@/lib/db/announcements';
import { partsOf } from '@/lib/model/link';
import { causeLines } from '@/lib/plan/certificate-trouble';
import type { NotificationEvent, Topic } from '@/lib/records/notifications';
import { urls } from '@/lib/urls';
import type { ProjectRef } from '../views/projects';

export interface Message {
  summary: string;
  body: string;
  alertKey?: string;
  /** What the drift alert that it opens is about. */
  driftLink?: string;
  driftId?: string;
}

export interface Sender {
  project: ProjectRef;
  /** The console's own address. */
  origin: string;
}

export type Announced = Pick<AnnouncementRow, 'id' | 'at' | 'event'>;

const pageOf = ({ id, isBatch }: { id: string; isBatch?: true }): string =>
  isBatch ? urls.batch(id) : urls.change(id);

const ABOUT_UNDO = {
  offered: 'You can undo it from its page.',
  automatic: 'Plumbline will try to undo it, as its author asked.',
  left: 'It could not be undone automatically, so a person must decide.',
  'did-not-help': 'Plumbline undid it, and they are still worse. Look for another cause.',
};

/** An event in a sentence or two, and the page that shows it. */
export function describeEvent(event: NotificationEvent, at: Date): { summary: string; page: string } {
  switch (event.type) {
    case 'drift.detected': {
      const { driftId, loadBalancer, resource, path, severity, consequence, suspects } = event;
      const { collection, name, project } = partsOf(resource);
      if (event.isAbroad)
        return {
          summary: `${loadBalancer.name}: ${name}, which it uses in the project ${project}, has drifted (${severity}).`,
          page: urls.loadBalancer(loadBalancer.id),
        };
      const what = path ? `${labelOfPath(collection, path)} of ${name}` : name;
      const who = suspects.length > 0 ? `Changed by ${suspects.join(' or ')}.` : 'Who changed it is unknown.';
      const effect = consequence ? ` ${consequence.replace(/\.?$/, '.')}` : '';
      return {
        summary: `${loadBalancer.name}: ${what} has drifted (${severity}).${effect} ${who}`,
        page: driftId ? urls.oneDrift(driftId) : urls.loadBalancer(loadBalancer.id),
      };
    }
    case 'unhealthy':
    case 'recovered': {
      const { loadBalancer, resource } = event;
      const { name, project } = partsOf(resource);
      const [service, count] = event.isAbroad
        ? [`${name}, which it uses in the project ${project},`, '']
        : [name, `. Healthy endpoints: ${event.healthy} of ${event.total}`];
      const state =
        event.type === 'recovered' && event.gone
          ? 'is no longer checked: it was deleted, or Plumbline no longer watches it'
          : `${event.type === 'recovered' ? 'has recovered' : 'is unhealthy'}${count}`;
      return {
        summary: `${loadBalancer.name}: ${service} ${state}.`,
        page: urls.loadBalancer(loadBalancer.id),
      };
    }
    case 'appeared': {
      const { loadBalancer, addresses, suspects } = event;
      const where = addresses.length > 0 ? `, at ${addresses.join(' and ')}` : '';
      const who = suspects.length > 0 ? `Made by ${suspects.join(' or ')}.` : 'Who made it is unknown.';
      return {
        summary: `${loadBalancer.name} is a new public load balancer${where}. ${who}`,
        page: urls.loadBalancer(loadBalancer.id),
      };
    }
    case 'approved':
      return {
        summary: `${event.loadBalancerName}: ${event.approver} approved “${event.change.title}”. It can be applied.`,
        page: pageOf(event.change),
      };
    case 'applied':
      return {
        summary: `${event.loadBalancerName}: ${event.appliedBy} applied “${event.change.title}”.`,
        page: pageOf(event.change),
      };
    case 'emergency':
      return {
        summary: `${event.loadBalancerName}: ${event.appliedBy} is applying “${event.change.title}” in an emergency. Reason: ${event.reason}`,
        page: pageOf(event.change),
      };
    case 'review.requested':
      return {
        summary: `${event.loadBalancerName}: ${event.author} asks for a review of “${event.change.title}”.`,
        page: pageOf(event.change),
      };
    case 'apply.failed':
      return {
        summary: event.missed
          ? `${event.loadBalancerName}: “${event.change.title}” by ${event.missed.author} was not applied on ${event.missed.when}. ${event.message}`
          : `${event.loadBalancerName}: applying “${event.change.title}” failed. ${event.message}`,
        page: pageOf(event.change),
      };
    case 'change.worsened':
      return {
        summary: `${event.loadBalancerName}: things got worse after “${event.change.title}”. ${ABOUT_UNDO[event.undo]} ${event.message}`,
        page: pageOf(event.change),
      };
    case 'rollout.waiting':
      return {
        summary: `${event.loadBalancerName}: “${event.change.title}” needs a decision. ${event.message}`,
        page: urls.rollout(event.change.id),
      };
    case 'rollout.stopped':
    case 'rollout.finished': {
      const { by, change, loadBalancerName, message } = event;
      const title = `“${change.title}”`;
      const news = {
        paused: `${by} paused ${title}.`,
        aborting: `${by} aborted ${title}. It is rolling back.`,
        stuck: `${title} was aborted, but has not been rolled back.`,
        back: `${title} was aborted and rolled back.`,
        finished: `${title} has finished.`,
      }['outcome' in event ? event.outcome : 'finished'];
      return { summary: `${loadBalancerName}: ${news} ${message}`.trim(), page: urls.rollout(change.id) };
    }
    case 'certificate.expiring': {
      const doubt = event.unread
        ? ` That date is from Plumbline’s last read, so the certificate may have been renewed since. ${event.unread}`
        : '';
      const verb = new Date(event.expiresAt) <= at ? 'expired' : 'expires';
      return {
        summary: `${event.loadBalancer.name}: the certificate ${partsOf(event.resource).name} ${verb} on ${event.expiresAt.slice(0, 10)}.${doubt}`,
        page: urls.loadBalancer(event.loadBalancer.id),
      };
    }
    case 'certificate.failed': {
      const { loadBalancer, title, cause } = event;
      return {
        summary: [`${loadBalancer.name}: ${title}`, ...(cause ? causeLines(cause) : [])].join('\n'),
        page: urls.loadBalancer(loadBalancer.id),
      };
    }
  }
}

const HEADLINES: Record<Topic, [one: string, many: string]> = {
  'drift.detected': ['A field has drifted', 'fields have drifted'],
  unhealthy: ['A backend service is unhealthy', 'backend services are unhealthy'],
  recovered: ['A health alert has ended', 'health alerts have ended'],
  appeared: ['A public load balancer has appeared', 'public load balancers have appeared'],
  'review.requested': ['A change waits for review', 'changes wait for review'],
  approved: ['A change was approved', 'changes were approved'],
  applied: ['A change was applied', 'changes were applied'],
  emergency: ['An emergency apply has started', 'emergency applies have started'],
  'apply.failed': ['An apply failed', 'applies failed'],
  'change.worsened': ['Things got worse after a change', 'reports of trouble after a change'],
  'rollout.stopped': ['A rollout has stopped', 'messages about stopped rollouts'],
  'rollout.waiting': ['A rollout needs a decision', 'rollouts need a decision'],
  'rollout.finished': ['A rollout has finished', 'rollouts have finished'],
  'certificate.expiring': ['A certificate needs renewing', 'certificates need renewing'],
  'certificate.failed': ['A certificate has failed', 'certificate failures'],
};

export function headline(topic: Topic, count: number, projectName: string): string {
  const [one, many] = HEADLINES[topic];
  return `${count === 1 ? one : `${count} ${many}`} in ${projectName}`;
}

export function shortened(text: string, longest: number): string {
  const characters = [...text];
  return characters.length <= longest ? text : `${characters.slice(0, longest - 1).join('')}…`;
}
