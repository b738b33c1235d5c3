import { inProject } from '@/lib/db/client';
import { findHolders } from '@/lib/db/load-balancers';
import {
  findUnspentOperations,
  findWrittenLinks,
  storeOperations,
  type ListedOperation,
  type OperationRow,
} from '@/lib/db/operations';
import { findProject, markOperationsRead, type ProjectRow } from '@/lib/db/projects';
import { findOwnRequestIds } from '@/lib/db/step-runs';
import { findTrackedScopes } from '@/lib/db/tracked-scopes';
import { unlessFromGoogle } from '@/lib/gcp/errors';
import type { Gateway, Operation } from '@/lib/gcp/gateway';
import { EVERYWHERE } from '@/lib/gcp/lists';
import { partsOf, toLink, type Link, type Scope } from '@/lib/model/link';
import { covers } from '@/lib/model/unread';
import { gatewayFor } from '../gateways';
import { mayReroute } from './attached';
import { canDrift } from './differences';

/** The least time for which Google promises to keep an operation. */
export const OPERATIONS_KEPT_MS = 3_600_000;

/** How far back a project's first list goes. What ended before that is of no interest. */
const LONGEST_OPERATION_MS = 15 * 60_000;

/** Lists overlap, since Google's clock is not ours and an operation may be listed a little late. */
const OVERLAP_MS = 30_000;

const MOST_ASKED_FOR = 3;

/** Controllers write to these all day, so only those that a load balancer owns are of interest. */
const BUSY = ['networkEndpointGroups', 'firewalls'];

export interface RecentOperations {
  operations: ListedOperation[];
  /** The scopes in which some may be missing. */
  missed: Scope[];
  /** Google's list for the whole project left some out, so polls must ask each scope. */
  orderedByScope: boolean;
}

/**
 * Other people's operations, on resources that can drift, that have begun or ended since the last list.
 * A scan checks the project's list against those of the tracked scopes, and so do polls once it has failed that check.
 */
export async function readOperations(
  project: ProjectRow,
  reader: 'scan' | 'poll',
): Promise<RecentOperations> {
  const listedAt = Math.min(project.operationsReadAt?.getTime() ?? Infinity, Date.now());
  const since = new Date(listedAt - (project.operationsReadAt ? OVERLAP_MS : LONGEST_OPERATION_MS));
  const toCheck =
    reader === 'scan' || project.operationsByScope ? () => trackedScopes(project.id) : undefined;
  // Asked before Google answers, when a round of polls can still share one statement.
  const [running, list] = await Promise.all([
    findUnspentOperations(project.id, { done: false }),
    gatewayFor(project).background().listOperations(project.name, since, toCheck),
  ]);
  const seenAt = new Date();
  const wasRunning = new Set(running.map(({ name }) => name));
  const recent = list.operations.filter(
    ({ name, endTime }) =>
      !endTime || Date.parse(endTime) >= listedAt - LONGEST_OPERATION_MS || wasRunning.has(name),
  );
  const requestIds = recent.map(({ clientOperationId, name }) => clientOperationId ?? name);
  const own = requestIds.length > 0 ? await findOwnRequestIds(requestIds) : new Set();
  const listed = recent.flatMap((operation) => {
    const link = toLink(operation.targetLink ?? '');
    if (!link || !canDrift(link) || own.has(operation.clientOperationId ?? operation.name)) return [];
    return asListed(project, link, operation, seenAt);
  });

  const names = new Set(listed.map(({ name }) => name));
  const outlasting = running.filter(({ name }) => !names.has(name));
  const isBusy = ({ link }: ListedOperation): boolean => BUSY.includes(partsOf(link).collection);
  const tracked = outlasting.length > 0 || listed.some(isBusy) ? await findTracked(project.id) : new Set();
  const awaited = [
    ...outlasting.filter(({ link }) => tracked.has(link)),
    ...outlasting.filter((operation) => !tracked.has(operation.link) && mayReroute(operation)),
  ];
  const asked = await Promise.all(awaited.slice(0, MOST_ASKED_FOR).map((row) => askFor(project, row)));
  return {
    operations: [...listed.filter((one) => !isBusy(one) || tracked.has(one.link)), ...asked.flat()],
    missed: list.unreachable,
    orderedByScope: list.orderedByScope,
  };
}

