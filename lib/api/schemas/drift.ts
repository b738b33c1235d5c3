import { z } from 'zod';
import { FieldAddress, named, NamedRef, oneOf, ProjectRef, Severity, Time } from './common';

const Suspects = z
  .array(z.object({ user: z.string().optional(), method: z.string(), at: Time }))
  .describe('The Compute operations that may have done it. Empty where nobody is known.');

const CloseReason = oneOf(
  'reverted',
  'overwritten',
  'restored-by-hand',
  'superseded',
  'released',
  'accepted',
  'ignored',
  'matches-code',
  'expected',
  'noted',
);

const values = {
  before: z.unknown().optional().describe('The value that was applied.'),
  after: z.unknown().optional().describe('The live value.'),
};

export const Match = oneOf('as-reviewed', 'in-part', 'differs', 'older-version', 'other-values');

export const ReviewRef = named('ReviewRef', {
  id: z.string(),
  title: z.string(),
  match: Match,
  version: z.int(),
})
  .optional()
  .describe('The published review of the Terraform plan that this belongs to.');

export const DriftEvent = named('DriftEvent', {
  kind: oneOf('opened', 'changed', 'attributed', 'snoozed', 'woken', 'closed', 'noted', 'expected'),
  at: Time,
  ...values,
  suspects: Suspects,
  reason: CloseReason.optional(),
  changeId: z.string().optional(),
  by: z.string().optional(),
  byEmail: z.string().optional(),
  note: z.string().optional(),
});

export const Drift = FieldAddress.extend({
  id: z.string(),
  kind: oneOf('changed', 'deleted', 'recreated', 'attached'),
  loadBalancer: NamedRef.describe('The one that was asked about, or else the first of `loadBalancers`.'),
  loadBalancers: z.array(NamedRef).describe('All that use the resource, its owner first.'),
  project: ProjectRef,
  ...values,
  severity: Severity,
  consequence: z.string().optional(),
  suspects: Suspects,
  openedAt: Time,
  changedAt: Time.describe('The fields that one write changed have the same `resource` and this time.'),
  snoozedUntil: Time.optional(),
  closedAt: Time.optional(),
  closeReason: CloseReason.optional(),
  whyNoRevert: z.string().optional(),
  revert: z
    .object({ id: z.string(), title: z.string() })
    .optional()
    .describe('The open change that would revert it.'),
  review: ReviewRef,
  events: z.array(DriftEvent),
}).meta({ id: 'Drift' });

export const IgnoreRule = FieldAddress.extend({
  id: z.string(),
  reason: z.string(),
  authorName: z.string(),
  createdAt: Time,
  expiresAt: Time.optional(),
  whyNoMatch: z.string().optional().describe('Set where its path can match no field.'),
}).meta({ id: 'IgnoreRule' });

export const Scan = named('Scan', {
  status: oneOf('complete', 'partial', 'failed'),
  at: Time,
  isOverdue: z.boolean().describe('The next scan is long overdue.'),
  failures: z.array(
    z.object({ collection: z.string().optional(), scope: z.string().optional(), message: z.string() }),
  ),
});
