import { z } from 'zod';
import { Refusal } from './refusal';

/** Zod's own words for a missing field are a programmer's. */
export const whenMissing: z.core.$ZodErrorMap = ({ input, path = [] }) =>
  input === undefined && path.length > 0 ? `The field ${z.core.toDotPath(path)} is required.` : undefined;

export function readInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input, { error: whenMissing });
  if (result.success) return result.data;
  throw new Refusal('invalid', [...new Set(result.error.issues.map(({ message }) => message))].join(' '));
}

/** PostgreSQL cannot hold a NUL in text. */
export const isStorable = (value: unknown): value is string =>
  typeof value === 'string' && !value.includes('\0');

/** What a person typed. `label` starts a sentence. */
export const text = (label: string, most: number): z.ZodString =>
  z
    .string({ error: ({ input }) => `${label} ${input === undefined ? 'is required' : 'must be text'}.` })
    .trim()
    .max(most, `${label} can have at most ${most} characters.`)
    .refine(isStorable, `${label} cannot contain a NUL character.`);
