import { writerOf } from '@/lib/catalog/graph/outline';
import { risksToAcknowledge } from '@/lib/change/acknowledge';
import { confirmationFor } from '@/lib/change/gates';
import { ACTIONS, IN_REVIEW, OPEN, statusOf, type ChangeKind, type ChangeStatus } from '@/lib/change/life';
import { RISK_MARKS, riskMarksOf, type RiskFilter } from '@/lib/change/risk-marks';
import { lackOf } from '@/lib/change/team-rules';
import {
  countChanges,
  findChange,
  findChangeHeads,
  findEarlierVersion,
  findWaitingIds,
  type ChangeFilter,
  type ChangeHead,
  type ChangeRow,
  type Turn,
} from '@/lib/db/changes';
import { findEmergencyChangeIds } from '@/lib/db/emergencies';
import { findWriterFacts } from '@/lib/db/load-balancers';
import type { ProjectRow } from '@/lib/db/projects';
import { findLive } from '@/lib/db/snapshots';
import type { FieldChange } from '@/lib/diff/diff';
import { partsOf } from '@/lib/model/link';
import type { Writer } from '@/lib/model/owner-signs';
import { staleness, withIgnored } from '@/lib/plan/execution';
import type { User } from '@/lib/records/accounts';
import { idsOf, may, projectRef, reach, listedProjects, withProjects } from '../access';
import { heldUpBy } from '../apply/progress';
import { ignoredFields } from '../drift/ignored-fields';
import { isStorable } from '../input';
import { neighboursOf } from '../published/links';
import { Refusal } from '../refusal';
import type { ChangeRef, ChangeSummary, ChangeView } from '../views/changes';
import { hidingFor } from '../visibility';
import { timingOf } from '../windows/timing';
import { revisionBefore } from './later-changes';
import { permissionsAcrossProjects } from './permissions';
import { canCheckLive } from './live';
import { nextPlanOf } from './outlook';
import { reportOf } from './report';

export const CHANGES_PER_PAGE = 50;

export type ChangeQuery = {
  projectId?: string;
  loadBalancerId?: string;
  kind?: ChangeKind;
  status?: ChangeStatus;
  risk?: RiskFilter;
  /** Words that are each part of the title, the load balancer's name or the author's. */
  search?: string;
  open?: boolean;
  /** Only those that need something from this user next. */
  waiting?: boolean;
};

/** One page, newest first. `before` is the last id of the previous page. */
export async function listChanges(
  user: User,
  { before, limit = CHANGES_PER_PAGE, ...query }: ChangeQuery & { before?: string; limit?: number } = {},
): Promise<ChangeSummary[]> {
  if (![before ?? '', query.loadBalancerId ?? '', query.search ?? ''].every(isStorable)) return [];
  const projects = await listedProjects(user, query);
  const changes = await findChangeHeads({ ...filterOf(user, projects, query), before, limit });
  const waiting = await findWaitingIds(
    changes.map(({ id }) => id),
    turnOf(user, projects),
  );
  const [writers, emergencies] = [await writersOf(changes), await findEmergencyChangeIds(changes)];
  return withProjects(changes, projects).map(([change, project]) => ({
    ...changeSummary(user, change, project, waiting),
    writer: writers.get(change.id),
    isEmergency: emergencies.includes(change.id),
  }));
}

/** By the id of each change. A load balancer that a change has yet to make will be Plumbline's. */
async function writersOf(changes: ChangeHead[]): Promise<Map<string, Writer | undefined>> {
  const rows = await findWriterFacts(changes.flatMap(({ loadBalancerId }) => loadBalancerId ?? []));
  return new Map(
    changes.map(({ id, kind, loadBalancerId }) => {
      const row = rows.find((one) => one.id === loadBalancerId);
      return [id, row ? writerOf(row) : kind === 'terraform' ? undefined : 'Plumbline'];
    }),
  );
}

/** One indexed count, cheap enough for every page. */
export async function countChangesFor(user: User, query: ChangeQuery): Promise<number> {
  if (!isStorable(query.search ?? '')) return 0;
  return countChanges(filterOf(user, await listedProjects(user, query), query));
}

const turnOf = (user: User, projects: ProjectRow[]): Turn => ({
  userId: user.id,
  projects: projects.map((project) => ({
    ...project,
    mayApprove: may(user, project, ACTIONS.approve.role).allowed,
  })),
});

function filterOf(user: User, projects: ProjectRow[], query: ChangeQuery): ChangeFilter {
  return {
    projectIds: idsOf(projects),
    loadBalancerId: query.loadBalancerId,
    kind: query.kind,
    search: query.search,
    risk: query.risk,
    shownAs: query.status && { status: query.status, projects },
    statuses: query.waiting ? OPEN : query.open ? [...OPEN, 'published', 'partly-applied'] : undefined,
    waitingFor: query.waiting ? turnOf(user, projects) : undefined,
  };
}

