import { outlineOf, type Outline } from '@/lib/catalog/graph/outline';
import { sameJson } from '@/lib/model/json';
import type { Link } from '@/lib/model/link';
import { linkOf, type Resource } from '@/lib/model/resource';
import type { SubjectKind } from '@/lib/model/subjects';
import type { Mode } from '@/lib/records/load-balancers';
import { storeBaselines } from './baselines';
import { bulkInsert, bulkSelect, bulkUpdate } from './bulk';
import { db } from './client';
import { gathered, scopeOf } from './gather';
import { Prisma, type LoadBalancer } from './generated/client';
import { newId } from './ids';
import { json, type Typed } from './row';

export type LoadBalancerHead = Typed<LoadBalancer, { kind: SubjectKind; mode: Mode; facts: Outline | null }>;

/** With the baselines of what it owns, which can be large. */
export type LoadBalancerRow = LoadBalancerHead & { applied: Resource[] };

export const findLoadBalancer = gathered<string, LoadBalancerRow | null>(async (ids) => {
  const rows = await db().$queryRaw<LoadBalancerRow[]>`
    SELECT l.*, (
      SELECT COALESCE(json_agg(b.resource ORDER BY own.place), '[]')
      FROM unnest(l.links) WITH ORDINALITY AS own (link, place),
        LATERAL (SELECT resource FROM "Baseline" WHERE "projectId" = l."projectId" AND link = own.link LIMIT 1) AS b
    ) AS applied
    FROM "LoadBalancer" l WHERE id = ANY(${ids}::text[])`;
  return ids.map((id) => rows.find((row) => row.id === id) ?? null);
});

/** For an id that a foreign key vouches for. */
export const loadLoadBalancer = (id: string): Promise<LoadBalancerRow> =>
  findLoadBalancer(id) as Promise<LoadBalancerRow>;

export const findLoadBalancerHead = (id: string): Promise<LoadBalancerHead | null> =>
  db().loadBalancer.findUnique({ where: { id } }) as Promise<LoadBalancerHead | null>;

export const findWriterFacts = (ids: string[]): Promise<Pick<LoadBalancerHead, 'id' | 'mode' | 'facts'>[]> =>
  db().loadBalancer.findMany({
    where: { id: { in: ids } },
    select: { id: true, mode: true, facts: true },
  }) as Promise<LoadBalancerHead[]>;

/** The least that says who holds what. */
export type Holder = Pick<
  LoadBalancerHead,
  | 'id'
  | 'projectId'
  | 'kind'
  | 'name'
  | 'mode'
  | 'automatic'
  | 'revision'
  | 'links'
  | 'attached'
  | 'footprint'
  | 'standsForId'
  | 'facts'
>;

const HOLDER = Prisma.sql`id, "projectId", kind, name, mode, automatic, revision, links, attached, footprint, "standsForId", facts`;

const allHolders = (projectId: string): Promise<Holder[]> =>
  bulkSelect(Prisma.sql`
    SELECT ${HOLDER} FROM "LoadBalancer" WHERE "projectId" = ${projectId} AND "deletedAt" IS NULL ORDER BY name, id`);

/** PostgreSQL looks a value up in a longer list by its hash. */
const MOST_COMPARED_IN_PAIRS = 8;

/** `&&` can use the index. Where the planner doesn't, it compares every link of every row with each of `links`. */
const holdsAny = (column: 'links' | 'footprint', links: Link[]): Prisma.Sql =>
  links.length <= MOST_COMPARED_IN_PAIRS
    ? Prisma.sql`${Prisma.raw(column)} && ${links}::text[]`
    : Prisma.sql`EXISTS (SELECT FROM unnest(${Prisma.raw(column)}) AS held WHERE held = ANY(${links}::text[]))`;

const holdersBy = (column: 'links' | 'footprint') =>
  gathered(async (asks: { projectId: string; links: Link[] }[]) => {
    const { projectId, link } = scopeOf(asks);
    const rows = await bulkSelect<Holder>(Prisma.sql`
      SELECT ${HOLDER} FROM "LoadBalancer"
      WHERE "projectId" = ANY(${projectId.in}::text[]) AND "deletedAt" IS NULL AND ${holdsAny(column, link.in)}
      ORDER BY name, id`);
    return asks.map((ask) => {
      const wanted = new Set(ask.links);
      return rows.filter(
        (row) => row.projectId === ask.projectId && row[column].some((one) => wanted.has(one)),
      );
    });
  });

const [findUsers, findOwning] = [holdersBy('footprint'), holdersBy('links')];

/** All of a project's subjects, or those whose footprint holds one of `links`. */
export const findHolders = (projectId: string, links?: Link[]): Promise<Holder[]> =>
  links ? findUsers({ projectId, links }) : allHolders(projectId);

export const byHeldLink = (holders: Holder[]): Map<Link, Holder> =>
  new Map(holders.flatMap((holder) => holder.links.map((link) => [link, holder])));

/** Who owns what: in the whole project, or at least for `links`. */
export const findOwners = (projectId: string, links?: Link[]): Promise<Map<Link, Holder>> =>
  (links ? findOwning({ projectId, links }) : allHolders(projectId)).then(byHeldLink);

