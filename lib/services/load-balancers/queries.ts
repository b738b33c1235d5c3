import { z } from 'zod';
import { findListed, type ListedRow, type ListFilter } from '@/lib/db/load-balancer-lists';
import { findLoadBalancer, findLoadBalancerHead } from '@/lib/db/load-balancers';
import type { ProjectRow } from '@/lib/db/projects';
import { findDesired, findRevision, findRevisionHeads } from '@/lib/db/revisions';
import { diffResources } from '@/lib/diff/diff';
import { toDesired } from '@/lib/diff/writable';
import { documentOf, ownedResources } from '@/lib/model/document';
import { HEALTH_STATES, type HealthState } from '@/lib/model/health';
import { partsOf } from '@/lib/model/link';
import type { User } from '@/lib/records/accounts';
import { idsOf, listedProjects, may, reach } from '../access';
import { pageSchema } from '../drift/cursor';
import { ignoreRulesOf } from '../drift/ignore-rules';
import { scanCutoff } from '../drift/overdue';
import { driftsIn } from '../drift/queries';
import { readInput, text } from '../input';
import { lastScanOf } from '../projects/projects';
import { findSurroundings } from '../projects/surroundings';
import { Refusal } from '../refusal';
import {
  SORTS,
  type Arrangement,
  type LoadBalancerFilter,
  type LoadBalancerHeading,
  type LoadBalancerSummary,
  type LoadBalancerView,
  type RevisionView,
} from '../views/load-balancers';
import { arrange } from './arrange';
import { footprintOf, partsAmong, projectsShownOn } from './footprint';
import { notKeptOf } from './not-kept';
import { summariesOf } from './summary';
import { revisionSummary } from './timeline';

export const LIST_PAGE = 50;

const LATEST_REVISIONS = 20;

const filterSchema = z.object({
  search: text('The search', 200).optional(),
  state: z
    .enum(['in-sync', 'drifted', 'unknown'], 'The state must be in-sync, drifted or unknown.')
    .optional(),
  mode: z.enum(['managed', 'watched'], 'The mode must be managed or watched.').optional(),
  gone: z.boolean().optional(),
});

const arrangementSchema = z.object({
  sort: z.enum(SORTS, `The order must be one of ${SORTS.join(', ')}.`).optional(),
  health: z.enum(HEALTH_STATES, `The health must be one of ${HEALTH_STATES.join(', ')}.`).optional(),
  byProject: z.boolean().optional(),
});

type Asked = LoadBalancerFilter & Arrangement;
type Listing = { loadBalancers: LoadBalancerSummary[]; total: number; counts: Record<HealthState, number> };

/** By name, unless `sort` says otherwise. */
export async function listLoadBalancers(
  user: User,
  filter: Asked = {},
  page?: { skip?: number; take?: number },
): Promise<LoadBalancerSummary[]> {
  if (filter.sort || filter.health) return (await listArranged(user, filter, page)).loadBalancers;
  const projects = await listedProjects(user, filter);
  return summariesOf(
    user,
    await findListed(
      { ...readInput(filterSchema, filter), projectIds: idsOf(projects), scanCutoff: scanCutoff() },
      page,
    ),
    projects,
  );
}

/** Pages count from 1. `counts` are of all that match, whatever their health. */
export async function pageLoadBalancers(
  user: User,
  { page = 1, ...filter }: Asked & { page?: number } = {},
): Promise<Listing & { hasMore: boolean }> {
  const skip = (readInput(pageSchema, page) - 1) * LIST_PAGE;
  const listing = await listArranged(user, filter, { skip, take: LIST_PAGE });
  return { ...listing, hasMore: skip + LIST_PAGE < listing.total };
}

async function listArranged(
  user: User,
  filter: Asked,
  page: { skip?: number; take?: number } = {},
): Promise<Listing> {
  const projects = await listedProjects(user, filter);
  const query: ListFilter = {
    ...readInput(filterSchema, filter),
    projectIds: idsOf(projects),
    scanCutoff: scanCutoff(),
  };
  const { ids, ...totals } = await arrange(user, query, projects, readInput(arrangementSchema, filter), page);
  const rows = new Map((await findListed({ ...query, ids })).map((row) => [row.id, row]));
  const inOrder = ids.flatMap((id) => rows.get(id) ?? []);
  return { loadBalancers: await summariesOf(user, inOrder, projects), ...totals };
}

export async function getLoadBalancerHeading(user: User, id: string): Promise<LoadBalancerHeading> {
  return headingOf(user, ...(await reach(user, 'load balancer', findLoadBalancerHead, id)));
}

async function headingOf(user: User, row: ListedRow, project: ProjectRow): Promise<LoadBalancerHeading> {
  const [[summary], lastScan] = await Promise.all([
    summariesOf(user, [row], [project]),
    lastScanOf(project.id),
  ]);
  return {
    ...summary,
    lastScan,
    otherProjects: [...new Set(row.foreign.map((link) => partsOf(link).project))],
    may: { edit: may(user, project, 'editor'), administer: may(user, project, 'administrator') },
  };
}

/** A deleted one can still be read, for its history. */
export async function getLoadBalancer(user: User, id: string): Promise<LoadBalancerView> {
  const [row, project] = await reach(user, 'load balancer', findLoadBalancer, id);
  const projects = await projectsShownOn(user, project, row.foreign);
  const [desired, footprint, heading, openDrift, revisions] = await Promise.all([
    findDesired(row),
    footprintOf(row),
    headingOf(user, row, project),
    driftsIn(projects, { loadBalancerId: id, open: true }, { worstFirst: true }),
    findRevisionHeads(id, { limit: LATEST_REVISIONS }),
  ]);
  const document = desired ?? documentOf(row.applied.map(toDesired), row.name, row.kind);
  const live = await partsAmong(project.id, footprint, [...ownedResources(document), ...row.applied]);
  // Halfway through an apply, the applied state is ahead of the revision.
  const settled = !heading.openChanges.some(({ status }) => status === 'applying');
  return {
    ...heading,
    document,
    live,
    surroundings: await findSurroundings(user, project, [...document.resources, ...live]),
    notKept: settled && row.mode === 'managed' ? notKeptOf(document, row.applied) : [],
    openDrift,
    ignoreRules: await ignoreRulesOf(id, projects, footprint),
    revisions: revisions.map(revisionSummary),
  };
}

/** With what it changed from the one before. */
export async function getRevision(user: User, id: string, number: number): Promise<RevisionView> {
  const [row] = await reach(user, 'load balancer', findLoadBalancerHead, id);
  const revision =
    Number.isInteger(number) && number > 0 && number <= row.revision && (await findRevision(id, number));
  if (!revision) throw new Refusal('not-found', `${row.name} has no revision ${number}.`);
  const previous = await findRevision(id, number - 1);
  return {
    ...revisionSummary(revision),
    document: revision.document,
    changes: diffResources(previous?.document.resources ?? [], revision.document.resources, {
      intent: 'neither',
    }),
  };
}
