import { setMaxListeners } from 'node:events';
import pRetry from 'p-retry';
import { isObject, type Json, type JsonObject } from '@/lib/model/json';
import type { Authorise } from './credentials';
import { BUSY_REASONS, ComputeError, errorFromReply } from './errors';
import type { RequestLine } from './generated-client';
import { sendOverHttp, type Reply } from './http';
import { Throttle } from './throttle';

export interface Timing {
  /** For one attempt. */
  requestTimeoutMs: number;
  /** The first pause between attempts. Each is about twice the last. */
  retryDelayMs: number;
  /** No attempt begins later than this after the first. It outlasts a rate limit's minute. */
  retryDeadlineMs: number;
  operationTimeoutMs: number;
  /** Ends every call, pause and wait, which then throw the signal's reason. */
  signal?: AbortSignal;
  /** Calls have slots of their own, and a refusal is neither retried nor allowed to slow other calls. */
  background?: boolean;
}

export const DEFAULT_TIMING: Timing = {
  requestTimeoutMs: 30_000,
  retryDelayMs: 200,
  retryDeadlineMs: 90_000,
  operationTimeoutMs: 30 * 60_000,
};

/** For a server's fault or a lost answer. A busy project is retried until the deadline. */
const MAX_ATTEMPTS = 6;
const MAX_BACKGROUND_ATTEMPTS = 3;
const LONGEST_PAUSE_MS = 15_000;
const ANSWER_LOST = ['ECONNRESET', 'EPIPE', 'ETIMEDOUT', 'Z_BUF_ERROR'];

export interface Request extends RequestLine {
  project: string;
  body?: JsonObject;
  /** A call that the server holds open. It has this timeout, and leaves the project's slots to other calls. */
  longPollMs?: number;
  /** A write that is sent again only where Google said that it was too busy to take it. */
  once?: boolean;
}

export type Send = (request: Request) => Promise<JsonObject>;

/** Shared by all gateways, since a project's quota is. */
const throttles = new Map<string, Throttle>();

function throttleFor(origin: string, project: string, lane: 'calls' | 'waits' | 'background'): Throttle {
  const key = `${origin} ${project} ${lane}`;
  if (!throttles.has(key)) throttles.set(key, new Throttle());
  return throttles.get(key)!;
}

export const isShortOfQuota = (origin: string, project: string): boolean =>
  throttleFor(origin, project, 'calls').isShortOfQuota ||
  throttleFor(origin, project, 'waits').isShortOfQuota;

/** Sends bodies and returns replies exactly as they are. A retry repeats the request, `requestId` and all. */
export function createTransport(origin: string, authorise: Authorise, timing: Timing): Send {
  // Every call under way listens to it.
  if (timing.signal) setMaxListeners(0, timing.signal);

  async function attempt(request: Request, throttle: Throttle): Promise<JsonObject> {
    const credentials = await within(timing.requestTimeoutMs, authorise());
    const headers = { 'content-type': 'application/json', ...request.headers, ...credentials };
    const reply = await exchange(origin, { ...request, headers }, timing);
    const { status, data } = reply;
    const body = parseJson(data);
    if (status >= 200 && status < 300 && isObject(body)) return body;
    const error = errorFromReply(status, body);
    const askedMs = Number(reply.headers['retry-after']) * 1000;
    if (!timing.background && (askedMs > 0 || isRateLimit(error)))
      throttle.slowDown(Math.min(askedMs || timing.retryDelayMs, timing.retryDeadlineMs));
    throw error;
  }

  return (request) => {
    const lane = timing.background ? 'background' : request.longPollMs ? 'waits' : 'calls';
    const throttle = throttleFor(origin, request.project, lane);
    return pRetry(() => throttle.run(() => attempt(request, throttle), timing.signal), {
      retries: 30,
      minTimeout: timing.retryDelayMs,
      maxTimeout: LONGEST_PAUSE_MS,
      maxRetryTime: timing.retryDeadlineMs,
      randomize: true,
      signal: timing.signal,
      shouldRetry: (error) =>
        error instanceof ComputeError &&
        error.retryable &&
        (timing.background
          ? error.status >= 500 && error.attemptNumber < MAX_BACKGROUND_ATTEMPTS
          : (error.attemptNumber < MAX_ATTEMPTS && !request.once) || isBusy(error)),
    });
  };
}

export const isRateLimit = (error: ComputeError): boolean =>
  error.status === 429 || error.reason === 'rateLimitExceeded';

const isBusy = (error: ComputeError): boolean => isRateLimit(error) || BUSY_REASONS.includes(error.reason);

async function exchange(origin: string, request: Request, timing: Timing): Promise<Reply> {
  timing.signal?.throwIfAborted();
  const timeoutMs = request.longPollMs ?? timing.requestTimeoutMs;
  const controller = new AbortController();
  const { signal } = controller;
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, timeoutMs);
  timing.signal?.addEventListener('abort', abort);
  try {
    const body = request.body && JSON.stringify(request.body);
    return await sendOverHttp(origin, { ...request, body }, signal);
  } catch (error) {
    timing.signal?.throwIfAborted();
    const code = String((error as { code?: unknown }).code ?? 'no connection');
    if (!signal.aborted && !ANSWER_LOST.includes(code))
      throw new ComputeError({ reason: 'unreachable', message: `${origin} could not be reached (${code}).` });
    const message = signal.aborted
      ? `${origin} did not answer within ${timeoutMs / 1000} s.`
      : `The connection to ${origin} broke before it answered.`;
    throw new ComputeError({ reason: 'noAnswer', message, retryable: true });
  } finally {
    clearTimeout(timer);
    timing.signal?.removeEventListener('abort', abort);
  }
}

/** The auth library sets no deadline on fetching a token. */
function within<Value>(timeoutMs: number, token: Promise<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    const message = `Google gave no token within ${timeoutMs / 1000} s.`;
    const timer = setTimeout(() => reject(new ComputeError({ reason: 'credentials', message })), timeoutMs);
    token.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
