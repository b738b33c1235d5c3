import type { Link } from '@/lib/model/link';
import type { Time } from '@/lib/model/time';
import type { Traffic } from '@/lib/model/traffic';

/** Why Google's data cannot be shown. `role` would let Plumbline in. */
export type Unavailable = { unavailable: string; role?: string };

/** An apply or a drift. `page` is where the console shows it. */
export type TrafficMark = { kind: 'apply' | 'drift'; at: Time; title: string; page: string };

type Period = {
  from: Time;
  to: Time;
  /** The project is not in Google Cloud. */
  simulated: boolean;
};

export type TrafficView = Period & {
  /** Oldest first. */
  marks: TrafficMark[];
  /** There are earlier marks in the period, which only the timeline has. */
  hasMoreMarks: boolean;
  /** Google's console, filtered to this load balancer. */
  links: { metrics?: string; logs?: string };
} & (Traffic | Unavailable);

/** A field to look at. `value` is absent where it is unset, or is no single value. */
export type SettingToCheck = { resource: Link; path: string; value?: string };

/** The failures of one service that Google gives one reason for. */
export type FailureGroup = {
  /** Google's `statusDetails`, or the most exact part of its `proxyStatus`. Empty where it gave none. */
  detail: string;
  service: string;
  count: number;
  statuses: number[];
  firstAt: Time;
  lastAt: Time;
  /** A few of the URLs, without their queries. */
  examples: string[];
  meaning: string;
  advice: string;
  settings: SettingToCheck[];
  /** Open drift in those settings, newest first. */
  handEdits: { id: string; resource: Link; path: string; foundAt: Time }[];
};

export type Failures = {
  /** The most frequent first. */
  groups: FailureGroup[];
  /** The period has more entries than were read, or Logging had not finished searching it. */
  isPartial: boolean;
  readAt: Time;
};

export type FailuresView = Period & {
  /** The services that log less than all requests, each with its share. */
  partlyLogged: { service: string; share: number }[];
  logsUrl?: string;
} & (Failures | Unavailable);
