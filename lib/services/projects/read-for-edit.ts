import { ResourceGraph } from '@/lib/catalog/graph/graph';
import { findEndpoints } from '@/lib/db/endpoint-lists';
import type { ProjectRow } from '@/lib/db/projects';
import { findLastScan } from '@/lib/db/scans';
import { findLive } from '@/lib/db/snapshots';
import { holdsOwnEndpoints, type Endpoints } from '@/lib/diff/endpoints';
import { unlessFromGoogle } from '@/lib/gcp/errors';
import { CERTIFICATE_MANAGER_COLLECTIONS, isComputeCollection } from '@/lib/model/collections';
import { sameJson } from '@/lib/model/json';
import { partsOf, type Link, type Scope } from '@/lib/model/link';
import { identityOf, linkOf, type Resource } from '@/lib/model/resource';
import { byLink } from '@/lib/plan/inputs';
import type { Edited } from '@/lib/plan/neighbourhood';
import { catchUpOnOperations, findKnownWritesSince, findWrittenSince } from '../drift/operations';
import { readEndpoints } from '../drift/read-project';
import { recordReread } from '../drift/record-scan';
import { gatewayFor } from '../gateways';
import { readByName } from './read-now';
import { StoredProject } from './read-stored';

/** Beyond this many reads, listing the project is quicker. */
const MOST_READS = 64;
const READS_AT_ONCE = 24;
/** With more known writes than this, the list of operations may well show that the project must be listed. */
const MOST_GUESSES = 16;
const OLDEST_SCAN_MS = 15 * 60_000;

export interface EditRead {
  /** What the edit depends on, given the resources that were read from elsewhere. */
  near(outside: Resource[]): Promise<Resource[]>;
  whole(): Promise<Resource[]>;
}

/**
 * The project for an edit that makes and deletes nothing. It reads by name what the edit leads to, and what anybody
 * has written since the last scan. The rest is as that scan saw it. It gives nothing where this would leave a doubt,
 * and the project must then be listed.
 */
export async function readForEdit(project: ProjectRow, edited: Edited): Promise<EditRead | undefined> {
  const startedAt = new Date();
  const scan = await findLastScan(project.id);
  const age = startedAt.getTime() - (scan?.startedAt.getTime() ?? 0);
  if (scan?.status !== 'complete' || age < 0 || age > OLDEST_SCAN_MS || project.operationsByScope)
    return undefined;

  const stored = new StoredProject(project.id, edited);
  const reading = new EditReading(project, edited.resources, stored);
  // What is stored says what is probably needed, so one round of calls is usually enough.
  const [written, isBegun] = await Promise.all([
    findWrittenSince(project, gatewayFor(project).brief(), scan.startedAt),
    findKnownWritesSince(project.id, scan.startedAt).then((known) =>
      reading.round(known.length > MOST_GUESSES ? [] : known),
    ),
  ]);
  const used = written && isBegun && (await reading.finish(written));
  if (!used) return undefined;

  const { fresh, endpoints } = reading;
  const links = new Set(used.filter((link) => fresh.has(link)));
  const groups = [...endpoints].filter(([link]) => links.has(link));
  const known = await findEndpoints(
    project.id,
    groups.map(([link]) => link),
  );
  const hasNews =
    [...links].some((link) => !sameJson(fresh.get(link), stored.lastSeen(link))) ||
    groups.some(([link, list]) => !sameJson(list, known.get(link)));
  if (hasNews) {
    // The operation behind each change that was seen must be stored first.
    if (!(await catchUpOnOperations(project.id).catch(unlessFromGoogle))) return undefined;
    const resources = [...links].flatMap((link) => fresh.get(link) ?? []);
    const reread = { startedAt, resources, endpoints: new Map(groups), links, unread: new Set<Link>() };
    await recordReread(project.id, reread);
  }
  return { near: (outside) => stored.near(fresh, outside), whole: () => stored.whole(fresh) };
}

