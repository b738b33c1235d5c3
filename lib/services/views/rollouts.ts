import { PHASES, type Look, type PauseCause } from '@/lib/canary/rollout';
import type { RouteChoice } from '@/lib/canary/route-split';
import type { Course } from '@/lib/change/course';
import type { Lack } from '@/lib/change/team-rules';
import type { Link } from '@/lib/model/link';
import type { Time } from '@/lib/model/time';
import type { BatchView } from './batches';
import type { PartView } from './changes';
import type { Permission } from './common';
import type { ProjectRef } from './projects';

export const ROLLOUT_STATUSES = ['proposed', 'approved', 'rejected', ...PHASES] as const;

export type RolloutStatus = (typeof ROLLOUT_STATUSES)[number];

export const ROLLOUT_ACTIONS = ['next', 'pause', 'resume', 'abort', 'withdraw'] as const;

export type RolloutAction = (typeof ROLLOUT_ACTIONS)[number];

export type RolloutSummary = {
  id: string;
  title: string;
  kind: Course['kind'];
  status: RolloutStatus;
  waitsFor?: Lack;
  project: ProjectRef;
  loadBalancer: { id: string; name: string };
  authorName: string;
  /** How many stages have been applied, and how many it has. */
  stage: number;
  total: number;
  /** The new service's percentage of the route at the last look. */
  share?: number;
  /** The way back has been given up, and waits for a person. */
  isStuck: boolean;
  waitsForMe: boolean;
  createdAt: Time;
  finishedAt?: Time;
};

export type StageView = PartView & { minutes?: number; percent?: number };

export type RolloutEventView = { kind: string; userName: string; text: string; at: Time };

export type RolloutView = RolloutSummary & {
  description: string;
  /** Absent for a migration. */
  route?: { urlMap: Link; route: string; label: string; from: Link; to: Link };
  stages: StageView[];
  wayBack: Course['wayBack'];
  /** The changes that an abort has made, oldest first. */
  backChangeIds: string[];
  limits: string[];
  pausedFor?: PauseCause;
  reason?: string;
  /** Why it has not been rolled back yet. */
  trouble?: string;
  /** The last check of the live stage. While the rollout runs, an old check no longer counts as `fine`. */
  look?: Look;
  /** When the live stage’s time ends. Absent where it waits for Next. */
  dueAt?: Time;
  secondsLeft?: number;
  /** The next stage has been let go, and is not applied yet. */
  isMoving: boolean;
  review: BatchView;
  events: RolloutEventView[];
  may: Record<RolloutAction, Permission>;
};

export type RolloutChoices = {
  loadBalancer: { id: string; name: string };
  /** `services` are those that could take the route over. */
  routes: (RouteChoice & { services: Link[] })[];
  mayPropose: Permission;
};
