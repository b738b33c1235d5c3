import { z } from 'zod';
import { labelOfPath } from '@/lib/catalog/describe-value';
import { NOT_OURS } from '@/lib/change/gates';
import { statusOf } from '@/lib/change/life';
import { lackOf } from '@/lib/change/team-rules';
import {
  findReportedChanges,
  findReportedDrift,
  findStarts,
  type ReportedChange,
  type ReportedDrift,
} from '@/lib/db/audit-report';
import type { EmergencyRow } from '@/lib/db/emergencies';
import { findWaiversDuring, type WaiverRow } from '@/lib/db/findings';
import type { ProjectRow } from '@/lib/db/projects';
import { findEmails } from '@/lib/db/users';
import { CHECKS } from '@/lib/findings/checks';
import { named, some } from '@/lib/journey/finding';
import { groupBy } from '@/lib/model/group-by';
import { partsOf } from '@/lib/model/link';
import { DAY_MS } from '@/lib/model/time';
import { inTimeZone, startOfDay, timeZoneNamed } from '@/lib/model/time-zone';
import { capitalised } from '@/lib/model/words';
import { TOKEN_ACCOUNT_DOMAIN, type User } from '@/lib/records/accounts';
import { SEVERITIES, type CloseReason } from '@/lib/records/drift';
import { urls } from '@/lib/urls';
import { idsOf, listedProjects, reachProject, withProjects } from './access';
import { audit } from './audit';
import { csvDownload } from './csv';
import { accountsOf } from './drift/attribution';
import { historyHorizon } from './drift/upkeep';
import { readInput, text } from './input';
import { emergenciesAmong, reviewInWords } from './on-call/report';
import { runtime } from './runtime';
import {
  EXCEPTIONS,
  nameOfDoer,
  type AuditReport,
  type Deed,
  type Exception,
  type ReportRow,
} from './views/audit-report';
import { statusInWords } from './views/change-words';
import { hidingFor } from './visibility';
import { timeZoneSchema } from './windows/times';

const day = (label: string) =>
  z.iso
    .date(`${label} must be a day, such as 2026-01-31.`)
    .refine((given) => given >= '1970' && given < '9999', `${label} is too far from today.`);

export const reportPeriodSchema = z.object({
  from: day('The first day'),
  to: day('The last day').describe('It is included.'),
  timeZone: timeZoneSchema.default('UTC').describe('The time zone of the days, such as Europe/Paris.'),
  projectId: text('The project', 64).optional(),
});

const periodSchema = reportPeriodSchema.refine(
  ({ from, to }) => from <= to,
  'The first day is after the last. Swap them.',
);

export async function getAuditReport(user: User, input: unknown): Promise<AuditReport> {
  const { from, to, projectId, ...asked } = readInput(periodSchema, input);
  const timeZone = timeZoneNamed(asked.timeZone)!;
  if (projectId) await reachProject(user, projectId);
  const projects = await listedProjects(user, { projectId });
  const dayAfter = new Date(Date.parse(to) + DAY_MS).toISOString().slice(0, 10);
  const period = {
    projectIds: idsOf(projects),
    from: startOfDay(from, timeZone),
    to: startOfDay(dayAfter, timeZone),
  };

  const rows: ReportRow[] = [];
  const hides = new Map<ProjectRow, Awaited<ReturnType<typeof hidingFor>>>();
  const changes = await findReportedChanges(period);
  const startsOf = await startsAmong(changes);
  const emergencies = await emergenciesAmong(
    period,
    changes.filter(({ events }) => events.some(({ kind }) => kind === 'emergency')),
  );
  for (const [change, project] of withProjects(changes, projects)) {
    if (!hides.has(project)) hides.set(project, await hidingFor(user, project));
    const { summary, risks } = hides.get(project)!(change.planned);
    const row = changeRow(change, project, startsOf);
    const reviews = row.exceptions.includes('emergency') ? emergencies.of(change).map(reviewInWords) : [];
    rows.push({
      ...row,
      notes: [...row.notes, ...new Set(reviews)],
      effects: firstOf(summary),
      risks: risks.map(({ message }) => message),
    });
  }
  const emails = await findEmails(emergencies.others.map(({ userId }) => userId));
  for (const [emergency, project] of withProjects(emergencies.others, projects))
    rows.push(emergencyRow(emergency, project, emails.get(emergency.userId)));
  for (const [drift, project] of withProjects(await findReportedDrift(period), projects))
    rows.push(driftRow(drift, project, period.from));
  for (const [waiver, project] of withProjects(
    await findWaiversDuring(period.projectIds, period.from, period.to),
    projects,
  ))
    rows.push(waiverRow(waiver, project));

  const order = Object.keys(EXCEPTIONS);
  const rankOf = ({ exceptions: [first] }: ReportRow): number =>
    first ? order.indexOf(first) : order.length;
  return {
    from,
    to,
    timeZone,
    madeAt: new Date().toISOString(),
    projects: projects.map(({ name }) => name),
    limits: limitsOf(projects, period, timeZone),
    rows: rows.sort((a, b) => rankOf(a) - rankOf(b) || a.at.localeCompare(b.at)),
  };
}

