import { z } from 'zod';
import { PAUSE_CAUSES, STAGE_VERDICTS } from '@/lib/canary/rollout';
import { HEALTH_STATES } from '@/lib/model/health';
import { ROLLOUT_STATUSES } from '@/lib/services/views/rollouts';
import { NamedRisks, Part, RuleVerdicts, WaitsFor } from './changes';
import { Link, named, Permission, ProjectRef, Time } from './common';
import { SET_TIME, TIMING } from './windows';

export const RolloutSummary = named('RolloutSummary', {
  id: z.string().describe('Also the id of its batch, which is where it is approved.'),
  url: z.string().describe('Its page.'),
  title: z.string(),
  kind: z.enum(['route', 'migration']),
  status: z
    .enum(ROLLOUT_STATUSES)
    .describe('`aborting`: the rollback has not finished. `aborted`: Plumbline has checked that it has.'),
  project: ProjectRef,
  loadBalancer: z.object({ id: z.string(), name: z.string() }),
  authorName: z.string(),
  stage: z.int().describe('How many stages have been applied.'),
  total: z.int(),
  share: z.number().optional().describe('The new service’s percentage of the route, at the last check.'),
  isStuck: z.boolean().describe('The rollback has failed, and needs a person.'),
  waitsFor: WaitsFor,
  waitsForMe: z.boolean(),
  createdAt: Time,
  finishedAt: Time.optional(),
});

const Figures = z.object({
  requests: z.number(),
  errors: z.number(),
  medianMs: z.number().optional(),
  p95Ms: z.number().optional(),
});

const Health = z.object({ state: z.enum(HEALTH_STATES), detail: z.string() });

const Look = z.object({
  at: Time,
  verdict: z.enum(STAGE_VERDICTS).describe('Only `fine` lets a stage pass automatically.'),
  detail: z.string(),
  compared: z
    .object({
      minutes: z.int(),
      isEarlier: z.boolean().describe('`old` is from before the stage, and not from the same minutes.'),
      old: Figures,
      next: Figures,
    })
    .optional(),
  health: z.object({ old: Health.optional(), next: Health }).optional(),
});

export const Rollout = RolloutSummary.extend({
  description: z.string(),
  route: z.object({ urlMap: Link, route: z.string(), label: z.string(), from: Link, to: Link }).optional(),
  stages: z.array(Part.extend({ percent: z.number().optional(), minutes: z.int().optional() })),
  wayBack: z.array(Part.pick({ title: true, preview: true })).describe('From the last stage.'),
  backChangeIds: z.array(z.string()).describe('The changes that an abort has made.'),
  limits: z.array(z.string()).describe('What the comparison cannot tell.'),
  pausedFor: z.enum(PAUSE_CAUSES).optional(),
  reason: z.string().optional().describe('Why it was paused or aborted.'),
  trouble: z.string().optional().describe('Why it has not been rolled back yet.'),
  look: Look.optional().describe('The last check of the live stage.'),
  dueAt: Time.optional().describe('When the live stage’s time ends. Absent where it waits for a person.'),
  isMoving: z.boolean().describe('The next stage is being applied, or waits for a freeze.'),
  review: z.object({
    approvals: z.int(),
    approvalsNeeded: z.int(),
    toAcknowledge: NamedRisks,
    rules: RuleVerdicts,
    ...SET_TIME,
    schedule: TIMING.schedule,
    closure: TIMING.closure,
  }),
  events: z.array(z.object({ kind: z.string(), userName: z.string(), text: z.string(), at: Time })),
  may: z.record(z.string(), Permission),
}).meta({ id: 'Rollout' });

export const RolloutChoices = z.object({
  routes: z.array(
    z.object({
      urlMap: Link,
      route: z.string().describe('Its path in the map. It is empty for the map’s default.'),
      label: z.string(),
      service: Link.optional().describe('The one that gets all its requests now.'),
      obstacle: z.string().optional().describe('Why it cannot have a rollout.'),
      services: z.array(Link).describe('The services that it could move to.'),
    }),
  ),
});