/** All that anybody has written to since a moment. Nothing where the list may be incomplete. */
export async function findWrittenSince(
  project: ProjectRow,
  gateway: Gateway,
  moment: Date,
): Promise<Link[] | undefined> {
  if (project.operationsByScope) return undefined;
  const since = new Date(moment.getTime() - OVERLAP_MS);
  // No scan may have found out yet that the project's list is ordered scope by scope. Firewall rules are global.
  const toCheck = (): Promise<Scope[]> => trackedScopes(project.id, ['global']);
  const list = await gateway.listOperations(project.name, since, toCheck).catch(unlessFromGoogle);
  if (!list || list.unreachable.length > 0 || list.orderedByScope) return undefined;
  return list.operations
    .filter(({ endTime }) => !endTime || new Date(endTime) >= since)
    .flatMap(({ targetLink = '' }) => toLink(targetLink) ?? []);
}

/** What `findWrittenSince` will probably say, from the operations that scans and polls have stored. */
export const findKnownWritesSince = (projectId: string, moment: Date): Promise<Link[]> =>
  findWrittenLinks(projectId, new Date(moment.getTime() - OVERLAP_MS));

/** Where operations since the last scan may be missing, given a list that began `at` and missed some scopes. */
export function missedSinceScan(project: ProjectRow, at: Date, missed: Scope[] = []): Scope[] {
  const gap = at.getTime() - (project.operationsReadAt?.getTime() ?? 0);
  return [
    ...new Set([...project.operationsMissed, ...missed, ...(gap < OPERATIONS_KEPT_MS ? [] : [EVERYWHERE])]),
  ];
}

export const isMissed = (link: Link, missed: Scope[]): boolean =>
  missed.some((scope) => scope === EVERYWHERE || covers({ scope }, partsOf(link)));

/** Lists and stores them, as a poll does. Returns the scopes that this list missed. */
export async function catchUpOnOperations(projectId: string): Promise<Scope[]> {
  const project = await findProject(projectId);
  return project ? catchUpFrom(project) : [];
}

/** The same for a row that was just read. An older one only makes the list go further back. */
export async function catchUpFrom(project: ProjectRow): Promise<Scope[]> {
  const [projectId, operationsReadAt] = [project.id, new Date()];
  const { operations, missed } = await readOperations(project, 'poll');
  if (operations.length > 0) await inProject(projectId, () => storeOperations(projectId, operations));
  const news = missedSinceScan({ ...project, operationsMissed: [] }, operationsReadAt, missed);
  await markOperationsRead(projectId, operationsReadAt, news);
  return missed;
}

export const findTracked = async (projectId: string): Promise<Set<Link>> =>
  new Set((await findHolders(projectId)).flatMap(({ footprint }) => footprint));

const trackedScopes = async (projectId: string, more: Scope[] = []): Promise<Scope[]> => [
  ...new Set([...more, ...(await findTrackedScopes(projectId))]),
];

/** For one that began before all in the list. If Google doesn't answer, it is still running as far as we know. */
function askFor(project: ProjectRow, row: OperationRow): Promise<ListedOperation[]> {
  const { projectId, name, link, method, user, at } = row;
  return gatewayFor(project)
    .background()
    .getOperation(link, name)
    .then(
      (operation) => [
        operation
          ? asListed(project, link, operation, new Date())
          : { projectId, name, link, method, user, at, seenAt: new Date(), done: true, failed: false },
      ],
      () => [],
    );
}

function asListed(project: ProjectRow, link: Link, operation: Operation, seenAt: Date): ListedOperation {
  const { name, user = null, operationType: method = 'unknown', status, error } = operation;
  const at = new Date(operation.endTime ?? operation.insertTime ?? seenAt);
  const [done, failed] = [status === 'DONE', Boolean(error)];
  return { projectId: project.id, name, link, method, user, at, seenAt, done, failed };
}
