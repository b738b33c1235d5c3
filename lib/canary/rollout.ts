import type { Verdict } from '@/lib/model/health';
import type { JsonObject } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import type { TypeCode } from '@/lib/model/load-balancer-types';
import type { Resource } from '@/lib/model/resource';
import type { Time } from '@/lib/model/time';
import type { Stage } from '@/lib/plan/migration';

export const MOST_STAGES = 10;
export const LONGEST_STAGE_MINUTES = 1_440;

/** The types that can split a route by weight, and that Cloud Monitoring reports on. */
export const SPLITTING_TYPES: TypeCode[] = ['GA', 'RA', 'IA', 'XA'];

export const ACTIVE_PHASES = ['running', 'paused', 'aborting'] as const;
export const PHASES = [...ACTIVE_PHASES, 'aborted', 'finished', 'withdrawn'] as const;

export type Phase = (typeof PHASES)[number];

export const isActive = (phase: string): boolean => ACTIVE_PHASES.some((one) => one === phase);

/** `stopped` is a stage that could not be applied, and `no-way-back` a bad stage whose old service is down too. */
export const PAUSE_CAUSES = ['person', 'edited', 'stopped', 'no-way-back', 'restored'] as const;

export type PauseCause = (typeof PAUSE_CAUSES)[number];

/** With no `minutes`, a stage lasts until a person presses Next. */
export type Gate = { minutes?: number };

export type RouteMove = {
  kind: 'route';
  urlMap: Link;
  /** The route's path in its map, by keys. It is empty for the map's default. */
  route: string;
  /** The requests that it takes, in words. */
  label: string;
  from: Link;
  to: Link;
  /** The route as it was, for the way back to take its destination from. */
  original: JsonObject;
  /** The rest of the route as it was live, to tell when somebody edits it. */
  rest: Resource;
  stages: (Gate & { percent: number })[];
};

export type MigrationPlace = { stage: Stage; percentage?: number };

export type MigrationMove = { kind: 'migration'; start: MigrationPlace; stages: (Gate & MigrationPlace)[] };

export type Move = RouteMove | MigrationMove;

export type Figures = { requests: number; errors: number; medianMs?: number; p95Ms?: number };

/** Only `fine` lets a stage pass automatically. `unknown` is never a pass. */
export const STAGE_VERDICTS = ['fine', 'worse', 'unhealthy', 'unknown'] as const;

/** The result of one check of a stage. */
export type Look = {
  at: Time;
  /** How many stages had been applied. */
  stage: number;
  /** The new service's percentage of the route. Absent for a migration, and where the route leads elsewhere. */
  share?: number;
  verdict: (typeof STAGE_VERDICTS)[number];
  detail: string;
  /** `isEarlier` where the old figures are from before the stage. */
  compared?: { minutes: number; isEarlier: boolean; old: Figures; next: Figures };
  health?: { old?: Verdict; next: Verdict };
  /** Since when the new service has had no healthy endpoint. */
  downSince?: Time;
};
