import { z } from 'zod';
import { findOpenBatchIds } from '@/lib/db/batches';
import { findDriftPlaces } from '@/lib/db/drifts';
import {
  countFindings,
  countProjectsBehind,
  findFindings,
  findWaiversInForce,
  type FindingQuery,
  type FindingRow,
} from '@/lib/db/findings';
import type { ProjectRow } from '@/lib/db/projects';
import { findLastScans } from '@/lib/db/scans';
import type { FieldAddress } from '@/lib/diff/diff';
import { overlapping } from '@/lib/diff/merge';
import { CHECK_NAMES, FINDING_SEVERITIES } from '@/lib/findings/checks';
import { fieldsOf } from '@/lib/findings/remedy';
import { groupBy } from '@/lib/model/group-by';
import { WRITERS } from '@/lib/model/owner-signs';
import type { User } from '@/lib/records/accounts';
import { FINDING_STATES } from '@/lib/records/findings';
import { idsOf, listedProjects, may, projectRef, reachableProjects, withProjects } from '../access';
import { csvDownload } from '../csv';
import { scanCutoff } from '../drift/overdue';
import { readInput, text } from '../input';
import { Refusal } from '../refusal';
import type { Permission } from '../views/common';
import type { FindingCounts, FindingView } from '../views/findings';

const choice = <const Word extends string>(label: string, words: readonly Word[]) =>
  z.enum(words, `${label} must be one of ${words.join(', ')}.`);

export const findingFilterSchema = z.object({
  state: choice('The state', FINDING_STATES).default('open'),
  projectId: text('The project', 64).optional(),
  loadBalancerId: text('The load balancer', 64).optional(),
  check: choice('The check', CHECK_NAMES).optional(),
  writer: choice('The writer', WRITERS).optional(),
  severity: choice('The severity', FINDING_SEVERITIES).optional(),
});

const MOST_CHOSEN = 500;

const idsSchema = z
  .array(text('A finding’s id', 64))
  .min(1, 'Choose at least one finding.')
  .max(MOST_CHOSEN, `Choose at most ${MOST_CHOSEN} findings at a time.`);

const pageFilterSchema = findingFilterSchema.extend({ ids: idsSchema.optional() });

async function scopeOf(
  user: User,
  filter: unknown,
): Promise<{ query: FindingQuery; projects: ProjectRow[] }> {
  const read = readInput(pageFilterSchema, filter);
  const [listed, reachable] = await Promise.all([listedProjects(user, read), reachableProjects(user)]);
  const projects = listed.filter(({ removedAt }) => !removedAt);
  return { query: { ...read, projectIds: idsOf(projects), reachableIds: idsOf(reachable) }, projects };
}

/** The worst first. */
export async function listFindings(
  user: User,
  filter: unknown = {},
  page: { skip?: number; take?: number } = {},
): Promise<FindingView[]> {
  const { query, projects } = await scopeOf(user, filter);
  return viewsOf(user, await findFindings(query, page), projects);
}

export async function countFindingsFor(user: User, filter: unknown = {}): Promise<FindingCounts> {
  const { query } = await scopeOf(user, filter);
  const [counts, projectsBehind, scans] = await Promise.all([
    countFindings(query),
    countProjectsBehind(query.projectIds),
    findLastScans(query.projectIds),
  ]);
  const cutoff = scanCutoff();
  return {
    ...counts,
    projects: query.projectIds.length,
    projectsBehind,
    projectsOverdue: [...scans.values()].filter(({ startedAt }) => startedAt < cutoff).length,
  };
}

/** Returns all of these or refuses, so that a finding that has gone is never skipped silently. */
export async function reachFindings(
  user: User,
  given: string[],
): Promise<[FindingRow, FindingView, ProjectRow][]> {
  const ids = [...new Set(readInput(idsSchema, given))];
  const projects = await reachableProjects(user);
  const rows = await findFindings({ ids, projectIds: idsOf(projects), reachableIds: idsOf(projects) });
  if (rows.length < ids.length)
    throw new Refusal(
      'not-found',
      ids.length === 1
        ? 'There is no such finding. It may have been fixed.'
        : 'Some of these findings no longer exist. Choose again.',
    );
  const views = await viewsOf(user, rows, projects);
  return withProjects(rows, projects).map(([row, project], index) => [row, views[index], project]);
}

