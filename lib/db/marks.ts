// The index by which a plan finds its part of a project. `lib/plan/marks.ts` says what a mark is.
import type { Resource } from '@/lib/model/resource';
import { marksOf, type Mark } from '@/lib/plan/marks';
import { bulkUpdate } from './bulk';
import { db } from './client';
import { Prisma } from './generated/client';

/** The column's default: an earlier release stored this row. Every search returns it until it is marked. */
const UNMARKED = 0;

/** FNV-1a. Numbers keep the index small, and a collision only loads a row too many. */
function numberOf(projectId: string, mark: Mark): number {
  const text = `${projectId} ${mark}`;
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash === UNMARKED ? 1 : hash;
}

export const storedMarks = (projectId: string, resource: Resource): number[] =>
  marksOf(resource).map((mark) => numberOf(projectId, mark));

export type MarkedRow = { id: string; resource: Resource; isUnmarked: boolean };

/** Every live resource that has one of these marks, and perhaps some others. */
export const findMarked = (projectId: string, marks: Mark[]): Promise<MarkedRow[]> =>
  // `OFFSET 0` keeps the planner to the index of marks, even where it has no statistics.
  db().$queryRaw`
    SELECT DISTINCT ON (s.id) s.id, s.resource, wanted.mark = ${UNMARKED}::int AS "isUnmarked"
    FROM unnest(${[UNMARKED, ...marks.map((mark) => numberOf(projectId, mark))]}::int[]) AS wanted (mark), LATERAL (
      SELECT id, "projectId", "goneAt", resource FROM "Snapshot" WHERE marks @> ARRAY[wanted.mark] OFFSET 0
    ) AS s WHERE s."projectId" = ${projectId} AND s."goneAt" IS NULL`;

/** A snapshot that has ended meanwhile must stay out of the index. */
const updateMarks = bulkUpdate(
  'Snapshot',
  { marks: 'int[]' },
  { where: Prisma.sql`stored."goneAt" IS NULL` },
);

export const storeMarks = (projectId: string, rows: MarkedRow[]): Promise<void> =>
  updateMarks(rows.map(({ id, resource }) => ({ id, marks: storedMarks(projectId, resource) })));
