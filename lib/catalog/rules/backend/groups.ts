import type { ResourceGraph } from '@/lib/model/graph';
import { asString } from '@/lib/model/json';
import { toLink, type Link } from '@/lib/model/link';
import { identityOf, type Resource } from '@/lib/model/resource';
import { backendKindOf, type BackendKind } from '../../situation';
import { atRoot, objectsIn, type Located } from '../values';

/** An entry of a service's `backends`, with what is known about its group. */
export interface Backend extends Located {
  link: Link | undefined;
  group: Resource | undefined;
  kind: BackendKind | undefined;
}

const read = new WeakMap<ResourceGraph, WeakMap<Resource, Backend[]>>();

export function backendsOf(service: Resource, graph: ResourceGraph): Backend[] {
  const known = read.get(graph) ?? new WeakMap<Resource, Backend[]>();
  const backends =
    known.get(service) ??
    objectsIn(atRoot(service), 'backends').map((backend) => {
      const link = toLink(asString(backend.value.group) ?? '', identityOf(service).project);
      return {
        ...backend,
        link,
        group: graph.get(link),
        kind: link ? backendKindOf(link, graph) : undefined,
      };
    });
  read.set(graph, known.set(service, backends));
  return backends;
}

export const serverlessProductOf = (group: Resource): string | undefined =>
  ['cloudRun', 'cloudFunction', 'appEngine', 'serverlessDeployment'].find((product) => group[product]);
