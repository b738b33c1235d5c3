import pLimit from 'p-limit';
import { referencesOf } from '@/lib/catalog/graph/references';
import { findUnspentOperations, passOverOperations, type OperationRow } from '@/lib/db/operations';
import { updateProject, type ProjectRow } from '@/lib/db/projects';
import { findLive } from '@/lib/db/snapshots';
import { findLinksInFlight } from '@/lib/db/step-runs';
import { holdsOwnEndpoints, type Endpoints } from '@/lib/diff/endpoints';
import { isComputeError } from '@/lib/gcp/errors';
import type { Gateway } from '@/lib/gcp/gateway';
import { isRateLimit } from '@/lib/gcp/transport';
import { isComputeCollection } from '@/lib/model/collections';
import { groupBy } from '@/lib/model/group-by';
import { partsOf, type Link } from '@/lib/model/link';
import { collectionOf, identityOf, linkOf, type Resource } from '@/lib/model/resource';
import { gatewayFor } from '../gateways';
import { findReferredTo } from '../projects/surroundings';
import { isFrontend, mayReroute, RULES_AND_PROXIES, waysInto } from './attached';
import { catchUpOnOperations, findTracked } from './operations';
import { recordReread } from './record-scan';

const REQUESTS_AT_ONCE = 4;
const PAGE = 500;
const SUSPECT_TRIED_FOR_MS = 60_000;

/** Rations the reads that can wait: those of what may have nothing to do with us, and second tries. */
export interface Allowance {
  hasRoom(): boolean;
  spend(requests: number): void;
}

/**
 * Reads and records what other people's operations name, where that is tracked or leads into what is.
 * The rest is left to the next scan. Returns what is tracked, was written to and is still unread, with the reason
 * if this poll tried it.
 */
export async function rereadWritten(
  project: ProjectRow,
  allowance: Allowance,
): Promise<{ link: Link; reason?: string }[]> {
  const ended = await findUnspentOperations(project.id, { done: true });
  if (ended.length === 0) return [];
  const startedAt = new Date();
  const [tracked, inFlight] = [await findTracked(project.id), await findLinksInFlight(project.id, startedAt)];
  const operations = ended.filter(({ link }) => !inFlight.has(link));
  const written = [...new Set(linksOf(operations))];
  const fresh = operations.filter(({ passedOver }) => !passedOver);
  const isTracked = (link: Link): boolean => tracked.has(link);

  const reader = new Reader(gatewayFor(project).background());
  await reader.read(linksOf(fresh).filter(isTracked));
  const others = fresh.filter(({ link }) => !isTracked(link));
  if (project.watchingSince && others.some(makesRule))
    await updateProject(project.id, { watchAskedAt: startedAt });
  const { waysIn, suspects } = await readWaysIn(project, reader, { tracked, written, others, allowance });
  await reader.readWithin(allowance, written.filter(isTracked));
  const news = [...reader.found.keys()].filter((link) => isTracked(link) || waysIn.has(link));
  const links = await readReferredTo(project, reader, news, { written, tracked });
  const endpoints = await reader.readEndpoints([...links]);

  for (const link of reader.failures.keys()) links.delete(link);
  const unread = written.filter((link) => isTracked(link) && !links.has(link));
  // The operation behind each change that was seen must be stored first, or an expected writer could hide another.
  if (links.size > 0) await catchUpOnOperations(project.id);
  if (links.size > 0 || unread.length > 0) {
    const resources = reader.resourcesAt(links);
    await recordReread(project.id, { startedAt, resources, endpoints, links, unread: new Set(unread) });
  }
  const isStillToRead = ({ link, seenAt }: OperationRow): boolean =>
    reader.failures.has(link)
      ? suspects.has(link) && startedAt.getTime() - seenAt.getTime() < SUSPECT_TRIED_FOR_MS
      : links.has(link) || (suspects.has(link) && !reader.found.has(link));
  await passOverOperations(
    project.id,
    fresh.filter((operation) => !isStillToRead(operation)).map(({ name }) => name),
  );
  return unread.map((link) => ({ link, reason: reader.failures.get(link) }));
}

const linksOf = (operations: OperationRow[]): Link[] => operations.map(({ link }) => link);

const isRule = (link: Link): boolean => partsOf(link).collection === 'forwardingRules';

const makesRule = ({ link, method }: OperationRow): boolean => isRule(link) && /insert$/i.test(method);