const MOST_EFFECTS = 5;

const firstOf = (summary: string[]): string[] =>
  summary.length > MOST_EFFECTS ? [...summary.slice(0, MOST_EFFECTS), 'Its page lists the rest.'] : summary;

function limitsOf(
  projects: ProjectRow[],
  { from, to }: { from: Date; to: Date },
  timeZone: string,
): string[] {
  const horizon = historyHorizon();
  const namesOf = (holds: (project: ProjectRow) => unknown): string =>
    some(
      projects.filter(holds).map(({ name }) => name),
      10,
    );
  const [late, removed] = [
    namesOf(({ createdAt }) => createdAt > from),
    namesOf(({ removedAt }) => removedAt && removedAt < to),
  ];
  return [
    to > new Date() && 'The period has not ended yet.',
    late && `Added to Plumbline after the period began, so earlier hand edits are not known: ${late}.`,
    removed &&
      `Removed from Plumbline before the period ended, so later hand edits are not known: ${removed}.`,
    horizon &&
      horizon > from &&
      `Hand edits that were resolved before ${inTimeZone(horizon, timeZone).slice(0, 10)} are no longer kept.`,
  ].filter((limit): limit is string => Boolean(limit));
}

const urlOf = (path: string): string => runtime().settings.url + path;

const deed = (name: string, email?: string | null, at?: Date | null): Deed => ({
  name,
  email: email && !email.endsWith(TOKEN_ACCOUNT_DOMAIN) ? email : undefined,
  at: at?.toISOString(),
});

/** By the id of a change or a batch. */
type StartsOf = (id: string) => { starter?: Deed; resumers: Deed[] };

async function startsAmong(changes: ReportedChange[]): Promise<StartsOf> {
  const entries = await findStarts(changes);
  const emails = await findEmails(entries.flatMap(({ userId }) => userId ?? []));
  const bySubject = groupBy(entries, ({ subjectId }) => subjectId);
  return (id) => {
    const own = bySubject.get(id) ?? [];
    const deeds = own.map(({ userId, userName }) => deed(userName, emails.get(userId ?? '')));
    // An earlier start was of a version that turned out stale.
    const last = own.findLastIndex(({ action }) => action !== 'change.resume');
    return { starter: deeds[last], resumers: deeds.slice(last + 1) };
  };
}

