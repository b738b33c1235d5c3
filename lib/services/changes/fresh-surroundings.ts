import pLimit from 'p-limit';
import type { ProjectRow } from '@/lib/db/projects';
import { isComputeError } from '@/lib/gcp/errors';
import { isCollection } from '@/lib/model/collections';
import type { LoadBalancerDocument } from '@/lib/model/document';
import { partsOf } from '@/lib/model/link';
import { referencesOf } from '@/lib/model/references';
import type { Resource } from '@/lib/model/resource';
import { startCompleteScan } from '../drift/scan';
import { gatewayFor } from '../gateways';
import { Refusal } from '../refusal';

const CALLS_AT_ONCE = 8;

/** The whole project as it is now, and what a document names in other projects. */
export const freshSurroundings = (project: ProjectRow, document: LoadBalancerDocument): Promise<Resource[]> =>
  withFreshSurroundings(project, document, async (surroundings) => surroundings);

/** `work` runs while the scan is still being stored, so it must write nothing and read no drift. */
export async function withFreshSurroundings<Result>(
  project: ProjectRow,
  document: LoadBalancerDocument,
  work: (surroundings: Resource[]) => Promise<Result>,
): Promise<Result> {
  const [{ resources, stored }, outsideUsers] = await Promise.all([
    startCompleteScan(project),
    gatewayFor(project).readOutsideUsers(project.name),
  ]);
  try {
    return await work([...resources, ...outsideUsers, ...(await readForeign(project, document))]);
  } finally {
    await stored;
  }
}

async function readForeign(project: ProjectRow, document: LoadBalancerDocument): Promise<Resource[]> {
  const named = new Set(document.resources.flatMap(referencesOf).map(({ link }) => link));
  const foreign = [...named].filter((link) => {
    const parts = partsOf(link);
    return parts.project !== project.name && isCollection(parts.collection);
  });
  const found = await pLimit(CALLS_AT_ONCE).map(foreign, (link) =>
    gatewayFor(project)
      .get(link)
      .catch((error: unknown) => {
        if (!isComputeError(error)) throw error;
        // The right to use another project's service doesn't bring the right to read it.
        if (error.retryable) throw new Refusal('unavailable', `${link} could not be read. ${error.message}`);
        return undefined;
      }),
  );
  return found.filter((resource) => resource !== undefined);
}
