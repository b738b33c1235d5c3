import { exclusively } from '@/lib/db/client';
import { findLoadBalancerHeads, findOwners, insertLoadBalancer, storeApplied } from '@/lib/db/load-balancers';
import type { ProjectRow } from '@/lib/db/projects';
import { appendRevision } from '@/lib/db/revisions';
import { findLive } from '@/lib/db/snapshots';
import { toDesired } from '@/lib/diff/writable';
import { isOwnable } from '@/lib/model/collections';
import { discover } from '@/lib/model/discover';
import { documentOf } from '@/lib/model/document';
import { ResourceGraph } from '@/lib/model/graph';
import { asString, type JsonObject } from '@/lib/model/json';
import { partsOf, type Link } from '@/lib/model/link';
import { collectionOf, linkOf, type Resource } from '@/lib/model/resource';
import { projectRef, reachProject } from '../access';
import { audit } from '../audit';
import { scanCompletely } from '../drift/scan';
import { describeFailure } from '../failure';
import { gatewayFor } from '../gateways';
import { lastScanOf } from '../projects/projects';
import { Refusal } from '../refusal';
import type { User } from '../views/accounts';
import type { Discovery } from '../views/load-balancers';
import { addressesOf } from './summary';

type Endpoints = Record<Link, JsonObject[]>;

const rulesAmong = (links: Link[]): Link[] =>
  links.filter((link) => partsOf(link).collection === 'forwardingRules');

/** What the last scan found in a project. */
export async function discoverProject(user: User, projectId: string): Promise<Discovery> {
  const project = await reachProject(user, projectId);
  const graph = new ResourceGraph(await findLive([projectId]));
  const owners = await findOwners(projectId);
  const { loadBalancers, orphans } = discover(graph.resources);
  return {
    project: projectRef(project),
    loadBalancers: loadBalancers.map(({ name, type, resources }) => {
      const owner = rulesAmong(resources)
        .map((link) => owners.get(link))
        .find(Boolean);
      const addresses = addressesOf(resources.flatMap((link) => graph.get(link) ?? []));
      return {
        key: rulesAmong(resources)[0],
        name: owner?.name ?? name,
        type,
        resources,
        addresses,
        loadBalancerId: owner?.id,
      };
    }),
    orphans: orphans.filter((link) => !owners.has(link)),
    lastScan: await lastScanOf(projectId),
  };
}

/** Takes over a load balancer as it is. Nothing is written to Google. */
export async function adoptLoadBalancer(user: User, projectId: string, key: Link): Promise<{ id: string }> {
  const project = await reachProject(user, projectId);
  const live = new ResourceGraph(await scanCompletely(project));
  const found = discover(live.resources).loadBalancers.find(({ resources }) => resources.includes(key));
  if (!found) throw new Refusal('not-found', `That load balancer is no longer in ${project.name}.`);
  const endpoints: Endpoints = {};
  for (const link of found.resources.filter((one) => holdsOwnEndpoints(live.get(one))))
    endpoints[link] = await gatewayFor(project)
      .listEndpoints(link)
      .catch((error: unknown) => {
        throw new Refusal(
          'unavailable',
          `The endpoints of ${link} could not be read. ${describeFailure(error).message}`,
        );
      });
  return exclusively(projectId, () => adoptResources(user, project, { ...found, endpoints }));
}

/** Internet and hybrid groups. Google or a controller fills the other kinds. */
const holdsOwnEndpoints = (resource: Resource | undefined): boolean =>
  /^(INTERNET_|NON_GCP_)/.test(asString(resource?.networkEndpointType) ?? '');

/** Call it in the project's transaction. What has an owner already stays with that owner. */
export async function adoptResources(
  actor: { id?: string; name: string },
  project: ProjectRow,
  {
    name: wantedName,
    resources: links,
    endpoints = {},
  }: { name: string; resources: Link[]; endpoints?: Endpoints },
): Promise<{ id: string }> {
  const owners = await findOwners(project.id);
  const owner = rulesAmong(links)
    .map((link) => owners.get(link))
    .find(Boolean);
  if (owner) throw new Refusal('conflict', `Plumbline manages it already, as ${owner.name}.`);

  const graph = new ResourceGraph(await findLive([project.id], { links }));
  const applied = links
    .flatMap((link) => graph.get(link) ?? [])
    .filter((resource) => isOwnable(collectionOf(resource)) && !owners.has(linkOf(resource)));
  const name = await freeName(project.id, wantedName);
  const { id } = await insertLoadBalancer(project.id, name);
  await storeApplied(id, applied);
  const own = Object.entries(endpoints).filter(([link]) => !owners.has(link));
  const document = {
    ...documentOf(applied.map(toDesired), name),
    ...(own.length > 0 && { endpoints: Object.fromEntries(own) }),
  };
  await appendRevision({ loadBalancerId: id, document, cause: 'adopted', authorName: actor.name });
  await audit(actor, 'load-balancer.adopt', `Adopted ${name}.`, { id, projectId: project.id });
  return { id };
}

async function freeName(projectId: string, wanted: string): Promise<string> {
  const taken = new Set((await findLoadBalancerHeads([projectId])).map(({ name }) => name));
  let name = wanted;
  for (let suffix = 2; taken.has(name); suffix++) name = `${wanted}-${suffix}`;
  return name;
}