/** Asks Google about all that `needed` leads to, each thing once. */
class EditReading {
  readonly fresh = new Map<Link, Resource | undefined>();
  readonly endpoints: Endpoints = new Map();
  /** The locations in which Certificate Manager is as the last scan saw it. */
  private readonly unchanged = new Set<Scope>();

  constructor(
    private readonly project: ProjectRow,
    private readonly needed: Resource[],
    private readonly stored: StoredProject,
  ) {}

  /** Gives the links of all that is used, or nothing if some could not be read. */
  async finish(written: Link[]): Promise<Link[] | undefined> {
    for (;;) {
      const { used, ...left } = await this.stillToRead(written);
      if (Object.values(left).flat().length === 0) return used;
      if (!(await this.read(left))) return undefined;
    }
  }

  /** One round of calls. False if one failed, or there would be too many. */
  async round(written: Link[]): Promise<boolean> {
    return this.read(await this.stillToRead(written));
  }

  private async stillToRead(written: Link[]): Promise<Calls & { used: Link[] }> {
    const graph = new ResourceGraph(await this.stored.near(this.fresh));
    const used = usedBy(this.needed, graph);
    const isOwn = (link: Link): boolean =>
      partsOf(link).project === this.project.name && isComputeCollection(partsOf(link).collection);
    const scopes = new Set(used.map(partsOf).flatMap(({ api, scope }) => (api ? scope : [])));
    const groups = used.flatMap((link) => graph.at(link) ?? []).filter(holdsOwnEndpoints);
    return {
      used,
      links: [...new Set([...used, ...written])].filter((link) => !this.fresh.has(link) && isOwn(link)),
      groups: groups.map(linkOf).filter((link) => !this.endpoints.has(link)),
      scopes: [...scopes].filter((scope) => !this.unchanged.has(scope)),
    };
  }

  private async read({ links, groups, scopes }: Calls): Promise<boolean> {
    if (this.fresh.size + links.length > MOST_READS) return false;
    const [byName, lists, isUnchanged] = await Promise.all([
      readByName(gatewayFor(this.project).brief(), links, [], READS_AT_ONCE),
      readEndpoints(this.project, groups),
      isCertificateManagerAsSeen(this.project, scopes),
    ]);
    for (const resource of byName.found) this.fresh.set(linkOf(resource), resource);
    for (const link of byName.absent) this.fresh.set(link, undefined);
    for (const [link, list] of lists.endpoints) this.endpoints.set(link, list);
    for (const scope of scopes) this.unchanged.add(scope);
    const isAnswered = links.every((link) => this.fresh.has(link));
    return isAnswered && lists.unread.length === 0 && isUnchanged;
  }
}

/** Resources to get, groups whose endpoints to list, and locations of Certificate Manager to list. */
type Calls = { links: Link[]; groups: Link[]; scopes: Scope[] };

/** Its writes are in no Compute operation, and nothing refers to a map's entries, so it is listed where it is used. */
async function isCertificateManagerAsSeen(project: ProjectRow, scopes: Scope[]): Promise<boolean> {
  if (scopes.length === 0) return true;
  const [{ resources, failures }, stored] = await Promise.all([
    gatewayFor(project).brief().readCertificateManager(project.name, scopes),
    findLive([project.id], { collections: CERTIFICATE_MANAGER_COLLECTIONS }),
  ]);
  const seen = byLink(stored.filter((one) => scopes.includes(identityOf(one).scope)));
  return (
    failures.length === 0 &&
    seen.size === resources.length &&
    resources.every((one) => sameJson(one, seen.get(linkOf(one))))
  );
}

/** These resources, and all that they lead to, as they are written and as they are in `graph`. */
function usedBy(resources: Resource[], graph: ResourceGraph): Link[] {
  const targets = (one: Resource): Link[] => graph.referencesOf(one).map(({ link }) => link);
  const links = new Set([...resources.map(linkOf), ...resources.flatMap(targets)]);
  for (const link of links) {
    const resource = graph.at(link);
    for (const target of resource ? targets(resource) : []) links.add(target);
  }
  return [...links];
}
