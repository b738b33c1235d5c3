import type { z } from 'zod';
import type { Change as ChangeSchema, ChangeSummary, Part } from '@/lib/api/schemas/changes';
import { watchLines } from '@/lib/change/watch';
import { lastSegment } from '@/lib/model/link';
import { describeLink } from '@/lib/model/resource';
import { inUtc } from '@/lib/model/time';
import { countOf, wordsOf } from '@/lib/model/words';
import { placeOf } from '@/lib/plan/problems';
import type { Outcome } from '../../outcome';
import { changeLine, problemLines, table } from '../../words';
import { get, getAll, namedChange, projectIdOf, Refused, send } from './client';

export type Change = z.output<typeof ChangeSchema>;

export async function listChanges({ project }: { project?: string }): Promise<Outcome> {
  const changes = await getAll<z.output<typeof ChangeSummary>>('/changes', {
    open: true,
    projectId: await projectIdOf(project),
  });
  const lines = table(changes, {
    ID: (one) => one.id,
    VERSION: (one) => one.version,
    STATUS: (one) => one.status,
    ...(changes.some(setTimeOf) && { SCHEDULED: setTimeOf }),
    RISK: (one) => one.risks.join(',') || 'none',
    'LOAD BALANCER': (one) => one.loadBalancerName,
    AUTHOR: (one) => one.authorName,
    TITLE: (one) => one.title,
  });
  return { json: { changes }, lines: () => (changes.length > 0 ? lines : ['No open changes.']) };
}

export const setTimeOf = ({ applyAt, missedBecause }: Pick<Change, 'applyAt' | 'missedBecause'>): string =>
  applyAt ? inUtc(new Date(applyAt)) : missedBecause ? 'missed' : '';

export async function show(given: string, { atVersion }: { atVersion?: string }): Promise<Outcome> {
  const { path, version } = namedChange(given, atVersion);
  const change = await get<Change>(path, { version });
  return {
    json: change,
    lines: () => [
      `“${change.title}” by ${change.authorName}, version ${change.version} of ${change.latestVersion}.`,
      ...(change.ticket ? [`Ticket: ${change.ticket}`] : []),
      ...effectLines(change),
      ...change.overrides.map(({ rule, reason }) => `  Overridden: ${rule}. ${reason}`),
      ...change.plan.changes.map((field) => `  ${lastSegment(field.resource)} ${changeLine(field)}`),
      ...followUpLines(change),
      ...(change.status === 'proposed' ? [] : ruleLines(change)),
      ...watchLines(change as Parameters<typeof watchLines>[0]),
      nextStep(change),
      ...(change.status === 'proposed' ? acknowledgeLines(change, 'approve') : []),
      ...(change.status === 'approved' ? acknowledgeLines(change, 'apply') : []),
      ...acknowledgeLines(change, 'resume'),
      ...nextPlanLines(change),
      change.url,
    ],
  };
}

export const followUpLines = ({ followUps }: Change): string[] =>
  (followUps?.isWithdrawn ? [] : (followUps?.parts ?? [])).flatMap(({ title, dueAt, preview }) => [
    `Later, under the same approval${dueAt ? `, at ${inUtc(new Date(dueAt))}` : ''}: ${title}`,
    ...previewLines(preview),
  ]);

const riskLine = ({ message, isExpected }: Change['plan']['risks'][number]): string =>
  `  ${isExpected ? 'The block ends' : 'Risk'}: ${message}`;

export const previewLines = (preview: z.output<typeof Part>['preview']): string[] => [
  ...preview.risks.map(riskLine),
  ...preview.unchecked.map((line) => `  Not checked: ${line}`),
  ...preview.changes.map((field) => `  ${lastSegment(field.resource)} ${changeLine(field)}`),
];

const liveLines = ({ checkedAt, risks, facts, unchecked }: NonNullable<Change['live']>): string[] => [
  ...risks.map(({ message }) => `  Risk, live at ${inUtc(new Date(checkedAt))}: ${message}`),
  ...facts.map(({ message }) => `  Live at ${inUtc(new Date(checkedAt))}: ${message}`),
  ...unchecked.map(({ message }) => `  Not checked: ${message}`),
];

export const effectLines = ({ plan, live, unread = [], warnings }: Change): string[] => [
  ...plan.summary.map((line) => `  ${line}`),
  ...plan.risks.map(riskLine),
  ...(plan.unchecked ?? []).map((line) => `  Not checked: ${line}`),
  ...(live ? liveLines(live) : []),
  ...unread.map((line) => `  Could not be read: ${line}`),
  ...[...plan.problems, ...warnings].flatMap(problemLines),
];

