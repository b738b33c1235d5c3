import { z } from 'zod';
import { Rejection } from './problem';

type Page<Item> = { items: Item[]; next?: string };

export const PageQuery = z.object({
  limit: z.coerce
    .number()
    .int()
    .min(1)
    .max(500)
    .default(100)
    .describe('How many items a page holds at most.'),
  cursor: z
    .string()
    .regex(/^[\w.:-]{1,200}$/, 'Give the `next` of the previous page.')
    .optional()
    .describe('The `next` of the previous page.'),
});

export const pageOf = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), next: z.string().optional().describe('Absent on the last page.') });

/** A page of a list that its service gives whole. */
export function slice<Item>(all: Item[], { limit, cursor }: z.output<typeof PageQuery>): Page<Item> {
  const start = countIn(cursor) ?? 0;
  const end = start + limit;
  return { items: all.slice(start, end), next: end < all.length ? String(end) : undefined };
}

/** For a service that starts after an id. `found` was asked for one item more than `limit`. */
export function upToLimit<Item extends { id: string }>(found: Item[], limit: number): Page<Item> {
  return { items: found.slice(0, limit), next: found.length > limit ? found[limit - 1].id : undefined };
}

export function countIn(cursor: string | undefined): number | undefined {
  if (cursor === undefined) return undefined;
  if (/^\d{1,9}$/.test(cursor)) return Number(cursor);
  throw new Rejection(400, 'query.cursor: Give the `next` of the previous page.');
}
