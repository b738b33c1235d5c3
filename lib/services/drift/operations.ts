import { findOwners } from '@/lib/db/load-balancers';
import { storeOperations, type ListedOperation } from '@/lib/db/operations';
import type { ProjectRow } from '@/lib/db/projects';
import { findOwnRequestIds } from '@/lib/db/step-runs';
import { exclusively } from '@/lib/db/client';
import { isOwnable } from '@/lib/model/collections';
import { partsOf, toLink, type Link } from '@/lib/model/link';
import { gatewayFor } from '../gateways';

const HOUR_MS = 3_600_000;

/** The least time for which Google promises to keep an operation. */
export const OPERATIONS_KEPT_MS = HOUR_MS;

/** An operation that began this long before the last list may have ended after it. */
const LONGEST_OPERATION_MS = 15 * 60_000;

/** Controllers write to these all day, so only those that a load balancer owns are of interest. */
const BUSY = ['networkEndpointGroups', 'firewalls'];

/** Google writes times in Pacific time. At its winter offset, a bound is early enough as text and as a time. */
const inPacificTime = (time: number): string =>
  new Date(time - 8 * HOUR_MS).toISOString().replace('Z', '-08:00');

/** Other people's recent operations on resources that can drift. */
export async function readOperations(project: ProjectRow): Promise<ListedOperation[]> {
  const since = Math.min(project.operationsReadAt?.getTime() ?? Infinity, Date.now()) - LONGEST_OPERATION_MS;
  const operations = await gatewayFor(project).listOperations(
    project.name,
    `insertTime > "${inPacificTime(since)}"`,
  );
  if (operations.length === 0) return [];
  const seenAt = new Date();
  const own = await findOwnRequestIds(operations.flatMap(({ clientOperationId }) => clientOperationId ?? []));
  const listed = operations.flatMap((operation) => {
    const link = toLink(operation.targetLink ?? '');
    if (!link || !canDrift(link) || own.has(operation.clientOperationId ?? null)) return [];
    const { name, user = null, operationType: method = 'unknown', status, error } = operation;
    const at = new Date(operation.endTime ?? operation.insertTime ?? seenAt);
    return {
      projectId: project.id,
      name,
      link,
      method,
      user,
      at,
      seenAt,
      done: status === 'DONE',
      failed: Boolean(error),
    };
  });
  const isBusy = ({ link }: ListedOperation): boolean => BUSY.includes(partsOf(link).collection);
  const owners = listed.some(isBusy) ? await findOwners(project.id) : undefined;
  return listed.filter((operation) => !isBusy(operation) || owners?.has(operation.link));
}

function canDrift(link: Link): boolean {
  const { collection } = partsOf(link);
  return isOwnable(collection) || collection === 'securityPolicies';
}

/** One request, which is all that an idle project costs between scans. */
export async function pollOperations(project: ProjectRow): Promise<void> {
  const operations = await readOperations(project);
  if (operations.length > 0) await exclusively(project.id, () => storeOperations(project.id, operations));
}