/** Those of `links` that are in some footprint. */
export async function findHeld(projectId: string, links: Link[]): Promise<Link[]> {
  if (links.length === 0) return [];
  const rows = await db().$queryRaw<{ link: Link }[]>`
    SELECT link FROM unnest(${links}::text[]) AS link
    WHERE EXISTS (SELECT FROM "LoadBalancer" WHERE "projectId" = ${projectId} AND footprint @> ARRAY[link])`;
  return rows.map(({ link }) => link);
}

/** Each kind has names of its own. */
export const isNameTaken = async (
  projectId: string,
  kind: SubjectKind,
  name: string,
  exceptId?: string | null,
): Promise<boolean> =>
  (await db().loadBalancer.count({
    where: { projectId, kind, name, deletedAt: null, id: { not: exceptId ?? undefined } },
  })) > 0;

export async function insertLoadBalancer(
  projectId: string,
  name: string,
  mode: Mode = 'managed',
  kind: SubjectKind = 'load-balancer',
): Promise<LoadBalancerRow> {
  const head = await db().loadBalancer.create({ data: { projectId, kind, name, mode, links: [] } });
  return { ...(head as LoadBalancerHead), applied: [] };
}

/** The names that are taken, of `wanted` and of those with a number added, such as `shop-2`. */
export async function findNamesLike(
  projectId: string,
  kind: SubjectKind,
  wanted: string[],
): Promise<Set<string>> {
  const rows = await db().$queryRaw<{ name: string }[]>`
    SELECT name FROM "LoadBalancer" WHERE "projectId" = ${projectId} AND kind = ${kind} AND "deletedAt" IS NULL
      AND (name = ANY(${wanted}::text[]) OR rtrim(name, '0123456789') = ANY(${wanted.map((name) => `${name}-`)}::text[]))`;
  return new Set(rows.map(({ name }) => name));
}

export type NewLoadBalancer = Pick<
  LoadBalancerHead,
  'projectId' | 'kind' | 'name' | 'mode' | 'automatic' | 'links' | 'footprint' | 'searchText' | 'unknownSince'
> & { facts: Outline };

const insertRows = bulkInsert('LoadBalancer', {
  id: 'text',
  projectId: 'text',
  kind: 'text',
  name: 'text',
  mode: 'text',
  automatic: 'boolean',
  revision: 'int',
  links: 'text[]',
  footprint: 'text[]',
  facts: 'json',
  searchText: 'text',
  unknownSince: 'timestamp',
  createdAt: 'timestamp',
});

/** Each starts at revision 1, which the caller stores. Returns their ids, in order. */
export async function insertLoadBalancers(rows: NewLoadBalancer[]): Promise<string[]> {
  const made = rows.map((row) => ({ ...row, id: newId(), revision: 1, createdAt: new Date() }));
  await insertRows(made);
  return made.map(({ id }) => id);
}

/** Makes it the owner of exactly these resources, and stores them as baselines. Released resources keep theirs. */
export async function storeApplied(id: string, applied: Resource[]): Promise<LoadBalancerRow> {
  const data = { links: applied.map(linkOf), facts: json(outlineOf(applied)) };
  const head = (await db().loadBalancer.update({ where: { id }, data })) as LoadBalancerHead;
  await storeBaselines(head.projectId, applied);
  return { ...head, applied };
}

/** The same for one resource. With no `applied`, it releases that resource. It is unknown until it is compared again. */
export async function storeOneApplied(
  { id, projectId }: Pick<LoadBalancerHead, 'id' | 'projectId'>,
  link: Link,
  applied: Resource | undefined,
): Promise<void> {
  await db().$executeRaw`
    UPDATE "LoadBalancer" SET "uncomparedSince" = COALESCE("uncomparedSince", ${new Date()}::timestamp), links = CASE
      WHEN ${!applied} THEN array_remove(links, ${link}::text)
      WHEN ${link}::text = ANY(links) THEN links ELSE array_append(links, ${link}::text) END
    WHERE id = ${id}`;
  if (applied) await storeBaselines(projectId, [applied]);
}

const updateCompared = gathered(
  bulkUpdate('LoadBalancer', {
    footprint: 'text[]',
    attached: 'text[]',
    foreign: 'text[]',
    outsideSince: 'timestamp',
    searchText: 'text',
    facts: 'json',
    uncomparedSince: 'timestamp',
  }),
);

type Compared = Pick<
  LoadBalancerHead,
  'footprint' | 'attached' | 'foreign' | 'outsideSince' | 'searchText'
> & { facts: Outline };

/**
 * What a comparison has found. The load balancer is then no longer waiting for one.
 * Given its row as it is `stored` now, only what differs is written.
 */
export function storeCompared(id: string, found: Compared, stored?: LoadBalancerHead): Promise<void> {
  const differing = Object.entries(found).filter(
    ([column, value]) => !stored || !sameJson(value, stored[column as keyof Compared]),
  );
  return updateCompared({ ...Object.fromEntries(differing), id, uncomparedSince: null });
}

