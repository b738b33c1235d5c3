import { setTimeout as pause } from 'node:timers/promises';
import { asString, type JsonObject } from '@/lib/model/json';
import { parseLink } from '@/lib/model/link';
import { ComputeError, errorFromOperation } from './errors';
import { requestFor } from './requests';
import type { Send, Timing } from './transport';

/** As the API gives it, so it can be stored and awaited after a restart. */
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

/** Google holds a `wait` for up to two minutes. */
const WAIT_TIMEOUT_MS = 150_000;
const LONGEST_PAUSE_MS = 5000;

export function asOperation(reply: JsonObject): Operation {
  if (parseLink(asString(reply.selfLink) ?? '')?.collection === 'operations') return reply as Operation;
  throw new ComputeError({
    reason: 'unexpectedReply',
    message: 'The server answered a write with no operation.',
  });
}

export async function awaitOperation(send: Send, timing: Timing, started: Operation): Promise<Operation> {
  const target = parseLink(asOperation(started).selfLink)!;
  const deadline = Date.now() + timing.operationTimeoutMs;
  let operation = started;
  let askedAt = 0;
  for (let round = 0; operation.status !== 'DONE'; round++) {
    // A wait may return at once, with the operation still running. One that was held open needs no pause.
    const pauseMs = Math.min(timing.retryDelayMs * 2 ** (round - 1), LONGEST_PAUSE_MS);
    const leftMs = askedAt + pauseMs - Date.now();
    if (leftMs > 0) await pause(leftMs, undefined, { signal: timing.signal });
    askedAt = Date.now();
    if (Date.now() >= deadline)
      throw new ComputeError({
        reason: 'operationTimeout',
        message: `Operation ${target.name} was still running after ${timing.operationTimeoutMs / 1000} s. It may yet finish.`,
      });
    const request = {
      ...(await requestFor(target, 'wait')),
      project: target.project,
      longPollMs: WAIT_TIMEOUT_MS,
    };
    operation = await send(request).then(asOperation, (error) => {
      if (error instanceof ComputeError && error.reason === 'noAnswer') return started;
      throw error;
    });
  }
  if (operation.error || Number(operation.httpErrorStatusCode) >= 400) throw errorFromOperation(operation);
  return operation;
}
