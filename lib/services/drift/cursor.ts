import { z } from 'zod';
import { Refusal } from '../refusal';

type Position = { at: Date; id: string };

const PAGE = 'The page must be a whole number from 1 to 100,000.';

export const pageSchema = z.int(PAGE).min(1, PAGE).max(100_000, PAGE);

export const cursorOf = ({ at, id }: Position): string => `${at.getTime()}_${id}`;

export function readCursor(cursor: string | undefined): Position | undefined {
  if (cursor === undefined) return undefined;
  const [, time, id] = /^(\d{1,13})_([\w-]{1,64})$/.exec(cursor) ?? [];
  if (!id)
    throw new Refusal('invalid', 'That is not a cursor from an earlier page. Start from the first page.');
  return { at: new Date(Number(time)), id };
}
