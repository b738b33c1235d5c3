import type { Move } from '@/lib/canary/rollout';
import type { Preview } from './covered';

/** All that the approver of a rollout sees beside its stages' own previews. */
export type Course = Move & {
  /** The rollback from the last stage. From an earlier stage it has fewer steps, and the same result. */
  wayBack: { title: string; preview: Preview }[];
  /** What the comparison cannot tell, in sentences. */
  limits: string[];
  /** How far Cloud Monitoring can be behind for this type of load balancer. */
  delaySeconds: number;
};
