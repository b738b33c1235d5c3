import { documentToYaml } from '@/lib/formats/document-text';
import { createGateway, type Connection, type Gateway } from '@/lib/gcp/gateway';
import type { ReadFailure } from '@/lib/gcp/lists';
import { isOwnable } from '@/lib/model/collections';
import { documentOf, type LoadBalancerDocument } from '@/lib/model/document';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import { computeEndpoint } from '@/lib/settings';
import type { Outcome } from '../outcome';

export async function snapshot({
  project,
  impersonate,
}: {
  project: string;
  impersonate?: string;
}): Promise<Outcome> {
  const gateway = createGateway(connectionFor(impersonate));
  const { resources, failures } = await gateway.readProject(project);
  // Whatever a partial document left out would look deleted.
  if (failures.length > 0) throw new Error(describeFailures(project, failures));

  const sorted = resources.toSorted((a, b) => (a.selfLink < b.selfLink ? -1 : 1));
  const context = sorted.filter((resource) => !isOwnable(collectionOf(resource)));
  const endpoints = await readEndpoints(gateway, sorted);
  const document: LoadBalancerDocument = {
    ...documentOf(sorted.filter((resource) => isOwnable(collectionOf(resource)))),
    ...(context.length > 0 && { context }),
    ...(endpoints && { endpoints }),
  };
  return { json: document, lines: () => [documentToYaml(document).replace(/\n$/, '')] };
}

function connectionFor(impersonate: string | undefined): Connection {
  const endpoint = computeEndpoint();
  if (!endpoint) return { google: true, impersonate };
  if (impersonate)
    throw new Error('--impersonate is for Google. Leave it out, or unset PLUMBLINE_COMPUTE_ENDPOINT.');
  return { endpoint };
}

/** People list the endpoints of internet and hybrid groups. Those of other groups come and go with their VMs. */
async function readEndpoints(
  gateway: Gateway,
  resources: Resource[],
): Promise<LoadBalancerDocument['endpoints']> {
  const groups = resources.filter(
    ({ networkEndpointType, size }) => /^(INTERNET|NON_GCP)_/.test(String(networkEndpointType)) && size !== 0,
  );
  const lists = await Promise.all(
    groups.map(linkOf).map(async (link) => [link, await gateway.listEndpoints(link)] as const),
  );
  const filled = lists.filter(([, endpoints]) => endpoints.length > 0);
  return filled.length > 0 ? Object.fromEntries(filled) : undefined;
}

/** One line for each cause, since a missing credential fails every list in the same way. */
function describeFailures(project: string, failures: ReadFailure[]): string {
  const causes = [...new Set(failures.map(({ error }) => error.message))].map((message) => {
    const [first, ...others] = failures.filter(({ error }) => error.message === message);
    const where = `${first.collection}${first.scope ? ` in ${first.scope}` : ''}`;
    return `  ${where}${others.length > 0 ? ` and ${others.length} more` : ''}: ${message}`;
  });
  return [`Project ${project} could not be read in full, so there is no snapshot.`, ...causes].join('\n');
}
