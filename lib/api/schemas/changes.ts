import { z } from 'zod';
import { CHANGE_KINDS, CHANGE_STATUSES } from '@/lib/change/life';
import { RISK_MARKS } from '@/lib/change/risk-marks';
import { WATCH_STATUSES } from '@/lib/change/watch';
import { RULE_KINDS } from '@/lib/change/team-rules';
import { WRITERS } from '@/lib/model/owner-signs';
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
import { Match } from './drift';
import { SET_TIME, TIMING } from './windows';

export const ChangeStatus = oneOf(...CHANGE_STATUSES);

export const WaitsFor = oneOf('ticket', 'findings')
  .optional()
  .describe('The kind of team rule that holds it, where it needs no more review.');

export const ChangeRef = z.object({
  id: z.string(),
  title: z.string(),
  status: ChangeStatus,
  waitsFor: WaitsFor,
});

export const Member = z.object({ id: z.string(), name: z.string(), email: z.string() });

/** What a change and a batch both say of the team rules. */
export const RULE_STANDING = {
  heldByRules: z.boolean().describe('It is in review, and does not meet a team rule.'),
  ticket: z.string().optional(),
};

export const RuleVerdicts = z.array(
  z
    .object({
      ruleId: z.string(),
      kind: oneOf(...RULE_KINDS),
      rule: z.string().describe('The rule in words.'),
      state: oneOf('met', 'unmet', 'not-needed'),
      detail: z.string(),
      approvers: z.array(Member).describe('Who can meet it, where it waits for a group.'),
      findings: z
        .array(z.object({ resource: z.string(), message: z.string() }))
        .describe('What it introduces, or what could not be checked.'),
      isUnknown: z.boolean().optional().describe('It is unmet because the findings are not known.'),
    })
    .meta({ id: 'RuleVerdict' }),
);

export const ChangeSummary = ChangeRef.extend({
  url: z.string().describe('Its review page.'),
  kind: oneOf(...CHANGE_KINDS),
  project: ProjectRef,
  loadBalancerId: z.string().optional().describe('Absent for a new load balancer until its apply starts.'),
  loadBalancerName: z.string(),
  writer: oneOf(...WRITERS)
    .optional()
    .describe('Who writes its load balancer now. Absent for a Terraform plan with no single load balancer.'),
  version: z.int(),
  authorName: z.string(),
  waitsForMe: z.boolean(),
  isEmergency: z.boolean().optional().describe('This version was started without approval.'),
  approvals: z.int(),
  approvalsNeeded: z.int(),
  ...RULE_STANDING,
  risks: z
    .array(oneOf(...RISK_MARKS))
    .describe('The kinds of its risks. Empty only if nothing was left unchecked.'),
  createdAt: Time,
  finishedAt: Time.optional(),
  ...SET_TIME,
}).meta({ id: 'ChangeSummary' });

const Risk = z
  .object({
    kind: z.string(),
    resource: Link,
    message: z.string(),
    example: z.string().optional(),
    isExpected: z
      .boolean()
      .optional()
      .describe('It is the end of a temporary block, which was asked for with the block.'),
  })
  .meta({ id: 'Risk' });

export const NamedRisks = z.array(Risk.extend({ id: z.string(), isLive: z.boolean().optional() }));

const LiveNote = z.object({ resource: Link, message: z.string() });

export const Trouble = z.object({
  title: z.string(),
  isFinal: z.boolean().describe('Waiting cannot help.'),
  awaitsDns: z
    .boolean()
    .optional()
    .describe('Nothing has gone wrong: Google has yet to find the DNS records.'),
  causes: z.array(
    z.object({
      subject: z.string().describe('What is at fault, such as a domain.'),
      code: z.string(),
      message: z.string(),
      records: z.array(z.string()).describe('The DNS records that it needs.'),
    }),
  ),
});

const Step = z.object({
  method: z.string().describe('The Compute API’s method, or `wait`.'),
  resource: Link,
  wait: z
    .object({
      until: oneOf(
        'certificate-active',
        'certificate-issued',
        'entry-serving',
        'migration-settled',
        'service-ready',
        'service-healthy',
      ),
      holdSeconds: z.int().describe('How long the condition must have been met.'),
      deadlineSeconds: z.int().describe('How long it may stay unmet.'),
      onDeadline: oneOf('fail'),
    })
    .optional(),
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
    risks: z.array(Risk),
    unchecked: z.array(z.string()).optional().describe('What was not checked, and may hide a risk.'),
    setAside: z.array(FieldAddress.extend({ value: z.unknown(), reason: z.string() })),
    kept: z.array(z.object({ resource: Link, usedBy: z.array(Link) })).describe('Released, but not deleted.'),
    problems: z.array(Problem).describe('Warnings, such as that it overwrites a hand edit.'),
    untouchedDrift: z.array(FieldAddress),
    checksum: z.string(),
    revision: Document,
  })
  .meta({ id: 'Plan' });

