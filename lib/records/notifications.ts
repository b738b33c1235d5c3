import type { Link } from '@/lib/model/link';
import type { Time } from '@/lib/model/time';
import type { Cause } from '@/lib/plan/types';
import type { Severity } from './drift';

type LoadBalancerRef = { id: string; name: string };

type AboutChange = { change: { id: string; title: string; isBatch?: true }; loadBalancerName: string };

/** `resource` is a backend service or a target pool. Its endpoints are counted only for its own project. */
export type AboutHealth = {
  loadBalancer: LoadBalancerRef;
  resource: Link;
  healthy?: number;
  total?: number;
  isAbroad?: true;
};

export type ChangeNews =
  | { type: 'review.requested'; author: string }
  | { type: 'approved'; approver: string }
  | { type: 'applied'; appliedBy: string }
  | { type: 'emergency'; appliedBy: string; reason: string }
  /** With `missed`, it was not applied at its set time, and nothing was written. */
  | { type: 'apply.failed'; message: string; missed?: { when: string; author: string } }
  /** `left` and `did-not-help` are a second message: the automatic undo was not done, or things are still worse. */
  | { type: 'change.worsened'; message: string; undo: 'offered' | 'automatic' | 'left' | 'did-not-help' };

/** `aborting` is not back yet, and `stuck` has failed to go back. */
export type RolloutNews = { by: string; message: string } & (
  | { type: 'rollout.stopped'; outcome: 'paused' | 'aborting' | 'stuck' | 'back' }
  | { type: 'rollout.waiting' }
  | { type: 'rollout.finished' }
);

/** It holds no field's value, except what belongs in public DNS: a message leaves the console, and values may be private. */
export type NotificationEvent =
  | {
      type: 'drift.detected';
      /** Absent in events that an earlier release stored, and with `isAbroad`. */
      driftId?: string;
      loadBalancer: LoadBalancerRef;
      resource: Link;
      path: string;
      severity: Severity;
      consequence?: string;
      /** Who may have made the change. Empty where nobody is known. */
      suspects: string[];
      /** The resource is in another project, which keeps the field, the consequence and the suspects to itself. */
      isAbroad?: true;
    }
  | ({ type: 'unhealthy' } & AboutHealth)
  /** `gone` says that it didn't heal: it was deleted, or is no longer checked. */
  | ({ type: 'recovered'; gone?: boolean } & AboutHealth)
  | { type: 'appeared'; loadBalancer: LoadBalancerRef; addresses: string[]; suspects: string[] }
  | (ChangeNews & AboutChange)
  | (RolloutNews & AboutChange)
  | {
      type: 'certificate.expiring';
      loadBalancer: LoadBalancerRef;
      resource: Link;
      expiresAt: Time;
      /** Why Plumbline can no longer read the certificate. `expiresAt` is then from its last read. */
      unread?: string;
    }
  | {
      type: 'certificate.failed';
      loadBalancer: LoadBalancerRef;
      resource: Link;
      title: string;
      /** Google will not try again. */
      isFinal: boolean;
      /** One domain's. Absent where Google blames none. */
      cause?: Cause;
    };

export type Topic = NotificationEvent['type'];

export const CHANNEL_KINDS = ['slack', 'webhook', 'pagerduty'] as const;

export type ChannelKind = (typeof CHANNEL_KINDS)[number];

export type DeliveryStatus = 'pending' | 'delivered' | 'failed';

/** `status` is the receiver's HTTP status, where it answered. */
export type Attempt = { at: Time; status?: number; error?: string };
