import { z } from 'zod';
import { HEALTH_STATES } from '@/lib/model/health';
import { EMERGENCY_VERDICTS } from '@/lib/records/on-call';
import { DRAIN_STATES } from '@/lib/services/views/on-call';
import { ChangeStatus } from './changes';
import { Link, named, NamedRef, oneOf, Permission, ProjectRef, Time } from './common';

export const DrainService = named('DrainService', {
  project: ProjectRef,
  service: Link.describe('A backend service, a target pool, or a forwarding rule with a target instance.'),
  loadBalancer: NamedRef.optional(),
  isAdoptable: z.boolean().optional().describe('Adopting its load balancer would let Plumbline drain it.'),
  backends: z.array(
    z.object({
      group: Link.describe('A group, a VM of a target pool, or a target instance.'),
      scaler: z
        .number()
        .describe('Its capacity scaler. 0 is drained. It is 1 for a backend that has no scaler.'),
      to: z.number().optional().describe('In a preview, what it would be set to. Absent where it stays.'),
      before: z.number().optional().describe('The value that an undrain restores.'),
      reason: z.string().optional().describe('Why it stays as it is.'),
    }),
  ),
  unread: z
    .string()
    .optional()
    .describe('Why Google gave no answer. The scalers are then from the last scan.'),
  health: z
    .object({
      state: oneOf(...HEALTH_STATES),
      detail: z.string(),
      checkedAt: Time.optional(),
      groups: z.array(Link),
    })
    .optional()
    .describe('Of the backends that remain. In the preview of an undrain, of those that come back.'),
  needsConsent: z.boolean().optional().describe('It is drained only if `evenIfDown` names it.'),
});

const details = {
  services: z.array(DrainService),
  limits: z.array(z.string()).describe('What this cannot know about.'),
};

export const DrainPreview = named('DrainPreview', {
  title: z.string(),
  atOnce: z.boolean(),
  may: z.object({ atOnce: Permission, propose: Permission }),
  drainedBy: z
    .object({ id: z.string(), title: z.string() })
    .optional()
    .describe('An active drain that keeps some of these backends at 0.'),
  ...details,
});

export const DrainSummary = named('DrainSummary', {
  id: z.string(),
  url: z.string(),
  title: z.string(),
  place: z.string(),
  state: oneOf(...Object.keys(DRAIN_STATES)),
  detail: z
    .string()
    .optional()
    .describe('Why it is queued or not known, or why an undrain has not ended it.'),
  drained: z.int().describe('How many of the place’s backends are at 0.'),
  total: z.int(),
  authorName: z.string(),
  reason: z.string(),
  isEmergency: z.boolean(),
  batch: z
    .object({ id: z.string(), status: ChangeStatus, isUndrain: z.boolean() })
    .describe(
      'The drain’s own batch, or else its latest undrain. Approve, apply or resume it under /batches.',
    ),
  mayUndrain: Permission,
  createdAt: Time,
});

export const Drain = DrainSummary.extend(details).meta({ id: 'Drain' });

export const Emergency = named('Emergency', {
  id: z.string(),
  subjectId: z.string().describe('The change, batch or rollout.'),
  page: z.string().describe('The path of the page that shows it.'),
  title: z.string(),
  reason: z.string(),
  userName: z.string(),
  at: Time,
  awaitedIn: z.array(z.string()).describe('The projects in which it has had no review.'),
  reviews: z.array(
    z.object({
      verdict: oneOf(...EMERGENCY_VERDICTS),
      comment: z.string(),
      userName: z.string(),
      at: Time,
      projects: z.array(z.string()),
    }),
  ),
  mayReview: Permission,
});
