import type { ChangeHead } from '@/lib/db/changes';
import type { LoadBalancerRow } from '@/lib/db/load-balancers';
import type { ProjectRow } from '@/lib/db/projects';
import { documentOf, typeOfDocument } from '@/lib/model/document';
import { ResourceGraph } from '@/lib/model/graph';
import { asObject, asObjects, asString, asStrings } from '@/lib/model/json';
import { lastSegment, regionOf } from '@/lib/model/link';
import { identityOf, type Resource } from '@/lib/model/resource';
import { projectRef } from '../access';
import { statusOf } from '../changes/permissions';
import { driftStatus } from '../drift/queries';
import type { DriftView } from '../views/drift';
import type { LoadBalancerSummary } from '../views/load-balancers';

export function loadBalancerSummary(
  row: LoadBalancerRow,
  project: ProjectRow,
  openDrift: DriftView[],
  openChanges: ChangeHead[],
): LoadBalancerSummary {
  const graph = new ResourceGraph(row.applied);
  const [rule] = graph.all('forwardingRules');
  return {
    id: row.id,
    name: row.name,
    project: projectRef(project),
    type: typeOfDocument(documentOf(row.applied)),
    region: rule && regionOf(identityOf(rule).scope),
    addresses: addressesOf(row.applied),
    hosts: hostsOf(graph),
    revision: row.revision,
    drift: driftStatus(row, openDrift),
    openChanges: openChanges.map((change) => ({
      id: change.id,
      title: change.title,
      status: statusOf(change, project),
    })),
    deletedAt: row.deletedAt?.toISOString(),
  };
}

export function addressesOf(resources: Resource[]): string[] {
  const graph = new ResourceGraph(resources);
  const addresses = graph.all('forwardingRules').flatMap((rule) => {
    const written = asString(graph.addressOf(rule)?.address) ?? asString(rule.IPAddress);
    return written ? lastSegment(written.replace(/\/\d+$/, '')) : [];
  });
  return [...new Set(addresses)];
}

function hostsOf(graph: ResourceGraph): string[] {
  const routed = graph
    .all('urlMaps')
    .flatMap((map) => asObjects(map.hostRules).flatMap(({ hosts }) => asStrings(hosts)));
  const certified = graph
    .all('sslCertificates')
    .flatMap(({ managed }) => asStrings(asObject(managed).domains));
  return [...new Set([...routed, ...certified])].filter((host) => host !== '*');
}
