import type { ChangeStatus } from '@/lib/change/life';
import type { Verdict } from '@/lib/model/health';
import type { Link } from '@/lib/model/link';
import type { Time } from '@/lib/model/time';
import type { EmergencyVerdict } from '@/lib/records/on-call';
import type { Permission } from './common';
import type { ProjectRef } from './projects';

export const DRAIN_STATES = {
  proposed: 'Waits for approval',
  approved: 'Ready to apply',
  frozen: 'Waits for a freeze or window',
  queued: 'Queued',
  draining: 'Draining',
  drained: 'Drained',
  'drained-in-yours': 'Drained in your projects',
  partly: 'Partly drained',
  serving: 'Not drained',
  unknown: 'Not known',
  undraining: 'Undraining',
  ended: 'Ended',
  withdrawn: 'Withdrawn',
};

export type DrainState = keyof typeof DRAIN_STATES;

export type DrainBackend = {
  group: Link;
  /** Its capacity scaler now, or when it was last seen. */
  scaler: number;
  /** What this sets it to. Absent where it stays as it is. */
  to?: number;
  /** The value that an undrain restores. */
  before?: number;
  /** Why it stays as it is. */
  reason?: string;
};

/** One service, target pool or rule with a target instance, with its backends in the place. */
export type DrainService = {
  project: ProjectRef;
  service: Link;
  loadBalancer?: { id: string; name: string };
  /** A backend is left out only because its load balancer is watched, and no known tool writes that. */
  isAdoptable?: boolean;
  backends: DrainBackend[];
  /** Why Google did not say what it is now. Its scalers are then those of the last scan. */
  unread?: string;
  /** Of the backends that remain. For an undrain, of those that come back. */
  health?: Verdict & { groups: Link[] };
  /** Nothing that remains is known to be healthy, so it is drained only if it is named. */
  needsConsent?: boolean;
};

export type DrainPreview = {
  title: string;
  /** It would run without approval. */
  atOnce: boolean;
  may: { atOnce: Permission; propose: Permission };
  services: DrainService[];
  /** An active drain that keeps some of these backends at 0. */
  drainedBy?: { id: string; title: string };
  /** What this cannot know about. */
  limits: string[];
};

export type DrainSummary = {
  id: string;
  title: string;
  place: string;
  state: DrainState;
  /** Why it is queued or not known, or why an undrain has not ended it. */
  detail?: string;
  /** Of the backends in the place, in the reader's projects. */
  drained: number;
  total: number;
  authorName: string;
  reason: string;
  isEmergency: boolean;
  /** The batch that is at work, or was last: the drain's own, or its undrain. */
  batch: { id: string; status: ChangeStatus; isUndrain: boolean };
  mayUndrain: Permission;
  createdAt: Time;
};

export type DrainView = DrainSummary & { services: DrainService[]; limits: string[] };

/** A region or a zone that has backends. */
export type DrainPlace = { place: string; region: string; backends: number; drained: number };

export type EmergencyView = {
  id: string;
  subjectId: string;
  /** The path of the page that shows it. */
  page: string;
  title: string;
  reason: string;
  userName: string;
  at: Time;
  /** The reader's projects in which it has had no review. */
  awaitedIn: string[];
  reviews: { verdict: EmergencyVerdict; comment: string; userName: string; at: Time; projects: string[] }[];
  mayReview: Permission;
};
