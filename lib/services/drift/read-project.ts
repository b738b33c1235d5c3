import pLimit from 'p-limit';
import { referencesOf } from '@/lib/catalog/graph/references';
import { outageOf } from '@/lib/db/outage';
import type { ListedOperation } from '@/lib/db/operations';
import type { ProjectRow } from '@/lib/db/projects';
import { findLiveLinks } from '@/lib/db/snapshots';
import { holdsOwnEndpoints, type Endpoints } from '@/lib/diff/endpoints';
import type { Gateway } from '@/lib/gcp/gateway';
import { log } from '@/lib/log';
import { partsOf, type Link, type Scope } from '@/lib/model/link';
import { identityOf, linkOf, type Resource } from '@/lib/model/resource';
import { isBlind } from '@/lib/model/unread';
import type { ScanFailure } from '@/lib/records/projects';
import { describeFailure } from '../failure';
import { gatewayFor } from '../gateways';
import { referredTo } from '../projects/surroundings';
import { runtime } from '../runtime';
import { findTracked, readOperations } from './operations';

export interface Listing {
  startedAt: Date;
  resources: Resource[];
  /** One with no collection covers the whole project. */
  failures: ScanFailure[];
}

export interface Reading extends Listing {
  /** Absent where they could not be listed. */
  operations?: ListedOperation[];
  /** The scopes in which some operations may be missing. */
  operationsMissed?: Scope[];
  operationsByScope?: boolean;
  /** Absent where there was no time to read any. */
  endpoints?: Endpoints;
  regions?: string[];
}

/** `needed` is what is about to be written, which may be the first to use Certificate Manager. */
export function listProject(
  project: ProjectRow,
  gateway?: Gateway,
  needed: (listed: Resource[]) => Resource[] = () => [],
): Promise<Listing> {
  const startedAt = new Date();
  return orFailure(startedAt, async () => {
    const google = gateway ?? gatewayFor(project);
    const [read, known] = await Promise.all([
      google.readProject(project.name),
      findLiveLinks(project.id, ['certificateMaps', 'certificates', 'dnsAuthorizations']),
    ]);
    const scopes = isBlind(read.failures)
      ? []
      : scopesInUse(project, [...read.resources, ...needed(read.resources)], known);
    const more = await google.readCertificateManager(project.name, scopes);
    const resources = [...read.resources, ...more.resources];
    const failures = [...read.failures, ...more.failures].map(({ collection, scope, error }) => ({
      collection,
      scope,
      message: error.message,
    }));
    return { startedAt, resources, failures };
  });
}

/** The locations in which Certificate Manager is named, or had something at the last look. No other is read. */
function scopesInUse({ name }: ProjectRow, resources: Resource[], known: Link[]): Scope[] {
  const named = resources.flatMap((resource) =>
    identityOf(resource).api
      ? linkOf(resource)
      : resource.certificateMap || resource.sslCertificates
        ? referencesOf(resource).map(({ link }) => link)
        : [],
  );
  const places = [...named, ...known].map(partsOf).filter(({ api, project }) => api && project === name);
  return [...new Set(places.map(({ scope }) => scope))];
}

const CALLS_AT_ONCE = 4;

/** Operations come after the resources, so that the one behind each change that was seen is in the list. */
export function completeReading(
  project: ProjectRow,
  listing: Listing,
  needed: Resource[] = [],
): Promise<Reading> {
  const { startedAt, resources, failures } = listing;
  return orFailure(startedAt, async () => {
    const [recent, regions] =
      resources.length === 0 && failures.length > 0
        ? []
        : await Promise.all([
            optional(project, 'operations', readOperations(project, 'scan')),
            optional(project, 'regions', gatewayFor(project).listRegions(project.name)),
          ]);
    const { operations, missed: operationsMissed, orderedByScope: operationsByScope } = recent ?? {};
    const { endpoints, unread } = await readEndpoints(
      project,
      await groupsToRead(project, resources, needed),
    );
    return {
      ...listing,
      failures: [...failures, ...unread],
      operations,
      operationsMissed,
      operationsByScope,
      endpoints,
      regions,
    };
  });
}

async function orFailure(startedAt: Date, read: () => Promise<Reading>): Promise<Reading> {
  // A read that was cut short by a stop, or by the database, says nothing about the project.
  try {
    const reading = await read();
    runtime().stopping.throwIfAborted();
    return reading;
  } catch (error) {
    runtime().stopping.throwIfAborted();
    if (outageOf(error)) throw error;
    return { startedAt, resources: [], failures: [{ message: describeFailure(error).message }] };
  }
}

/** No list holds endpoints, so each group costs a request: those in a footprint, or about to join one. */
async function groupsToRead({ id }: ProjectRow, resources: Resource[], needed: Resource[]): Promise<Link[]> {
  const groups = resources.filter(holdsOwnEndpoints).map(linkOf);
  if (groups.length === 0) return [];
  const tracked = await findTracked(id);
  if (groups.every((link) => tracked.has(link))) return groups;
  const users = [...needed, ...resources.filter((one) => tracked.has(linkOf(one)))];
  const used = new Set([...users, ...referredTo(users, resources)].map(linkOf));
  return groups.filter((link) => used.has(link));
}

export async function readEndpoints(
  project: ProjectRow,
  groups: Link[],
): Promise<{ endpoints: Endpoints; unread: ScanFailure[] }> {
  const endpoints: Endpoints = new Map();
  const unread = new Map<Scope, ScanFailure>();
  await pLimit(CALLS_AT_ONCE).map(groups, async (link) => {
    const { collection, scope } = partsOf(link);
    try {
      if (!unread.has(scope)) endpoints.set(link, await gatewayFor(project).listEndpoints(link));
    } catch (error) {
      unread.set(scope, { collection, scope, message: describeFailure(error).message });
    }
  });
  return { endpoints, unread: [...unread.values()] };
}

/** These are optional: without them, a drift only lacks its author, or a picker lacks a choice. */
function optional<Value>(
  project: ProjectRow,
  what: string,
  read: Promise<Value>,
): Promise<Value | undefined> {
  return read.catch((error: Error) => {
    if (!runtime().stopping.aborted)
      log.warn(`The ${what} of ${project.name} could not be listed: ${error.message}`);
    return undefined;
  });
}
