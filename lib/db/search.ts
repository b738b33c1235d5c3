import type { Link } from '@/lib/model/link';
import { db } from './client';
import { Prisma } from './generated/client';
import type { LoadBalancerHead } from './load-balancers';
import { patternOf } from './row';

type Match = Pick<LoadBalancerHead, 'id' | 'projectId' | 'name' | 'mode' | 'facts' | 'searchText'>;

const listedIn = (projectIds: string[]): Prisma.Sql => Prisma.sql`
  "projectId" = ANY (${projectIds}::text[]) AND kind = 'load-balancer' AND "standsForId" IS NULL AND "deletedAt" IS NULL`;

/** Those whose name or terms hold a text, exact matches first, and last the others in the projects that `named` has. */
export const findMatches = (
  projectIds: string[],
  text: string,
  named: string[],
  limit: number,
): Promise<Match[]> =>
  db().$queryRaw`
    SELECT id, "projectId", name, mode, facts, "searchText" FROM "LoadBalancer"
    WHERE ${listedIn(projectIds)}
      AND (lower(name) LIKE ${patternOf(text)} OR "searchText" LIKE ${patternOf(text)} OR "projectId" = ANY (${named}::text[]))
    ORDER BY lower(name) = ${text} DESC,
      strpos(' ' || replace("searchText", chr(10), ' ') || ' ', ${` ${text} `}) > 0 DESC,
      lower(title) LIKE ${patternOf(text)} DESC, "searchText" LIKE ${patternOf(text)} DESC,
      "sortKey" COLLATE "C", id
    LIMIT ${limit}`;

/** The ids of those that have a term of the first tier that any has. Many can share a certificate, so further terms count too. */
export async function findTaking(
  projectIds: string[],
  tiers: string[][],
  limit: number,
): Promise<{ ids: string[]; tier?: number }> {
  const [terms, ranks] = [tiers.flat(), tiers.flatMap((tier, rank) => tier.map(() => rank))];
  const rows = await db().$queryRaw<{ id: string; ranks: number[] }[]>`
    SELECT id, ARRAY(
      SELECT rank FROM unnest(${terms}::text[], ${ranks}::int[]) AS sought (term, rank)
      WHERE term = ANY (string_to_array("searchText", chr(10))) ORDER BY rank
    ) || ${tiers.length}::int AS ranks
    FROM "LoadBalancer" WHERE ${listedIn(projectIds)} AND string_to_array("searchText", chr(10)) && ${terms}::text[]
    ORDER BY ranks, name, id LIMIT ${limit}`;
  const tier = rows.at(0)?.ranks[0];
  return { ids: rows.filter(({ ranks }) => ranks[0] === tier).map(({ id }) => id), tier };
}

export type NamedResource = {
  projectId: string;
  link: Link;
  /** Its owner, or else the first whose footprint holds it. */
  holder: Pick<LoadBalancerHead, 'id' | 'name' | 'facts'> | null;
};

/** Live resources whose name holds a text: exact matches first, then the shortest. It scans only an index. */
export const findResourcesNamed = (
  projectIds: string[],
  collections: string[],
  text: string,
  limit: number,
): Promise<NamedResource[]> =>
  db().$queryRaw`
    SELECT "projectId", link, (
      SELECT json_build_object('id', id, 'name', name, 'facts', facts) FROM "LoadBalancer" l
      WHERE l."projectId" = found."projectId" AND footprint @> ARRAY[link] AND "standsForId" IS NULL AND "deletedAt" IS NULL
      ORDER BY link = ANY (links) DESC, name LIMIT 1
    ) AS holder
    FROM (
      SELECT "projectId", link, strpos(reverse(link), '/') AS size FROM "Snapshot"
      WHERE "projectId" = ANY (${projectIds}::text[]) AND collection = ANY (${collections}::text[]) AND "goneAt" IS NULL
        AND link LIKE ${patternOf(text)} AND right(link, strpos(reverse(link), '/')) LIKE ${patternOf(text)}
      ORDER BY size, link LIMIT ${limit}
    ) AS found ORDER BY size, link`;
