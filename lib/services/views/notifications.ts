import type { Time } from '@/lib/model/time';
import type { Severity } from '@/lib/records/drift';
import type { Attempt, ChannelKind, DeliveryStatus, Topic } from '@/lib/records/notifications';
import type { Permission } from './common';
import type { ProjectRef } from './projects';

export const TOPICS: Record<Topic, string> = {
  unhealthy: 'Unhealthy backends',
  recovered: 'Recovered backends',
  'drift.detected': 'Drift',
  appeared: 'New public load balancers',
  'review.requested': 'Review requests',
  approved: 'Approved changes',
  applied: 'Applied changes',
  emergency: 'Emergency applies',
  'apply.failed': 'Failed applies',
  'change.worsened': 'Trouble after a change',
  'rollout.stopped': 'Paused and aborted rollouts',
  'rollout.waiting': 'Rollouts that need a decision',
  'rollout.finished': 'Finished rollouts',
  'certificate.expiring': 'Expiring certificates',
  'certificate.failed': 'Failed certificates',
};

export const ALL_TOPICS = Object.keys(TOPICS) as Topic[];

/** A PagerDuty alert wakes somebody, so its default topics are only outages. */
export const defaultTopicsOf = (kind: ChannelKind): Topic[] =>
  kind === 'pagerduty' ? ['unhealthy', 'recovered'] : ALL_TOPICS;

export const PAGERDUTY_URL = 'https://events.pagerduty.com/v2/enqueue';

export type ChannelView = {
  id: string;
  /** Absent where it covers all projects. */
  project?: ProjectRef;
  name: string;
  kind: ChannelKind;
  /** The rest of the address is a secret. */
  host: string;
  topics: Topic[];
  leastSeverity: Severity;
  pausedBecause?: string;
  lastDelivery?: { status: DeliveryStatus; at: Time };
  mayManage: Permission;
};

export type DeliveryView = {
  id: string;
  channel: { id: string; name: string };
  /** Absent for a test of a channel that covers all projects. */
  project?: ProjectRef;
  summary: string;
  status: DeliveryStatus;
  /** Oldest first. */
  attempts: Attempt[];
  nextAttemptAt?: Time;
  createdAt: Time;
};
