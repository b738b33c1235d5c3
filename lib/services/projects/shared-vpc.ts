import { referencesOf } from '@/lib/catalog/graph/references';
import type { ProjectRow } from '@/lib/db/projects';
import type { SharedVpc } from '@/lib/db/shared-vpcs';
import { isComputeError } from '@/lib/gcp/errors';
import type { ReadFailure } from '@/lib/gcp/lists';
import { partsOf } from '@/lib/model/link';
import { identityOf, type Resource } from '@/lib/model/resource';
import type { Unread } from '@/lib/model/unread';
import { gatewayFor } from '../gateways';

export const NETWORKING = ['networks', 'subnetworks'];

/** Reads the project's host, and any other project whose network it uses. A scan stores them for the forms. */
export async function readSharedVpc(project: ProjectRow, resources: Resource[]): Promise<SharedVpc> {
  const attachedTo = await gatewayFor(project)
    .brief()
    .hostOf(project.name)
    .catch((error: unknown) => {
      if (isComputeError(error)) return undefined;
      throw error;
    });
  return readHosts(project, resources, attachedTo);
}

/** The networks and subnets of the other projects whose networks these resources name. */
export async function readHosts(
  project: ProjectRow,
  resources: Resource[],
  alsoHost?: string,
): Promise<SharedVpc> {
  const named = resources
    .flatMap(referencesOf)
    .map(({ link }) => partsOf(link))
    .filter(({ collection }) => NETWORKING.includes(collection));
  const hosts = [...new Set([alsoHost ?? project.name, ...named.map((parts) => parts.project)])]
    .filter((host) => host !== project.name)
    .sort();
  const gateway = gatewayFor(project).brief();
  const reads = await Promise.all(hosts.map((host) => gateway.readHost(host, project.name)));
  return {
    // A project's number can name the project itself.
    resources: reads
      .flatMap((read) => read.resources)
      .filter((one) => identityOf(one).project !== project.name),
    unread: reads.flatMap(({ failures }, index) => unreadOf(hosts[index], failures)),
  };
}

export const unreadOf = (project: string, failures: ReadFailure[]): Unread[] =>
  failures.map(({ error, ...list }) => ({ project, ...list, message: error.message }));
