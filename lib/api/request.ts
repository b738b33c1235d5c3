import { z } from 'zod';
import { DocumentError } from '@/lib/formats/document-error';
import { MAX_DEPTH } from '@/lib/formats/limits';
import { parsePlainJson } from '@/lib/formats/plain-json';
import type { User } from '@/lib/records/accounts';
import { whenMissing } from '@/lib/services/input';
import { countTry } from '@/lib/services/rate-limit';
import { isRefusal } from '@/lib/services/refusal';
import { userForToken } from '@/lib/services/tokens';
import { Rejection } from './problem';

export const RATE_LIMIT = { name: 'api', most: 3_000, seconds: 60 };

const MOST_ERRORS = 10;

/** Only a token counts. A session's cookie doesn't, so no other site can make a browser call the API. */
export async function authenticate(authorization = ''): Promise<User> {
  const secret = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
  const user = secret && (await userForToken(secret));
  if (!user)
    throw new Rejection(
      401,
      secret
        ? 'The token is unknown, expired or revoked. Make a new one on the API tokens page. If its owner uses single sign-on, they must also have signed in within 30 days.'
        : 'Send an API token in the header "Authorization: Bearer TOKEN".',
      { headers: { 'www-authenticate': 'Bearer' } },
    );
  await countTry(RATE_LIMIT, secret).catch((error: unknown) => {
    if (!isRefusal(error)) throw error;
    throw new Rejection(429, `A token may make ${RATE_LIMIT.most} requests a minute.`, {
      headers: { 'retry-after': String(RATE_LIMIT.seconds) },
    });
  });
  return user;
}

const Id = z
  .string()
  .regex(/^[\w.:-]{1,200}$/, 'This is not an id. Give the `id` from a list or an earlier reply.');
const Count = z.string().regex(/^\d{1,9}$/, 'Give a whole number of at most 9 digits.');
const PathParameters = z.object({ number: Count.optional() }).catchall(Id);

export function readParameters(given: Record<string, string>): Record<string, string> {
  validate('path', PathParameters, given);
  return given;
}

/** An unknown or repeated parameter is refused: a misspelt filter must not look like an answer. */
export function readQuery(
  schema: z.ZodObject = z.object({}),
  given: Record<string, string[]>,
): z.output<z.ZodObject> {
  const values = Object.entries(given).map(([name, [value, ...more]]) => {
    if (more.length > 0) throw new Rejection(400, `The query gives ${name} more than once.`);
    return [name, value];
  });
  return validate('query', schema.strict(), Object.fromEntries(values));
}

/**
 * No body is the same as `{}`. Hono's validator is not used: it would drop a repeated key, round a 64-bit id and nest
 * without limit.
 */
export function readBody(schema: z.ZodType = z.strictObject({}), bytes: ArrayBuffer): unknown {
  const text = decode(bytes);
  return validate('body', schema, text.trim() ? parseJson(text) : {});
}

function decode(bytes: ArrayBuffer): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Rejection(400, 'The body is not valid UTF-8. Encode it as UTF-8 and send it again.');
  }
}

function parseJson(text: string): unknown {
  try {
    const values = parsePlainJson(text);
    if (values) return values[0];
  } catch (error) {
    throw error instanceof DocumentError ? new Rejection(400, error.message) : error;
  }
  throw new Rejection(
    400,
    `The body must be a JSON object, at most ${MAX_DEPTH} levels deep, with no key given twice. Put quotes around a number of more than 15 digits.`,
  );
}

function validate<Value>(part: 'path' | 'query' | 'body', schema: z.ZodType<Value>, value: unknown): Value {
  const result = schema.safeParse(value, { error: whenMissing });
  if (result.success) return result.data;
  const errors = result.error.issues
    .slice(0, MOST_ERRORS)
    .map(({ path, message }) => ({ field: z.core.toDotPath([part, ...path]), message }));
  throw new Rejection(400, errors.map(({ field, message }) => `${field}: ${message}`).join('; '), { errors });
}
