import { createHash } from 'node:crypto';
import type { Spell } from '@/lib/change/published';
import { asString, canonicalJson } from '@/lib/model/json';
import { parentOf, partsOf, type Link } from '@/lib/model/link';
import { remembered } from '@/lib/model/remembered';
import type { Resource } from '@/lib/model/resource';
import type { Sighting } from '@/lib/plan/waits/condition';
import type { Attribution } from '@/lib/records/drift';
import { bulkInsert, bulkSelect } from './bulk';
import { db } from './client';
import { now } from './clock';
import { Prisma, type Snapshot } from './generated/client';
import { byPlace, gathered, numbered, rowsForEach, scopeOf } from './gather';
import { newId } from './ids';
import { markUncompared } from './load-balancers';
import { storedMarks } from './marks';
import type { Typed } from './row';

export type SnapshotRow = Typed<
  Snapshot,
  { resource: Resource; madeBy: Attribution | null; endedBy: Attribution | null }
>;

export const liveAt = (at?: Date) =>
  at ? { seenAt: { lte: at }, OR: [{ goneAt: null }, { goneAt: { gt: at } }] } : { goneAt: null };

/** What was last seen of these projects, or what was live `at` a moment: all of it, or some of it. */
export async function findLive(
  projectIds: string[],
  only: { links?: Link[]; collections?: string[]; addresses?: string[]; inside?: Link[]; at?: Date } = {},
): Promise<Resource[]> {
  const { links, ...others } = only;
  if (projectIds.length === 1 && Object.values(others).every((value) => value === undefined))
    return links ? findLiveAt({ projectId: projectIds[0], links }) : findAllLive(projectIds[0]);
  const rows = await db().snapshot.findMany({
    where: {
      projectId: { in: projectIds },
      ...liveAt(only.at),
      link: only.links && { in: only.links },
      AND: only.inside && { OR: only.inside.map((link) => ({ link: { startsWith: `${link}/` } })) },
      address: only.addresses && { in: only.addresses },
      collection: only.collections && { in: only.collections },
    },
    select: { resource: true },
    orderBy: { link: 'asc' },
  });
  return rows.map(({ resource }) => resource as Resource);
}

async function findAllLive(projectId: string): Promise<Resource[]> {
  const rows = await bulkSelect<Pick<SnapshotRow, 'resource'>>(Prisma.sql`
    SELECT resource FROM "Snapshot" WHERE "projectId" = ${projectId} AND "goneAt" IS NULL ORDER BY link`);
  return rows.map(({ resource }) => resource);
}

const findLiveAt = gathered(async (asks: { projectId: string; links: Link[] }[]) => {
  const { projectId, link } = scopeOf(asks);
  const rows = await bulkSelect<Pick<SnapshotRow, 'projectId' | 'link' | 'resource'>>(Prisma.sql`
    SELECT s."projectId", s.link, s.resource
    FROM unnest(${projectId.in}::text[]) AS project (id), unnest(${link.in}::text[]) AS wanted (link), LATERAL (
      SELECT * FROM "Snapshot" WHERE "projectId" = project.id AND link = wanted.link AND "goneAt" IS NULL OFFSET 0
    ) AS s ORDER BY s.link`);
  return rowsForEach(asks, rows).map((own) => own.map(({ resource }) => resource));
});

/** The reserved addresses that have these IPs now. */
export const findLiveAddresses = gathered(async (asks: { projectId: string; ips: string[] }[]) => {
  const rows = await db().snapshot.findMany({
    where: {
      projectId: { in: [...new Set(asks.map(({ projectId }) => projectId))] },
      address: { in: asks.flatMap(({ ips }) => ips) },
      goneAt: null,
    },
    select: { projectId: true, address: true, resource: true },
    orderBy: { link: 'asc' },
  });
  return asks.map(({ projectId, ips }) =>
    rows
      .filter((row) => row.projectId === projectId && ips.includes(row.address ?? ''))
      .map(({ resource }) => resource as Resource),
  );
});

/** One collection of many projects, as last seen. */
export const findLiveByProject = (
  projectIds: string[],
  collection: string,
  link?: Link,
): Promise<Pick<SnapshotRow, 'projectId' | 'resource'>[]> =>
  db().snapshot.findMany({
    where: { projectId: { in: projectIds }, goneAt: null, collection, link },
    select: { projectId: true, resource: true },
  }) as Promise<SnapshotRow[]>;

export async function findLiveLinks(projectId: string, collections: string[]): Promise<Link[]> {
  const rows = await db().snapshot.findMany({
    where: { projectId, goneAt: null, collection: { in: collections } },
    select: { link: true },
  });
  return rows.map(({ link }) => link);
}

/** The live forwarding rules that no load balancer has, and that nobody has left out. */
export async function findUnclaimedRules(projectId: string): Promise<Resource[]> {
  const rows = await db().$queryRaw<{ resource: Resource }[]>`
    SELECT resource FROM "Snapshot"
    WHERE "projectId" = ${projectId} AND "goneAt" IS NULL AND link LIKE '%/forwardingRules/%' AND link IN (
      SELECT link FROM "Snapshot" WHERE "projectId" = ${projectId} AND "goneAt" IS NULL AND link LIKE '%/forwardingRules/%'
      EXCEPT SELECT unnest(links || attached) FROM "LoadBalancer" WHERE "projectId" = ${projectId} AND "deletedAt" IS NULL
      EXCEPT SELECT unnest("leftOut") FROM "Project" WHERE id = ${projectId}
    )`;
  return rows.map(({ resource }) => resource);
}

