import type { Link } from '@/lib/model/link';
import type { Problem } from '@/lib/model/problem';
import type { Time } from '@/lib/model/time';
import type { Migration, Stage } from '@/lib/plan/migration';
import type { ChangeSummary } from './changes';
import type { Permission } from './common';

export const STAGE_WORDS: Record<Stage, { title: string; meaning: string }> = {
  classic: { title: 'Classic', meaning: 'The classic load balancer serves every request.' },
  'services-prepared': {
    title: 'Prepare the backend services',
    meaning: 'They are set up on the new infrastructure, and the classic one serves their requests.',
  },
  'services-share': {
    title: 'Test the services with a share of requests',
    meaning:
      'The share that you choose goes through the new infrastructure. This stage can be repeated or skipped.',
  },
  'services-all': {
    title: 'Test the services with all requests',
    meaning: 'Every request for a service goes through the new infrastructure.',
  },
  'services-moved': {
    title: 'Move the backend services',
    meaning: 'Their scheme becomes EXTERNAL_MANAGED. Google allows a rollback for 90 days.',
  },
  'buckets-prepared': {
    title: 'Prepare the backend buckets',
    meaning: 'They are set up on the new infrastructure, and the classic one serves their requests.',
  },
  'buckets-share': {
    title: 'Test the buckets with a share of requests',
    meaning:
      'The share that you choose goes through the new infrastructure. This stage can be repeated or skipped.',
  },
  'buckets-all': {
    title: 'Test the buckets with all requests',
    meaning: 'Every request for a bucket goes through the new infrastructure.',
  },
  global: {
    title: 'Move the forwarding rules',
    meaning:
      'The load balancer becomes a global external one, at the same addresses. Google allows a rollback for 90 days.',
  },
};

export type MigrationView = Migration & {
  loadBalancer: { id: string; name: string };
  /** The parts that are live at another stage than the desired state has. */
  setByHand: Link[];
  /** For each stage on offer that takes no share, which requests it would move. */
  effects: Partial<Record<Stage, string[]>>;
  /** What the global external type would refuse. */
  obstacles: Problem[];
  /** The stages proposed so far, newest first. */
  changes: ChangeSummary[];
  /** Until when Google may still be carrying out the last stage. */
  settlesAt?: Time;
  secondsLeft?: number;
  /** The sandbox shortens that time. */
  inSandbox: boolean;
  mayPropose: Permission;
};
