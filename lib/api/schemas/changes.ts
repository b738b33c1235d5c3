import { z } from 'zod';
import {
  Document,
  FieldAddress,
  FieldChange,
  Link,
  oneOf,
  Permission,
  Problem,
  ProjectRef,
  Time,
} from './common';

export const ChangeStatus = oneOf(
  'proposed',
  'approved',
  'queued',
  'applying',
  'applied',
  'failed',
  'rolling-back',
  'rolled-back',
  'stale',
  'rejected',
  'withdrawn',
  'superseded',
);

export const ChangeRef = z.object({ id: z.string(), title: z.string(), status: ChangeStatus });

export const ChangeSummary = ChangeRef.extend({
  url: z.string().describe('Its review page.'),
  kind: oneOf('create', 'edit', 'delete', 'revert', 'migrate', 'undo', 'rollback'),
  project: ProjectRef,
  loadBalancerId: z.string().optional().describe('Absent for a new load balancer until its apply starts.'),
  loadBalancerName: z.string(),
  authorName: z.string(),
  waitsForMe: z.boolean(),
  approvals: z.int(),
  approvalsNeeded: z.int(),
  createdAt: Time,
  finishedAt: Time.optional(),
}).meta({ id: 'ChangeSummary' });

const Step = z.object({
  method: z.string().describe('The Compute API’s method, or `wait`.'),
  resource: Link,
  after: z.array(z.int()).describe('The indexes of the steps that it needs.'),
  traffic: oneOf('unaffected', 'changes', 'interrupted'),
  reason: z.string(),
  replaces: Link.optional(),
  changes: z.array(FieldChange),
});

export const Plan = z
  .object({
    summary: z.array(z.string()),
    steps: z.array(Step),
    changes: z.array(FieldChange).describe('The net effect on live resources.'),
    risks: z.array(z.object({ kind: z.string(), resource: Link, message: z.string() })),
    setAside: z.array(FieldAddress.extend({ value: z.unknown(), reason: z.string() })),
    kept: z.array(z.object({ resource: Link, usedBy: z.array(Link) })).describe('Released, but not deleted.'),
    untouchedDrift: z.array(FieldAddress),
    checksum: z.string(),
    revision: Document,
  })
  .meta({ id: 'Plan' });

const Progress = z.object({
  status: oneOf('pending', 'running', 'waiting', 'done', 'failed'),
  startedAt: Time.optional(),
  finishedAt: Time.optional(),
  error: z.object({ message: z.string(), field: z.string().optional() }).optional(),
});

const Moment = z.object({
  kind: oneOf(
    'proposed',
    'approved',
    'rejected',
    'commented',
    'revised',
    'replanned',
    'withdrew',
    'applied',
    'emergency',
    'resumed',
    'rolled-back',
  ),
  userName: z.string(),
  version: z.int(),
  text: z.string(),
  at: Time,
  field: FieldAddress.optional(),
  voided: z.boolean().optional(),
});

export const Change = ChangeSummary.extend({
  description: z.string(),
  version: z.int(),
  latestVersion: z.int(),
  baseRevision: z.int().optional(),
  plan: Plan,
  warnings: z.array(Problem),
  alreadyLive: z.array(Problem).describe('Errors that were live already, and that it doesn’t touch.'),
  overrides: z.array(z.object({ rule: z.string(), reason: z.string() })),
  checks: z
    .array(
      z.object({ subject: z.string(), result: oneOf('passed', 'failed', 'unknown'), detail: z.string() }),
    )
    .optional(),
  shared: z.array(z.object({ resource: Link, users: z.array(z.object({ name: z.string() })) })).optional(),
  movedSince: z.array(FieldChange).describe('What has moved under a plan that has not run yet.'),
  confirmation: z
    .string()
    .optional()
    .describe('What an apply must send as `confirmation`, because traffic stops.'),
  history: z.array(Moment),
  progress: z.array(Progress).describe('One for each of the plan’s steps.'),
  outcome: z.object({
    message: z.string().optional().describe('Why it is stale or failed.'),
    moved: z.array(FieldChange).optional(),
    notKept: z
      .array(FieldChange)
      .optional()
      .describe('`before` is what was asked for; `after` is what Google kept.'),
    revision: z.int().optional(),
  }),
  follows: ChangeRef.optional(),
  followedBy: z.array(ChangeRef),
  appliedByName: z.string().optional(),
  may: z.record(z.string(), Permission).describe('What this token may do with it now.'),
}).meta({ id: 'Change' });

export const Notes = z.strictObject({
  title: z.string().optional(),
  description: z.string().optional(),
  overrides: z
    .array(z.strictObject({ rule: z.string(), reason: z.string() }))
    .optional()
    .describe('Rules to set aside. It needs the administrator role.'),
});