/** Until it is compared again, each load balancer whose footprint holds one of these is unknown. */
export async function markUncompared(projectId: string, links: Link[]): Promise<void> {
  await db().$executeRaw`
    UPDATE "LoadBalancer" SET "uncomparedSince" = ${new Date()}::timestamp
    WHERE "projectId" = ${projectId} AND "uncomparedSince" IS NULL AND ${holdsAny('footprint', links)}`;
}

/** Those that have waited longest. */
export const findUncompared = (projectId: string, take: number): Promise<{ id: string }[]> =>
  db().loadBalancer.findMany({
    where: { projectId, uncomparedSince: { not: null } },
    select: { id: true },
    orderBy: { uncomparedSince: 'asc' },
    take,
  });

export const hasUncompared = gathered(async (projectIds: string[]) => {
  const rows = await db().$queryRaw<{ id: string }[]>`
    SELECT id FROM unnest(${projectIds}::text[]) AS project (id)
    WHERE EXISTS (SELECT FROM "LoadBalancer" WHERE "projectId" = project.id AND "uncomparedSince" IS NOT NULL OFFSET 0)`;
  return projectIds.map((projectId) => rows.some(({ id }) => id === projectId));
});

export async function storeAttached(id: string, attached: Link[]): Promise<void> {
  await db().loadBalancer.updateMany({
    where: { id },
    data: { attached, footprint: { push: attached }, uncomparedSince: new Date() },
  });
}

type Updatable =
  | 'name'
  | 'mode'
  | 'automatic'
  | 'searchText'
  | 'deletedAt'
  | 'forgotten'
  | 'attached'
  | 'footprint'
  | 'foreign'
  | 'unknownSince'
  | 'uncomparedSince'
  | 'outsideSince';

export async function updateLoadBalancer(
  id: string,
  { facts, ...data }: Partial<Pick<LoadBalancerHead, Updatable>> & { facts?: Outline },
): Promise<void> {
  await db().loadBalancer.updateMany({ where: { id }, data: { ...data, facts: facts && json(facts) } });
}

/** Marks these as unknown, keeping an earlier time, and the rest of the project as known. */
export async function markUnknown(projectId: string, ids: string[], since: Date): Promise<void> {
  await db().$executeRaw`
    UPDATE "LoadBalancer" SET "unknownSince" = CASE WHEN "unknownSince" IS NULL THEN ${since}::timestamp END
    WHERE "projectId" = ${projectId} AND ("unknownSince" IS NULL) = (id IN (SELECT unnest(${ids}::text[])))`;
}

export const findStandIns = (standsForId: string): Promise<LoadBalancerHead[]> =>
  db().loadBalancer.findMany({ where: { standsForId } }) as Promise<LoadBalancerHead[]>;

/** The project of a load balancer, and of each stand-in that it has ever had. */
export const findWithStandIns = (
  id: string,
): Promise<{ projectId: string; standIns: { projectId: string }[] } | null> =>
  db().loadBalancer.findUnique({
    where: { id },
    select: { projectId: true, standIns: { select: { projectId: true } } },
  });

/** Its own project's next poll or scan compares it, and a scan reads the endpoints that its footprint leads to. */
export async function storeStandIn(
  key: { standsForId: string; projectId: string },
  state: Pick<LoadBalancerHead, 'name' | 'foreign' | 'unknownSince'>,
): Promise<void> {
  const update = { ...state, uncomparedSince: new Date(), deletedAt: null };
  await db().loadBalancer.upsert({
    where: { standsForId_projectId: key },
    create: { ...key, ...update, mode: 'watched', links: [], footprint: state.foreign },
    update: { ...update, footprint: { push: state.foreign } },
  });
}

/** For a project that was added or removed: the load balancers that use something in it are compared again. */
export async function markUsersOf({ connection, name }: { connection: string; name: string }): Promise<void> {
  await db().$executeRaw`
    UPDATE "LoadBalancer" l SET "uncomparedSince" = ${new Date()} FROM "Project" p
    WHERE p.id = l."projectId" AND p.connection = ${connection} AND l."standsForId" IS NULL
      AND EXISTS (SELECT FROM unnest(l."foreign") AS link WHERE split_part(link, '/', 2) = ${name})`;
}

/** Each resource of a collection with each subject whose footprint holds it. A stand-in has its load balancer's id. */
export const findHoldersOf = (
  projectIds: string[],
  collection: string,
  only?: Link,
): Promise<(Pick<Holder, 'id' | 'projectId' | 'kind' | 'name'> & { title: string; link: Link })[]> =>
  db().$queryRaw`
    SELECT DISTINCT COALESCE("standsForId", id) AS id, "projectId", kind, name, title, link
    FROM "LoadBalancer", unnest(footprint) AS link
    WHERE "projectId" = ANY(${projectIds}::text[]) AND "deletedAt" IS NULL AND link ~ ${`/${collection}/[^/]+$`}
      AND ${only ? Prisma.sql`footprint @> ARRAY[${only}]::text[] AND link = ${only}` : Prisma.sql`true`}
    ORDER BY name`;