/** Its latest version, or an earlier one as it was proposed. */
export async function getChange(user: User, id: string, version?: number): Promise<ChangeView> {
  const [latest, project] = await reach(user, 'change', findChange, id);
  const isLatest = version === undefined || version === latest.version;
  const change = isLatest ? latest : await earlierVersion(latest, version);
  const refOf = (other: ChangeHead): ChangeRef => ({
    id: other.id,
    title: other.title,
    kind: other.kind,
    status: statusOf(other, project),
    waitsFor: lackOf(other, project),
  });
  const [report, movedSince, waiting, writers, ahead, follows, followers] = await Promise.all([
    reportOf(user, change, project),
    IN_REVIEW.includes(change.status) ? movedSinceProposal(change, project) : [],
    isLatest ? findWaitingIds([id], turnOf(user, [project])) : [],
    writersOf([change]),
    heldUpBy(change, project),
    change.followsId ? findChange(change.followsId) : null,
    findChangeHeads({ projectIds: [project.id], followsId: id }),
  ]);
  return {
    ...changeSummary(user, change, project, waiting),
    ...report,
    writer: writers.get(id),
    isEmergency: report.history.some((one) => one.kind === 'emergency' && one.version === change.version),
    progress: isLatest ? report.progress : [],
    latestVersion: latest.version,
    movedSince,
    nextPlan: await nextPlanOf(change, movedSince),
    revisionBefore: change.outcome.revision ? await revisionBefore(change) : undefined,
    canCheckLive: canCheckLive(change),
    heldUpBy: ahead,
    neighbours: await neighboursOf(user, change),
    follows: follows ? refOf(follows) : undefined,
    followedBy: followers.map(refOf),
    confirmation: confirmationFor(change.proposal.plan, change.loadBalancerName),
    toAcknowledge: await toAcknowledge(user, change, project),
    appliedByName: change.appliedByName ?? undefined,
    appliedByEmail: change.appliedByEmail ?? undefined,
    startedAt: change.startedAt?.toISOString(),
    ...(await timingOf(
      user,
      change,
      project,
      await permissionsAcrossProjects(user, change, project, report.rules),
    )),
  };
}

async function toAcknowledge(
  user: User,
  change: ChangeRow,
  project: ProjectRow,
): Promise<ChangeView['toAcknowledge']> {
  const risks = {
    approve: risksToAcknowledge('approve', change),
    apply: risksToAcknowledge('apply', change),
    emergency: risksToAcknowledge('emergency', change),
    resume: risksToAcknowledge('resume', change),
  };
  // An approver must name them all.
  return risks.approve.length > 0 ? (await hidingFor(user, project))(risks) : risks;
}

async function earlierVersion(latest: ChangeRow, version: number): Promise<ChangeRow> {
  const exists = Number.isInteger(version) && version >= 1 && version < latest.version;
  const earlier = exists && (await findEarlierVersion(latest.id, version));
  if (!earlier) throw new Refusal('not-found', 'This change has no such version.');
  return {
    ...latest,
    ...earlier,
    risks: riskMarksOf(earlier.proposal),
    live: earlier.proposal.live ?? null,
    status: 'superseded',
    approvals: 0,
    rulesAtStart: null,
    outcome: {},
    startedAt: null,
    applyAt: null,
    missedBecause: null,
  };
}

/** From the last scan, so that nobody reviews a plan that is known to be out of date. The apply reads afresh. */
async function movedSinceProposal(
  { proposal, loadBalancerId }: ChangeRow,
  project: ProjectRow,
): Promise<FieldChange[]> {
  const premises = proposal.plan.premises.filter(
    ({ resource }) => partsOf(resource).project === project.name,
  );
  const live = await findLive([project.id], { links: premises.map(({ resource }) => resource) });
  const ignored = loadBalancerId ? await ignoredFields(loadBalancerId) : [];
  return staleness(withIgnored({ ...proposal.plan, premises }, ignored), live);
}

function changeSummary(
  user: User,
  change: ChangeHead,
  project: ProjectRow,
  waiting: string[],
): ChangeSummary {
  const status = statusOf(change, project);
  const mine = change.authorId === user.id;
  return {
    id: change.id,
    title: change.title,
    kind: change.kind,
    status,
    version: change.version,
    project: projectRef(project),
    loadBalancerId: change.loadBalancerId ?? undefined,
    loadBalancerName: change.loadBalancerName,
    authorName: change.author.name,
    mine,
    waitsForMe: waiting.includes(change.id),
    approvals: change.approvals,
    approvalsNeeded: project.approvalsNeeded,
    heldByRules: IN_REVIEW.includes(status) && change.heldByRules,
    waitsFor: lackOf(change, project),
    ticket: change.ticket ?? undefined,
    risks: RISK_MARKS.filter((mark) => change.risks.includes(mark)),
    createdAt: change.createdAt.toISOString(),
    finishedAt: change.finishedAt?.toISOString(),
    applyAt: change.applyAt?.toISOString(),
    missedBecause: change.missedBecause ?? undefined,
  };
}