function changeRow(
  change: ReportedChange,
  project: ProjectRow,
  startsOf: StartsOf,
): Omit<ReportRow, 'effects' | 'risks'> {
  const { reviews, planned, startedAt, batchPart, appliedByName } = change;
  const events = change.events.filter(({ kind }) => kind === 'emergency');
  const freezes = change.events.filter(({ kind }) => kind === 'passed-freeze');
  const passings = change.events.filter(({ kind }) => kind === 'passed-rules');
  const ticketed = change.events.findLast(({ kind }) => kind === 'ticket');
  const { starter, resumers } = startsOf(change.id);
  const applier = resumers.length > 0 ? starter : appliedByName && deed(appliedByName, change.appliedByEmail);
  const batchStarter = batchPart && startsOf(batchPart.batch.id).starter;
  const holds: Partial<Record<Exception, unknown>> = {
    emergency: events.length,
    freeze: freezes.length,
    rule: passings.length,
    override: planned.overrides.length,
    // A rollback returns to an approved state.
    unapproved: startedAt && events.length + reviews.length === 0 && change.kind !== 'rollback',
  };
  return {
    id: change.id,
    exceptions: (Object.keys(holds) as Exception[]).filter((exception) => holds[exception]),
    project: project.name,
    subject: change.loadBalancerName,
    title: change.title,
    ticket: change.ticket ?? undefined,
    outcome: statusInWords({ status: statusOf(change, project), waitsFor: lackOf(change, project) }),
    // Its author proposed it with the batch, before the approval.
    at: (batchPart?.batch ?? change).createdAt.toISOString(),
    authors: [deed(change.authorName, change.author.email)],
    approvers: reviews.map(({ userName, user, createdAt }) => deed(userName, user.email, createdAt)),
    appliedBy: applier ? deed(applier.name, applier.email, startedAt) : undefined,
    endedAt: change.finishedAt?.toISOString(),
    notes: [
      ...events.map(({ userName, text: reason }) => `Emergency, by ${userName}: ${reason}`),
      ...freezes.map(({ userName, text: reason }) => `${userName} overrode a freeze. ${reason}`),
      ...passings.map(
        ({ userName, text: rules }) =>
          `${userName} started it with team rules not met: ${rules.replaceAll('\n', ' ')}`,
      ),
      ...(ticketed && startedAt && ticketed.createdAt > startedAt
        ? [`${ticketed.userName} set its ticket after it started.`]
        : []),
      ...planned.overrides.map(({ rule, reason }) => `Override of ${rule}: ${reason}`),
      ...(batchPart
        ? [
            `Part of “${batchPart.batch.title}”${batchStarter ? `, which ${nameOfDoer(batchStarter)} started` : ''}.`,
          ]
        : []),
      ...resumers.map((one) => `Resumed by ${nameOfDoer(one)}.`),
      ...(change.kind === 'terraform' ? [NOT_OURS] : []),
    ],
    url: urlOf(urls.change(change.id)),
  };
}

function emergencyRow(emergency: EmergencyRow, project: ProjectRow, email: string | undefined): ReportRow {
  const { id, title, userName, reason, createdAt, page } = emergency;
  return {
    id: `${id} ${project.id}`,
    exceptions: ['emergency'],
    project: project.name,
    subject: 'On call',
    title,
    outcome: 'Asked for without approval',
    at: createdAt.toISOString(),
    authors: [deed(userName, email)],
    approvers: [],
    effects: [],
    risks: [],
    notes: [`Emergency, by ${userName}: ${reason}`, reviewInWords(emergency)],
    url: urlOf(page),
  };
}

const CLOSINGS: Record<CloseReason, string> = {
  reverted: 'Reverted',
  overwritten: 'Overwritten by a change',
  'restored-by-hand': 'Restored outside Plumbline',
  superseded: 'Replaced by later drift',
  released: 'No longer watched',
  accepted: 'Accepted',
  ignored: 'Ignored',
  'matches-code': 'Matches the code',
  expected: 'By an expected writer',
  noted: 'Noted',
};

