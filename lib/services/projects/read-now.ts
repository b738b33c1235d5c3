import { setTimeout as pause } from 'node:timers/promises';
import pLimit from 'p-limit';
import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { referencesOf } from '@/lib/catalog/graph/references';
import type { ProjectRow } from '@/lib/db/projects';
import { findLive } from '@/lib/db/snapshots';
import { isComputeError } from '@/lib/gcp/errors';
import type { Gateway } from '@/lib/gcp/gateway';
import { isComputeCollection } from '@/lib/model/collections';
import { partsOf, type Link } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import { isBlind, unreadAt, type Unread } from '@/lib/model/unread';
import { completeReading, listProject } from '../drift/read-project';
import { recordScan } from '../drift/scan';
import { gatewayFor } from '../gateways';
import { Refusal } from '../refusal';

/** Where `unread` covers a resource, it is as it was last seen. */
type FreshRead = { resources: Resource[]; unread: Unread[] };

const CALLS_AT_ONCE = 8;
/** Operations only say who made a change, and a later scan can add that. */
const ATTRIBUTION_MS = 15_000;

/**
 * A scan for somebody who is waiting to decide. What `needed` leads to, and a failed list would have held, is asked
 * for by name. Only a project of which nothing can be read is refused.
 */
export async function readNow(
  project: ProjectRow,
  needed: (listed: ResourceGraph) => Resource[],
): Promise<FreshRead> {
  const gateway = gatewayFor(project).brief();
  const listing = await listProject(project, gateway, (listed) => needed(new ResourceGraph(listed)));
  const gaps = listing.failures.map((failure): Unread => ({ project: project.name, ...failure }));
  const { found, absent } =
    gaps.length === 0 || isBlind(gaps)
      ? { found: [], absent: [] }
      : await fillGaps(gateway, new ResourceGraph(listing.resources), gaps, needed);
  const resources = [...listing.resources, ...found];
  const filled = { ...listing, resources };
  const late = pause(ATTRIBUTION_MS, filled, { ref: false });
  await recordScan(
    project,
    await Promise.race([completeReading(project, filled, needed(new ResourceGraph(resources))), late]),
  );
  if (isBlind(gaps))
    throw new Refusal('unavailable', `${project.name} could not be read. ${gaps[0].message}`);
  if (gaps.length === 0) return { resources, unread: [] };

  const read = [...resources.map(linkOf), ...absent];
  const unread = gaps.map((gap) => ({ ...gap, except: read.filter((link) => unreadAt([gap], link)) }));
  const collections = gaps.flatMap(({ collection }) => collection ?? []);
  const lastSeen = await findLive([project.id], { collections });
  return { resources: [...resources, ...lastSeen.filter((one) => unreadAt(unread, linkOf(one)))], unread };
}

async function fillGaps(
  gateway: Gateway,
  listed: ResourceGraph,
  gaps: Unread[],
  needed: (listed: ResourceGraph) => Resource[],
): Promise<{ found: Resource[]; absent: Link[] }> {
  const [found, absent]: [Resource[], Link[]] = [[], []];
  // A zone that is down would only fail each call, and slowly.
  const hopeless = gaps.filter(({ scope }) => scope?.includes('/'));
  const met = new Set<Link>();
  for (let newest = needed(listed); newest.length > 0;) {
    const named = newest.flatMap((one) => [linkOf(one), ...referencesOf(one).map(({ link }) => link)]);
    const links = [...new Set(named)].filter((link) => !met.has(link));
    for (const link of links) met.add(link);
    const wanted = links.filter((link) => !listed.at(link) && unreadAt(gaps, link));
    const answers = await readByName(gateway, wanted, hopeless);
    found.push(...answers.found);
    absent.push(...answers.absent);
    newest = [...links.flatMap((link) => listed.at(link) ?? []), ...answers.found];
  }
  return { found, absent };
}

/** After a call that was retried in vain, the others of its collection and scope are not tried. */
export async function readByName(
  gateway: Gateway,
  links: Link[],
  hopeless: Unread[] = [],
  atOnce = CALLS_AT_ONCE,
): Promise<{ found: Resource[]; absent: Link[]; unread: Unread[] }> {
  const [found, absent, unread]: [Resource[], Link[], Unread[]] = [[], [], []];
  const readable = links.filter((link) => isComputeCollection(partsOf(link).collection));
  await pLimit(atOnce).map(readable, async (link) => {
    const { name, ...list } = partsOf(link);
    const known = unreadAt(hopeless, link);
    if (known) return void unread.push({ ...list, name, message: known.message });
    try {
      const resource = await gateway.get(link);
      if (resource) found.push(resource);
      else absent.push(link);
    } catch (error) {
      if (!isComputeError(error)) throw error;
      unread.push({ ...list, name, message: error.message });
      if (error.retryable) hopeless.push({ ...list, message: error.message });
    }
  });
  return { found, absent, unread };
}