async function viewsOf(user: User, rows: FindingRow[], projects: ProjectRow[]): Promise<FindingView[]> {
  const now = new Date();
  const waived = rows.filter(({ waivedUntil }) => waivedUntil && waivedUntil > now);
  const batchIds = [...new Set(rows.flatMap(({ batchId }) => batchId ?? []))];
  const targets = rows.flatMap(({ details }) => (details.ownerId && details.remedy?.target) || []);
  const [inForce, openBatches, drifts] = await Promise.all([
    waived.length > 0
      ? findWaiversInForce(
          idsOf(projects),
          waived.map(({ resource }) => resource),
        )
      : [],
    batchIds.length > 0 ? findOpenBatchIds(batchIds) : ([] as string[]),
    targets.length > 0 ? findDriftPlaces({ projectIds: idsOf(projects), links: targets, open: true }) : [],
  ]);
  const keyOf = (one: Pick<FindingRow, 'projectId' | 'check' | 'resource'>): string =>
    `${one.projectId} ${one.check} ${one.resource}`;
  const waivers = new Map(inForce.map((waiver) => [keyOf(waiver), waiver]));
  const driftAt = groupBy(drifts, ({ projectId, link }) => `${projectId} ${link}`);
  return withProjects(rows, projects).map(([row, project]) => {
    const { id, check, severity, resource, writer, details } = row;
    const waiver = severity === 'unchecked' ? undefined : waivers.get(keyOf(row));
    const batchId = openBatches.find((one) => one === row.batchId);
    const drifted = driftAt.get(`${project.id} ${details.remedy?.target}`) ?? [];
    const objection = whyNotFixable(
      row,
      batchId,
      drifted.map(({ link, path }) => ({ resource: link, path })),
    );
    const fix: Permission = objection ? { allowed: false, reason: objection } : may(user, project, 'editor');
    return {
      id,
      state: severity === 'unchecked' ? 'unchecked' : waiver ? 'waived' : 'open',
      check: check || undefined,
      severity: severity === 'unchecked' ? undefined : severity,
      project: projectRef(project),
      resource: resource || undefined,
      loadBalancers: details.loadBalancers,
      writer,
      message: details.message,
      fix: details.fix,
      since: row.since.toISOString(),
      remedy: details.ownerId && details.remedy?.summary,
      snippet: details.snippet,
      adoptable: may(user, project, 'editor').allowed ? details.adoptable : undefined,
      batchId,
      waiver: waiver && {
        id: waiver.id,
        reason: waiver.reason,
        userName: waiver.userName,
        expiresAt: waiver.expiresAt.toISOString(),
      },
      may: { fix, waive: may(user, project, 'approver') },
    };
  });
}

function whyNotFixable(
  { details, writer }: FindingRow,
  batchId: string | undefined,
  drifted: FieldAddress[],
): string | false {
  if (!details.remedy) return 'Plumbline cannot fix this automatically: it needs your decision.';
  if (batchId) return 'A batch that fixes it is open already.';
  // A plan changes only what differs from the desired state, so the hand edit could stay.
  if (details.ownerId)
    return (
      overlapping(fieldsOf(details.remedy), drifted).length > 0 &&
      'This setting was changed outside Plumbline. Revert its drift, or accept it first.'
    );
  return writer === 'Unknown'
    ? 'Plumbline does not manage this resource. Adopt its load balancer to fix it here.'
    : `${writer} writes this resource, so fix it there.`;
}

export async function exportFindings(user: User, filter: unknown): Promise<Response> {
  return csvDownload('findings', await listFindings(user, filter), {
    state: ({ state }) => state,
    severity: ({ severity }) => severity,
    check: ({ check }) => check,
    project: ({ project }) => project.name,
    loadBalancers: ({ loadBalancers }) => loadBalancers.map(({ name }) => name).join('; '),
    writer: ({ writer }) => writer,
    resource: ({ resource }) => resource,
    message: ({ message }) => message,
    fix: ({ fix }) => fix,
    since: ({ since }) => since,
    waivedUntil: ({ waiver }) => waiver?.expiresAt,
    waivedBy: ({ waiver }) => waiver?.userName,
    waiverReason: ({ waiver }) => waiver?.reason,
    id: ({ id }) => id,
  });
}