export async function findLiveDigests(projectId: string, link?: Link): Promise<Map<Link, string>> {
  const rows = await bulkSelect<Pick<Snapshot, 'link' | 'digest'>>(Prisma.sql`
    SELECT link, digest FROM "Snapshot" WHERE "projectId" = ${projectId} AND "goneAt" IS NULL
      ${link === undefined ? Prisma.empty : Prisma.sql`AND link = ${link}`}`);
  return new Map(rows.map((row) => [row.link, row.digest]));
}

/** A resource's latest contents, newest first. */
export const findSnapshotTrail = (projectId: string, link: Link, limit: number): Promise<SnapshotRow[]> =>
  findTrail({ projectId, link, limit });

const findTrail = gathered(async (asks: { projectId: string; link: Link; limit: number }[]) => {
  const rows = await db().$queryRaw<(SnapshotRow & { place: number })[]>`
    SELECT s.*, ask.place FROM json_to_recordset(${numbered(asks)}::text::json)
      AS ask (place int, "projectId" text, link text, "limit" int), LATERAL (
      SELECT * FROM "Snapshot" WHERE "projectId" = ask."projectId" AND link = ask.link
      ORDER BY "seenAt" DESC, id DESC LIMIT ask."limit"
    ) AS s ORDER BY s."seenAt" DESC, s.id DESC`;
  return byPlace(asks, rows);
});

/** The contents that some resources have had since a moment, newest first, each with when it was first seen. */
export async function findHistory(projectId: string, links: Link[], since: Date): Promise<Sighting[]> {
  const rows = await db().snapshot.findMany({
    where: { projectId, link: { in: links }, OR: [{ goneAt: null }, { goneAt: { gte: since } }] },
    select: { resource: true, seenAt: true },
    orderBy: [{ seenAt: 'desc' }, { id: 'desc' }],
  });
  return rows.map(({ resource, seenAt }) => ({ resource: resource as Resource, at: seenAt.getTime() }));
}

/** The same, each with when it was live. */
export async function findSpells(projectId: string, links: Link[], since: Date): Promise<Spell[]> {
  const rows = await db().snapshot.findMany({
    where: { projectId, link: { in: links }, OR: [{ goneAt: null }, { goneAt: { gte: since } }] },
    select: { resource: true, seenAt: true, goneAt: true },
  });
  return rows.map(({ resource, seenAt, goneAt }) => ({
    resource: resource as Resource,
    from: seenAt.getTime(),
    until: goneAt?.getTime(),
  }));
}

const hashOf = remembered((resource: Resource) =>
  createHash('sha256').update(canonicalJson(resource)).digest('hex'),
);

/** `undefined` is a resource that is gone. */
export const digestOf = (resource: Resource | undefined): string | undefined => resource && hashOf(resource);

const insertSnapshots = bulkInsert('Snapshot', {
  id: 'text',
  projectId: 'text',
  link: 'text',
  collection: 'text',
  address: 'text',
  digest: 'text',
  resource: 'json',
  marks: 'int[]',
  seenAt: 'timestamp',
  madeBy: 'json',
});

/** Stores what differs from the known digests, and marks the load balancers that it concerns as still to be compared. */
export async function storeSightings(
  projectId: string,
  sightings: Map<Link, Resource | undefined>,
  known: Map<Link, string>,
  attributionOf?: (link: Link) => Attribution,
): Promise<void> {
  const at = now();
  const changed = [...sightings]
    .map(([link, resource]) => ({ link, resource, digest: digestOf(resource) }))
    .filter(({ link, digest }) => digest !== known.get(link));
  if (changed.length === 0) return;
  const links = changed.map(({ link }) => link);
  const endedBy = Object.fromEntries(
    changed.flatMap(({ link, resource }) =>
      !resource && attributionOf ? [[link, JSON.stringify(attributionOf(link))]] : [],
    ),
  );
  await db().$executeRaw`
    UPDATE "Snapshot" SET "goneAt" = ${at}::timestamp, "endedBy" = (${JSON.stringify(endedBy)}::text::jsonb ->> link)::json, marks = '{}'
    WHERE "projectId" = ${projectId} AND "goneAt" IS NULL AND link = ANY(${links}::text[])`;
  await insertSnapshots(
    changed.flatMap(({ link, resource, digest }) => {
      if (!resource || !digest) return [];
      const { collection } = partsOf(link);
      const address = collection === 'addresses' ? asString(resource.address) : undefined;
      const content = { digest, resource, marks: storedMarks(projectId, resource) };
      return {
        id: newId(),
        projectId,
        link,
        collection,
        address,
        ...content,
        seenAt: at,
        madeBy: attributionOf?.(link),
      };
    }),
  );
  // A new entry is in no footprint yet, and its map is.
  await markUncompared(projectId, [...links, ...links.flatMap((link) => parentOf(partsOf(link)) ?? [])]);
}
