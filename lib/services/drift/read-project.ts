import type { OperationRow } from '@/lib/db/operations';
import type { ProjectRow } from '@/lib/db/projects';
import { findOwnRequestIds } from '@/lib/db/step-runs';
import { log } from '@/lib/log';
import { toLink } from '@/lib/model/link';
import type { Resource } from '@/lib/model/resource';
import { describeFailure } from '../failure';
import { gatewayFor } from '../gateways';
import { runtime } from '../runtime';
import type { ScanFailure } from '../views/projects';

export interface Reading {
  startedAt: Date;
  resources: Resource[];
  /** One with no collection covers the whole project. */
  failures: ScanFailure[];
  operations: OperationRow[];
  regions?: string[];
}

export async function readProject(project: ProjectRow): Promise<Reading> {
  const startedAt = new Date();
  try {
    const { resources, failures } = await gatewayFor(project).readProject(project.name);
    // After the resources, so that the operation behind each change that was seen is in the list.
    const [operations, regions] =
      resources.length === 0 && failures.length > 0
        ? []
        : await Promise.all([
            optional(project, 'operations', readOperations(project, startedAt)),
            optional(project, 'regions', gatewayFor(project).listRegions(project.name)),
          ]);
    runtime().stopping.throwIfAborted();
    return {
      startedAt,
      resources,
      failures: failures.map(({ collection, scope, error }) => ({
        collection,
        scope,
        message: error.message,
      })),
      operations: operations ?? [],
      regions,
    };
  } catch (error) {
    // A read that was cut short by a stop says nothing about the project.
    runtime().stopping.throwIfAborted();
    return {
      startedAt,
      resources: [],
      failures: [{ message: describeFailure(error).message }],
      operations: [],
    };
  }
}

async function readOperations(project: ProjectRow, seenAt: Date): Promise<OperationRow[]> {
  const operations = await gatewayFor(project).listOperations(project.name);
  const own = await findOwnRequestIds(operations.flatMap(({ clientOperationId }) => clientOperationId ?? []));
  return operations.flatMap((operation) => {
    const link = toLink(operation.targetLink ?? '');
    if (!link || operation.error || own.has(operation.clientOperationId ?? null)) return [];
    const { name, user = null, operationType: method = 'unknown' } = operation;
    const at = new Date(operation.endTime ?? operation.insertTime ?? seenAt);
    return { projectId: project.id, name, link, method, user, at, seenAt };
  });
}

/** Drift is still true without these: it only lacks a name, or a picker a choice. */
function optional<Value>(
  project: ProjectRow,
  what: string,
  read: Promise<Value>,
): Promise<Value | undefined> {
  return read.catch((error: Error) => {
    if (!runtime().stopping.aborted)
      log.warn(`The ${what} of ${project.name} could not be listed: ${error.message}`);
    return undefined;
  });
}