function driftRow(drift: ReportedDrift, project: ProjectRow, from: Date): ReportRow {
  const { id, link, path, kind, events } = drift;
  const edits = events.filter((event) => ['opened', 'changed', 'attributed'].includes(event.kind));
  const accounts = accountsOf(edits.flatMap(({ details }) => details.suspects ?? []));
  const { reason, by, byEmail, note } = events.findLast((event) => event.kind === 'closed')?.details ?? {};
  const consequences = drift.consequence ? [drift.consequence] : [];
  const isRisky = ['critical', 'high'].includes(SEVERITIES[drift.rank]);
  const closing = `${reason ? CLOSINGS[reason] : 'Closed'}${by ? ` by ${by}` : ''}${byEmail ? ` (${byEmail})` : ''}`;
  return {
    id,
    exceptions: ['hand-edit'],
    project: project.name,
    subject: [...new Set(drift.showings.map(({ loadBalancer }) => loadBalancer.name))].join(', '),
    title: path
      ? `${labelOfPath(partsOf(link).collection, path)} of ${named(link)} was changed`
      : `${capitalised(named(link))} was ${kind}`,
    outcome: drift.closedAt ? closing : 'Open',
    at: (edits.find(({ at }) => at >= from) ?? edits[0]).at.toISOString(),
    authors: accounts.map((account) => deed(account, account)),
    approvers: [],
    endedAt: drift.closedAt?.toISOString(),
    effects: isRisky ? [] : consequences,
    risks: isRisky ? consequences : [],
    notes: note ? [note] : [],
    url: urlOf(urls.oneDrift(id)),
  };
}

function waiverRow(waiver: WaiverRow, project: ProjectRow): ReportRow {
  const { id, check, endedAt, expiresAt } = waiver;
  return {
    id,
    exceptions: ['waiver'],
    project: project.name,
    subject: capitalised(named(waiver.resource)),
    title: CHECKS[check].title,
    outcome: endedAt ? `Ended by ${waiver.endedByName}` : expiresAt > new Date() ? 'In force' : 'Expired',
    at: waiver.createdAt.toISOString(),
    authors: [deed(waiver.userName, waiver.userEmail)],
    approvers: [],
    endedAt: (endedAt ?? expiresAt).toISOString(),
    effects: [],
    risks: partsOf(waiver.resource).project === project.name ? [waiver.message] : [],
    notes: [waiver.reason],
    url: urlOf(urls.findings({ project: project.id, check, show: 'waived' })),
  };
}

/** An auditor may get only the CSV, which would otherwise pass for complete. */
const limitRow = (limit: string): ReportRow => ({
  id: '',
  exceptions: [],
  project: '',
  subject: '',
  title: 'Limit of this report',
  outcome: '',
  at: '',
  authors: [],
  approvers: [],
  effects: [],
  risks: [],
  notes: [limit],
  url: '',
});

/** Times are in the report's zone, with their offset. Lists are in the same order in neighbouring columns. */
export async function exportAuditReport(user: User, input: unknown): Promise<Response> {
  const { from, to, timeZone, rows, limits } = await getAuditReport(user, input);
  await audit(user, 'audit.report', `Exported the auditor’s report for ${from} to ${to}.`);
  const time = (at: string | undefined): string | undefined => at && inTimeZone(new Date(at), timeZone);
  const each = (deeds: Deed[], key: 'name' | 'email'): string =>
    deeds.map((one) => one[key] ?? '').join('; ');
  return csvDownload(`plumbline-report-${from}-to-${to}`, [...rows, ...limits.map(limitRow)], {
    exceptions: (row) => row.exceptions.join('; '),
    at: (row) => time(row.at),
    project: (row) => row.project,
    subject: (row) => row.subject,
    title: (row) => row.title,
    outcome: (row) => row.outcome,
    author: (row) => each(row.authors, 'name'),
    authorEmail: (row) => each(row.authors, 'email'),
    approvers: (row) => each(row.approvers, 'name'),
    approverEmails: (row) => each(row.approvers, 'email'),
    approvedAt: (row) => row.approvers.map(({ at }) => time(at)).join('; '),
    appliedBy: (row) => row.appliedBy?.name,
    appliedByEmail: (row) => row.appliedBy?.email,
    appliedAt: (row) => time(row.appliedBy?.at),
    endedAt: (row) => time(row.endedAt),
    risks: (row) => row.risks.join('\n'),
    notes: (row) => row.notes.join('\n'),
    url: (row) => row.url,
    id: (row) => row.id,
    ticket: (row) => row.ticket,
    effects: (row) => row.effects.join('\n'),
  });
}