/** An operation doesn't say where a rule or a proxy now leads, so those that nobody tracks are read to find out. */
async function readWaysIn(
  project: ProjectRow,
  reader: Reader,
  given: { tracked: Set<Link>; written: Link[]; others: OperationRow[]; allowance: Allowance },
): Promise<{ waysIn: Set<Link>; suspects: Set<Link> }> {
  const { tracked, written, others, allowance } = given;
  if (tracked.size === 0 || !linksOf(others).some(isFrontend))
    return { waysIn: new Set(), suspects: new Set() };
  const stored = await findLive([project.id], { collections: RULES_AND_PROXIES });
  const waysNow = (): Set<Link> =>
    waysInto(tracked, [
      ...reader
        .resourcesAt(reader.found.keys())
        .filter((one) => RULES_AND_PROXIES.includes(collectionOf(one))),
      ...stored.filter((one) => !reader.found.has(linkOf(one))),
    ]);

  const before = waysInto(tracked, stored);
  const rerouting = others.filter(mayReroute);
  const suspects = new Set([
    ...linksOf(others.filter(makesRule)),
    ...linksOf(others).filter((link) => before.has(link)),
    ...linksOf(rerouting),
  ]);
  await reader.readWithin(allowance, [...suspects]);
  // A rule that was skipped may use a proxy that has only now been pointed at a tracked resource.
  const turned = [...waysNow()].filter((link) => suspects.has(link) && !before.has(link) && !isRule(link));
  const scopes = turned.map((link) => partsOf(link).scope);
  await reader.read(written.filter((link) => isRule(link) && scopes.includes(partsOf(link).scope)));
  return { waysIn: new Set([...before, ...waysNow()]), suspects };
}

/** Adds what these lead to, where it was written to or never seen: accepting a change takes that in too. */
async function readReferredTo(
  project: ProjectRow,
  reader: Reader,
  start: Link[],
  { written, tracked }: { written: Link[]; tracked: Set<Link> },
): Promise<Set<Link>> {
  const [links, stale] = [new Set(start), new Set(written)];
  for (let newest = start; newest.length > 0;) {
    const resources = reader.resourcesAt(newest);
    const known = await findReferredTo(project.id, resources);
    const isStale = (one: Resource): boolean =>
      stale.has(linkOf(one)) || (holdsOwnEndpoints(one) && !tracked.has(linkOf(one)));
    const isCurrent = new Set([...resources, ...known].filter((one) => !isStale(one)).map(linkOf));
    const referred = [...resources, ...known].flatMap(referencesOf).map(({ link }) => link);
    // A rule names its reserved address by number.
    const ruleScopes = resources.filter(({ IPAddress }) => IPAddress).map((rule) => identityOf(rule).scope);
    const addresses = written.filter((link) => {
      const { collection, scope } = partsOf(link);
      return collection === 'addresses' && ruleScopes.includes(scope);
    });
    newest = [...new Set([...referred, ...addresses])].filter((link) => {
      const { project: name, collection } = partsOf(link);
      return (
        name === project.name && isComputeCollection(collection) && !links.has(link) && !isCurrent.has(link)
      );
    });
    await reader.read(newest);
    for (const link of newest) links.add(link);
  }
  return links;
}

/** Reads each link once: alone with a get, or with one list for several in a collection and scope. */
class Reader {
  /** `undefined` is a resource that is gone. */
  readonly found = new Map<Link, Resource | undefined>();
  readonly failures = new Map<Link, string>();

  constructor(private readonly gateway: Gateway) {}

  resourcesAt(links: Iterable<Link>): Resource[] {
    return [...links].flatMap((link) => this.found.get(link) ?? []);
  }

  async read(links: Link[]): Promise<void> {
    await this.inTurns(this.batchesOf(links), (batch) => this.readBatch(batch));
  }

  /** In the order given, for as long as there is room. */
  async readWithin(allowance: Allowance, links: Link[]): Promise<void> {
    for (const batch of this.batchesOf(links))
      if (allowance.hasRoom()) allowance.spend(await this.readBatch(batch));
  }

  async readEndpoints(links: Link[]): Promise<Endpoints> {
    const endpoints: Endpoints = new Map();
    await this.inTurns(this.resourcesAt(links).filter(holdsOwnEndpoints).map(linkOf), (group) =>
      this.gateway.listEndpoints(group).then(
        (listed) => endpoints.set(group, listed),
        (error: unknown) => this.fail([group], error),
      ),
    );
    return endpoints;
  }

  /** After a refusal no more is sent, and it ends only when nothing is in flight. */
  private async inTurns<Item>(items: Item[], read: (item: Item) => Promise<unknown>): Promise<void> {
    const errors: unknown[] = [];
    await pLimit(REQUESTS_AT_ONCE).map(items, async (item) => {
      if (errors.length === 0) await read(item).catch((error: unknown) => errors.push(error));
    });
    if (errors.length > 0) throw errors[0];
  }

  private batchesOf(links: Link[]): Link[][] {
    const untried = [...new Set(links)].filter((link) => !this.found.has(link) && !this.failures.has(link));
    return [...groupBy(untried, (link) => link.slice(0, link.lastIndexOf('/'))).values()];
  }

  /** Returns the number of requests that it took. */
  private async readBatch(links: Link[]): Promise<number> {
    const { project, scope, collection } = partsOf(links[0]);
    try {
      const resources =
        links.length > 1
          ? await this.gateway.list({ project, scope, collection })
          : [(await this.gateway.get(links[0])) ?? []].flat();
      const byLink = new Map(resources.map((resource) => [linkOf(resource), resource]));
      for (const link of links) this.found.set(link, byLink.get(link));
      return Math.ceil(resources.length / PAGE) || 1;
    } catch (error) {
      this.fail(links, error);
      return 1;
    }
  }

  /** A rate limit ends the poll. Any other failure concerns only these links. */
  private fail(links: Link[], error: unknown): void {
    if (!isComputeError(error) || isRateLimit(error)) throw error;
    for (const link of links) this.failures.set(link, error.message);
  }
}
