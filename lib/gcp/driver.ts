import { setTimeout as pause } from 'node:timers/promises';
import type { JsonObject } from '@/lib/model/json';
import { partsOf, type Link, type LinkParts } from '@/lib/model/link';
import type { Resource } from '@/lib/model/resource';
import { ComputeError } from './errors';
import type { Timing } from './transport';

/** A resource, or without a name its collection. */
export type Target = Omit<LinkParts, 'name'> & { name?: string };

/** `link` is the resource's own, for `insert` too. */
export type Write = { method: string; link: Link; body?: JsonObject; query?: Record<string, string> };

/** In Compute's shape, whichever API started it. It can be stored, and awaited after a restart. */
export type Operation = JsonObject & {
  name: string;
  selfLink: string;
  status: string;
  operationType?: string;
  targetLink?: string;
  user?: string;
  insertTime?: string;
  endTime?: string;
  clientOperationId?: string;
};

/** How one API spells requests, lists and operations. */
export interface Driver {
  get(link: Link): Promise<Resource>;
  /** One collection in one scope. It fails rather than give a part. */
  list(target: Target): Promise<Resource[]>;
  start(write: Write, requestId: string): Promise<Operation>;
  /** The finished operation. Throws if it failed. */
  awaitOperation(operation: Operation): Promise<Operation>;
}

export const noOperation = (): ComputeError =>
  new ComputeError({ reason: 'unexpectedReply', message: 'The server answered a write with no operation.' });

const LONGEST_PAUSE_MS = 5000;

export async function untilDone(
  started: Operation,
  timing: Timing,
  askAgain: () => Promise<Operation>,
): Promise<Operation> {
  const deadline = Date.now() + timing.operationTimeoutMs;
  let operation = started;
  let askedAt = 0;
  for (let round = 0; operation.status !== 'DONE'; round++) {
    // An answer that was held open needs no pause after it.
    const pauseMs = Math.min(timing.retryDelayMs * 2 ** (round - 1), LONGEST_PAUSE_MS);
    const leftMs = askedAt + pauseMs - Date.now();
    if (leftMs > 0) await pause(leftMs, undefined, { signal: timing.signal });
    askedAt = Date.now();
    if (Date.now() >= deadline)
      throw new ComputeError({
        reason: 'operationTimeout',
        message: `Operation ${started.name} was still running after ${timing.operationTimeoutMs / 1000} s. It may still finish.`,
      });
    operation = await askAgain().catch((error: unknown) => {
      if (error instanceof ComputeError && error.reason === 'noAnswer') return started;
      throw error;
    });
  }
  return operation;
}

/** Google runs a call with a `requestId` only once, and lists its operation under that id. Other calls have to be read back. */
export const takesRequestId = ({ method, link }: Pick<Write, 'method' | 'link'>): boolean =>
  !partsOf(link).api && !/^(add|patch|remove)Rule$/.test(method);