const WaitProgress = z
  .object({
    message: z.string().optional().describe('What it is waiting for now.'),
    note: z
      .string()
      .optional()
      .describe('Says that the sandbox shortens it, or that it ended with nothing checked.'),
    endsAt: Time.optional().describe('Known once its condition is met.'),
    secondsLeft: z.int().optional(),
    deadline: Time.optional().describe('When it fails, if its condition is still not met.'),
    trouble: Trouble.optional(),
  })
  .meta({ id: 'WaitProgress' });

const Progress = z.object({
  status: oneOf('pending', 'running', 'waiting', 'done', 'failed'),
  startedAt: Time.optional(),
  finishedAt: Time.optional(),
  error: z.object({ message: z.string(), field: z.string().optional() }).optional(),
  wait: WaitProgress.optional(),
});

export const Moment = z.object({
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
    'scheduled',
    'unscheduled',
    'missed',
    'passed-freeze',
    'rolled-back',
    'ticket',
    'passed-rules',
    'saw',
  ),
  userName: z.string(),
  userEmail: z.string().optional().describe('Of an author or a reviewer.'),
  version: z.int(),
  text: z.string(),
  at: Time,
  field: FieldAddress.optional(),
  voided: z.boolean().optional(),
  acknowledged: z.array(Risk).optional().describe('The risks that the person accepted.'),
});

export const Part = z
  .object({
    title: z.string(),
    project: ProjectRef,
    loadBalancerId: z.string(),
    loadBalancerName: z.string(),
    status: oneOf('waiting', 'skipped', ...CHANGE_STATUSES),
    dueAt: Time.optional(),
    changeId: z.string().optional().describe('Present once its turn has come.'),
    message: z.string().optional().describe('Why it stopped or was skipped.'),
    preview: z.object({
      summary: z.array(z.string()),
      changes: z.array(FieldChange),
      calls: z.array(Step.pick({ method: true, resource: true, traffic: true })),
      risks: z.array(Risk),
      unchecked: z.array(z.string()),
    }),
  })
  .meta({
    id: 'Part',
    description: 'A change that an earlier approval covers, as long as it does no more than its preview.',
  });

const WatchChecks = z.array(
  z.object({ subject: z.string(), verdict: oneOf('worse', 'fine', 'too-little'), detail: z.string() }),
);

