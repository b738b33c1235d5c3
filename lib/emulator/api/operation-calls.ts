import { notFound, notReady } from '../errors';
import type { Body } from '../json';
import { keyOf } from '../links';
import type { Cloud } from '../state/cloud';
import type { Call } from './call';

const LONGEST_WAIT_MS = 120_000;

/** `get`, `wait` and `delete` on one operation. `gone` aborts when the client hangs up. */
export async function answerOperationCall(
  cloud: Cloud,
  { method, place }: Call,
  gone: AbortSignal,
): Promise<Body> {
  const key = keyOf(place);
  if (method === 'wait') {
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), LONGEST_WAIT_MS).unref();
    await cloud.ending(key, AbortSignal.any([gone, patience.signal]));
    clearTimeout(timer);
  }
  const operation = cloud.operations.get(key);
  if (!operation) throw notFound(key);
  if (method !== 'delete') return operation.body;
  if (operation.work) throw notReady(key);
  cloud.operations.forget(operation);
  cloud.changed();
  return {};
}