export function nextPlanLines({ nextPlan }: Change): string[] {
  if (!nextPlan) return [];
  const { conflicts, overwrites, decided, namesTaken } = nextPlan;
  const lines = [
    ...conflicts.map((field) => `A later revision also changes ${placeOf(field)}. Revise this to choose.`),
    ...namesTaken.map((link) => `The name of ${describeLink(link)} is taken now. Choose another.`),
    ...overwrites.map((field) => `A new plan will overwrite the hand edit of ${placeOf(field)}.`),
    ...decided.map((field) => `A new plan will not revert ${placeOf(field)}: it was accepted or ignored.`),
  ];
  return lines.length > 0
    ? lines
    : ['A new plan makes the same edits, and keeps the other changes that were made since.'];
}

export async function approve(
  given: string,
  { comment, atVersion, acknowledge }: { comment?: string; atVersion?: string; acknowledge?: string },
): Promise<Outcome> {
  const change = await decide('approve', namedChange(given, atVersion), { comment }, acknowledge);
  return {
    json: change,
    lines: () => [`Approved version ${change.version} of “${change.title}”. ${nextStep(change)}`],
  };
}

/** It never fills in the version or the risks: the latest may be ones that the person has not seen. */
export const decide = (
  action: 'approve' | 'apply' | 'emergency-apply' | 'resume' | 'schedule',
  { path, version }: ReturnType<typeof namedChange>,
  body: object = {},
  risks?: string,
): Promise<Change> =>
  send<Change>('POST', `${path}/${action}`, {
    ...body,
    version,
    acknowledge: risks ? wordsOf(risks) : undefined,
  }).catch(async (error: unknown) => {
    if (error instanceof Refused && error.details.code === 'other-version')
      error.message += ' "plumbline show" prints it, and --at-version names it.';
    if (error instanceof Refused && error.details.code === 'unacknowledged')
      error.message = [
        'Nothing was done.',
        ...acknowledgeLines(
          await get<Change>(path),
          action === 'emergency-apply' ? 'emergency' : action === 'schedule' ? 'apply' : action,
        ),
      ].join('\n');
    throw error;
  });

function acknowledgeLines({ toAcknowledge }: Change, action: keyof Change['toAcknowledge']): string[] {
  const risks = toAcknowledge[action];
  if (risks.length === 0) return [];
  return [
    `To ${action === 'emergency' ? 'apply' : action} it, accept ${risks.length === 1 ? 'this risk' : 'these risks'} with --acknowledge ${risks.map(({ id }) => id).join(',')}`,
    ...risks.map(({ id, message }) => `  ${id}  ${message}`),
  ];
}

export type Starting = { acknowledge?: string; at?: string; timeZone?: string };

export function isForLater({ at, timeZone }: Starting): boolean {
  if (at === undefined && timeZone !== undefined)
    throw new Error('--time-zone is for --at. Give both, or neither.');
  return at !== undefined;
}

export const nextStep = (change: Change): string =>
  withTiming(change, `unschedule ${change.id}`, stepByHand(change));

/** What a scheduled time or a freeze adds to the next step of a change, a batch or a rollout. */
export function withTiming(
  {
    status,
    schedule,
    closure,
    missedBecause,
  }: { status: string } & Pick<Change, 'schedule' | 'closure' | 'missedBecause'>,
  cancel: string,
  step: string,
): string {
  const sentences =
    schedule && !missedBecause
      ? [
          `It is scheduled for ${schedule.when}. Cancel that with: plumbline ${cancel}`,
          schedule.obstacle && `It will not run unless something changes. ${schedule.obstacle}`,
          status !== 'approved' && step,
        ]
      : [schedule && `It was not applied on ${schedule.when}. ${missedBecause}`, closure?.message, step];
  return sentences.filter(Boolean).join('\n');
}

/** The team rules that it does not meet, and who can see to each. */
export const ruleLines = ({ rules = [] }: Partial<Pick<Change, 'rules'>>): string[] =>
  rules
    .filter(({ state }) => state === 'unmet')
    .flatMap(({ rule, detail, approvers, findings }) => [
      `Team rule not met: ${rule} ${detail}`,
      ...approvers.map(({ name, email }) => `  Can approve it: ${name} (${email})`),
      ...findings.map(({ message }) => `  ${message}`),
    ]);

export function reviewLines({
  approvals,
  approvalsNeeded,
  rules,
}: Pick<Change, 'approvals' | 'approvalsNeeded' | 'rules'>): string[] {
  const missing = countOf(approvalsNeeded - approvals, approvals > 0 ? 'more approval' : 'approval');
  return [...(approvals < approvalsNeeded ? [`It needs ${missing}.`] : []), ...ruleLines({ rules })];
}

function stepByHand(change: Change): string {
  const { id, version, status } = change;
  if (status === 'approved') return `Apply it with: plumbline apply ${id} --at-version ${version}`;
  return status === 'proposed' ? reviewLines(change).join('\n') : `It is ${status}.`;
}