export const Change = ChangeSummary.extend({
  ...TIMING,
  description: z.string(),
  latestVersion: z.int(),
  rules: RuleVerdicts.describe('The team rules as they stand now, or as they stood when it started.'),
  baseRevision: z.int().optional(),
  plan: Plan,
  warnings: z.array(Problem),
  alreadyLive: z.array(Problem).describe('Errors that were live already, and that it doesn’t touch.'),
  overrides: z.array(z.object({ rule: z.string(), reason: z.string(), problems: z.array(Problem) })),
  unread: z
    .array(z.string())
    .optional()
    .describe('What could not be read when it was planned, and what that leaves unchecked.'),
  checks: z
    .array(
      z.object({ subject: z.string(), result: oneOf('passed', 'failed', 'unknown'), detail: z.string() }),
    )
    .optional(),
  shared: z
    .array(
      z.object({
        resource: Link,
        users: z.array(z.object({ name: z.string(), title: z.string().optional() })),
      }),
    )
    .optional(),
  movedSince: z
    .array(FieldChange)
    .describe('What has changed since the plan was made, if it has not run yet.'),
  nextPlan: z
    .object({
      conflicts: z
        .array(FieldAddress)
        .describe('Fields that a later revision set to a different value. Revise the change to choose.'),
      overwrites: z.array(FieldAddress).describe('Hand edits that a new plan would overwrite.'),
      namesTaken: z.array(Link).describe('What it creates, where something else has the name now.'),
      decided: z
        .array(FieldAddress)
        .describe('Drift that it reverts, and that was accepted or ignored since.'),
    })
    .optional()
    .describe('What planning again would do, where the plan is out of date.'),
  revisionBefore: z.int().optional().describe('The revision to restore where it cannot be undone.'),
  confirmation: z
    .string()
    .optional()
    .describe('What an apply must send as `confirmation`, because traffic stops.'),
  toAcknowledge: z
    .object({ approve: NamedRisks, apply: NamedRisks, emergency: NamedRisks, resume: NamedRisks })
    .describe('The risks whose ids each decision must send as `acknowledge`.'),
  live: z
    .object({
      checkedAt: Time,
      risks: z.array(Risk),
      facts: z.array(LiveNote).describe('What was checked, and is no risk.'),
      unchecked: z.array(LiveNote),
    })
    .optional()
    .describe('The last check of the backends and certificates that it relies on. Absent if there was none.'),
  autoUndo: z
    .boolean()
    .optional()
    .describe('This version asks to be undone if the watch finds things worse.'),
  watch: z
    .object({
      status: oneOf(...WATCH_STATUSES),
      minutes: z.int(),
      until: Time.describe('The end of the watched time. The last check comes after Monitoring’s delay.'),
      lookedAt: Time.optional(),
      checks: WatchChecks,
      afterUndo: z
        .object({ status: oneOf(...WATCH_STATUSES), checks: WatchChecks })
        .optional()
        .describe('The time after the automatic undo, against the time before the change.'),
      undo: z
        .object({
          status: oneOf('pending', 'started', 'applied', 'left'),
          changeId: z.string().optional(),
          reason: z.string().optional(),
        })
        .optional()
        .describe('The automatic undo. One that is `left` waits for a person.'),
    })
    .optional()
    .describe('Health and errors after its apply, against the time before. Absent if it was not watched.'),
  history: z.array(Moment),
  progress: z.array(Progress).describe('One for each of the plan’s steps.'),
  heldUpBy: z
    .array(
      z.object({
        id: z.string(),
        title: z.string(),
        authorName: z.string(),
        resources: z.array(Link),
        wait: WaitProgress.optional(),
      }),
    )
    .describe('The running changes that it is queued behind, or would be.'),
  outcome: z.object({
    message: z.string().optional().describe('Why it is stale or failed.'),
    moved: z.array(FieldChange).optional(),
    notKept: z
      .array(FieldChange)
      .optional()
      .describe('`before` is what was asked for; `after` is what Google kept.'),
    revision: z.int().optional(),
    seen: z
      .object({
        match: Match,
        version: z.int().describe('The version that fits best.'),
        at: Time,
        differences: z
          .array(FieldChange)
          .describe('`before` is what was reviewed; `after` is what was found.'),
        missing: z.array(FieldAddress).describe('What has not been applied.'),
      })
      .optional()
      .describe('Whether and how a Terraform plan was applied.'),
  }),
  terraform: z
    .object({
      pullRequest: z.string(),
      name: z.string().optional(),
      commit: z.string().optional(),
      publishedAt: Time,
      inferred: z.array(z.string()),
      urlMaps: z.array(z.object({ resource: Link, lines: z.array(z.string()) })),
      addresses: z.array(z.object({ resource: Link, address: z.string() })),
      uncompared: z.array(FieldAddress).describe('The fields that are sensitive, or were not known.'),
    })
    .optional()
    .describe('Present in the review of a Terraform plan, which has no steps and is never applied.'),
  neighbours: z
    .object({
      loadBalancers: z.array(
        z.object({ id: z.string(), name: z.string(), title: z.string(), writer: oneOf(...WRITERS) }),
      ),
      parts: z.array(z.object({ id: z.string(), status: ChangeStatus, project: ProjectRef })),
    })
    .optional()
    .describe('What a Terraform plan touches in this project, and its reviews in other projects.'),
  follows: ChangeRef.optional(),
  followedBy: z.array(ChangeRef),
  partOf: z
    .object({ id: z.string(), title: z.string() })
    .optional()
    .describe('The batch that it was made for.'),
  followUps: z
    .object({ batchId: z.string(), isWithdrawn: z.boolean(), parts: z.array(Part) })
    .optional()
    .describe('What Plumbline does later, under this change’s approval.'),
  appliedByName: z.string().optional(),
  appliedByEmail: z.string().optional(),
  may: z.record(z.string(), Permission).describe('What this token may do with it now.'),
}).meta({ id: 'Change' });

export const Notes = z.strictObject({
  title: z.string().optional(),
  description: z.string().optional(),
  ticket: z.string().optional(),
  autoUndo: z
    .boolean()
    .optional()
    .describe('For an edit: undo it with no further review if health or errors get worse after its apply.'),
  overrides: z
    .array(
      z.strictObject({
        rule: z.string(),
        resource: Link.optional(),
        path: z.string().optional(),
        reason: z.string(),
      }),
    )
    .optional()
    .describe(
      'One for each error to override, in this plan only. `resource` and `path` say which. It needs the administrator role.',
    ),
});
