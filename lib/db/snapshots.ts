import { createHash } from 'node:crypto';
import { canonicalJson } from '@/lib/model/json';
import { partsOf, type Link } from '@/lib/model/link';
import type { Resource } from '@/lib/model/resource';
import { db } from './client';
import { json } from './row';

/** What was last seen of these projects: all of it, or only some links or collections. */
export async function findLive(
  projectIds: string[],
  only: { links?: Link[]; collections?: string[] } = {},
): Promise<Resource[]> {
  const rows = await db().snapshot.findMany({
    where: {
      projectId: { in: projectIds },
      goneAt: null,
      link: only.links && { in: only.links },
      collection: only.collections && { in: only.collections },
    },
    select: { resource: true },
    orderBy: { link: 'asc' },
  });
  return rows.map(({ resource }) => resource as Resource);
}

export async function findLiveDigests(projectId: string, link?: Link): Promise<Map<Link, string>> {
  const rows = await db().snapshot.findMany({
    where: { projectId, goneAt: null, link },
    select: { link: true, digest: true },
  });
  return new Map(rows.map((row) => [row.link, row.digest]));
}

/** Stores what differs from the known digests, and returns its links. `undefined` is a resource that is gone. */
export async function storeSightings(
  projectId: string,
  sightings: Map<Link, Resource | undefined>,
  known: Map<Link, string>,
): Promise<Set<Link>> {
  const now = new Date();
  const changed = [...sightings]
    .map(([link, resource]) => ({ link, resource, digest: resource && digestOf(resource) }))
    .filter(({ link, digest }) => digest !== known.get(link));
  if (changed.length === 0) return new Set();
  await db().snapshot.updateMany({
    where: { projectId, goneAt: null, link: { in: changed.map(({ link }) => link) } },
    data: { goneAt: now },
  });
  await db().snapshot.createMany({
    data: changed.flatMap(({ link, resource, digest }) => {
      if (!resource || !digest) return [];
      const { collection } = partsOf(link);
      return { projectId, link, collection, digest, resource: json(resource), seenAt: now };
    }),
  });
  return new Set(changed.map(({ link }) => link));
}

const digestOf = (resource: Resource): string =>
  createHash('sha256').update(canonicalJson(resource)).digest('hex');
