import type { IncomingMessage } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import { ApiError } from '../errors';
import { isDeeperThan, isObject, type Body, type Json } from '../json';

export type Env = { Bindings: HttpBindings };

export const LARGEST_BODY_BYTES = 4 * 1024 * 1024;
const DEEPEST_BODY = 64;
const LOOPBACK_HOST = /^(localhost|127(\.\d{1,3}){3}|\[::1])(:\d+)?$/i;

/** The emulator has no sign-in, so a web page must reach it neither directly nor by rebinding a name. */
export function checkCaller(context: Context<Env>): void {
  if (!LOOPBACK_HOST.test(context.req.header('host') ?? '')) {
    throw new ApiError(403, 'forbidden', 'The emulator answers only to a loopback Host, such as 127.0.0.1.');
  }
  if (context.req.header('origin') !== undefined) {
    throw new ApiError(403, 'forbidden', 'The emulator does not answer requests from web pages.');
  }
}

async function readText(incoming: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  // The socket stays open after a refusal, so that the client can read it.
  for await (const chunk of incoming.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > LARGEST_BODY_BYTES) {
      throw new ApiError(
        413,
        'requestTooLarge',
        `Request payload size exceeds the limit: ${LARGEST_BODY_BYTES} bytes.`,
      );
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

const unreadable = (why: string): ApiError =>
  new ApiError(400, 'parseError', `Invalid JSON payload received. ${why}`);

export async function readBody(context: Context<Env>): Promise<Body> {
  const sent = (await readText(context.env.incoming)).trim();
  // Google's Node client sends two quotes where a method takes no body.
  if (['', '""', 'null'].includes(sent)) return {};
  let body: Json;
  try {
    body = JSON.parse(sent);
  } catch {
    throw unreadable('The body is not JSON.');
  }
  if (!isObject(body)) throw unreadable('The root element must be a message.');
  if (isDeeperThan(body, DEEPEST_BODY))
    throw unreadable(`The message is nested more than ${DEEPEST_BODY} deep.`);
  return body;
}

export function jsonReply(
  body: Body,
  status = 200,
  replacer?: (field: string, value: unknown) => unknown,
): Response {
  return new Response(JSON.stringify(body, replacer), {
    status,
    headers: { 'content-type': 'application/json; charset=UTF-8' },
  });
}
