import { discover, partsAround } from '@/lib/catalog/graph/discover';
import { moveResources } from '@/lib/catalog/graph/document-graph';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { referencesOf } from '@/lib/catalog/graph/references';
import { toDesired } from '@/lib/diff/writable';
import { isOwnable } from '@/lib/model/collections';
import { documentOf, type LoadBalancerDocument } from '@/lib/model/document';
import { formatLink, partsOf, type Link } from '@/lib/model/link';
import { collectionOf, identityOf, linkOf, nameOf } from '@/lib/model/resource';
import { kindRootedAt } from '@/lib/model/subjects';
import type { LeftOut } from '../views/exchange';

export type Part = { key: Link; document: LoadBalancerDocument & { name: string } };

const CONTEXT = 'Plumbline only refers to this kind of resource. It must exist in the project already.';
const UNUSED = 'No load balancer in these files uses it.';

/** The project that a document's frontends are in. */
export function homeOf({ resources }: LoadBalancerDocument): string | undefined {
  const first = resources.find((resource) => collectionOf(resource) === 'forwardingRules') ?? resources.at(0);
  return first && identityOf(first).project;
}

/** References to any third project, such as a Shared VPC's host, stay as they are. */
export function moveToProject(
  document: LoadBalancerDocument,
  from: string,
  to: string,
): LoadBalancerDocument {
  const links = document.resources.flatMap((resource) => [
    linkOf(resource),
    ...referencesOf(resource).map(({ link }) => link),
  ]);
  const moves = links
    .map(partsOf)
    .filter(({ project }) => project === from)
    .map((parts) => [formatLink(parts), formatLink({ ...parts, project: to })] as const);
  return moveResources(document, new Map(moves));
}

/** One document for each subject. A source with no frontend, such as a lone URL map, is one load balancer. */
export function splitByLoadBalancer(source: LoadBalancerDocument): { parts: Part[]; leftOut: LeftOut[] } {
  const { loadBalancers } = discover(source.resources);
  const others = otherSubjectsIn(source, loadBalancers.length === 0);
  const theirs = new Set(others.flatMap(({ document }) => document.resources.map(linkOf)));
  const owned = source.resources.filter((one) => isOwnable(collectionOf(one)) && !theirs.has(linkOf(one)));
  const groups =
    loadBalancers.length > 1
      ? loadBalancers
      : owned.slice(0, 1).map((first) => ({
          name: source.name ?? loadBalancers.at(0)?.name ?? nameOf(first),
          anchor: loadBalancers.at(0)?.anchor ?? linkOf(first),
          resources: owned.map(linkOf),
        }));
  const byLink = new Map(owned.map((resource) => [linkOf(resource), toDesired(resource)]));
  const carried = new Set([...theirs, ...groups.flatMap(({ resources }) => resources)]);
  return {
    parts: [
      ...groups.map(({ name, anchor, resources }): Part => ({
        key: anchor,
        document: {
          version: 1,
          name,
          resources: resources.flatMap((link) => byLink.get(link) ?? []),
          ...extrasOf(source, new Set(resources)),
        },
      })),
      ...others,
    ],
    leftOut: [...source.resources, ...(source.context ?? [])]
      .filter((resource) => !carried.has(linkOf(resource)))
      .map((resource) => ({
        resource: linkOf(resource),
        reason: isOwnable(collectionOf(resource)) && byLink.has(linkOf(resource)) ? UNUSED : CONTEXT,
      })),
  };
}

/** Each policy and certificate map. A map's entries go with a load balancer, where the source has one. */
function otherSubjectsIn(source: LoadBalancerDocument, withParts: boolean): Part[] {
  const graph = new ResourceGraph(source.resources);
  return source.resources.flatMap((root) => {
    const [key, name] = [linkOf(root), nameOf(root)];
    const kind = kindRootedAt(key);
    if (!kind) return [];
    const resources = (withParts ? partsAround(root, kind, graph) : [root]).map(toDesired);
    const extras = extrasOf({ setAside: source.setAside }, new Set(resources.map(linkOf)));
    return { key, document: { ...documentOf(resources, name, kind), name, ...extras } };
  });
}

type Extras = Pick<LoadBalancerDocument, 'endpoints' | 'signedUrlKeys' | 'setAside'>;

/** What a document keeps about these resources outside their bodies. */
export function extrasOf({ endpoints, signedUrlKeys, setAside }: Extras, links: Set<Link>): Extras {
  const among = <Value>(byLink: Record<Link, Value>): Record<Link, Value> =>
    Object.fromEntries([...links].flatMap((link) => (link in byLink ? [[link, byLink[link]]] : [])));
  return {
    ...(endpoints && { endpoints: among(endpoints) }),
    ...(signedUrlKeys && { signedUrlKeys: among(signedUrlKeys) }),
    ...(setAside && { setAside: setAside.filter(({ resource }) => links.has(resource)) }),
  };
}
