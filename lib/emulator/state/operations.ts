import { randomBytes } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import type { Body } from '../json';
import { keyOf, scopeFields, urlOf, type Place } from '../links';
import { newId, timestamp } from '../stamps';
import type { Entry } from './entry';

export type OperationFailure = { status: number; code: string; message: string };

/** What a write does when its operation ends: store `next` at `place`, or with no `next`, delete. */
export type Effect = { place: Place; next?: Entry };

export type Operation = {
  place: Place;
  body: Body;
  requestId?: string;
  /** Present until the operation is done. */
  work?: { effect: Effect; dueAt: number; failure?: OperationFailure };
};

export type OperationRequest = {
  effect: Effect;
  type: string;
  targetId: string | undefined;
  user: string;
  requestId?: string;
  failure?: OperationFailure;
};

/** Finished operations beyond this many are forgotten, oldest first, with their request ids. */
export const OPERATIONS_KEPT = 2000;

const hex = (bytes: number): string => randomBytes(bytes).toString('hex');

export function newOperation(request: OperationRequest, now: number, durationMs: number): Operation {
  const { effect, failure, requestId } = request;
  const name = `operation-${now}-${(now * 1000).toString(16)}-${hex(4)}-${hex(4)}`;
  const place = { ...effect.place, collection: 'operations', name };
  const body = {
    kind: 'compute#operation',
    id: newId(),
    name,
    clientOperationId: requestId,
    operationType: request.type,
    targetLink: urlOf(effect.place),
    targetId: request.targetId,
    status: 'RUNNING',
    user: request.user,
    progress: 0,
    insertTime: timestamp(now),
    startTime: timestamp(now),
    selfLink: urlOf(place),
    ...scopeFields(place),
  };
  return { place, body, requestId, work: { effect, dueAt: now + durationMs, failure } };
}

export function finishedOperation({ work, body, ...rest }: Operation, now: number): Operation {
  const failure = work?.failure && {
    error: { errors: [{ code: work.failure.code, message: work.failure.message }] },
    httpErrorStatusCode: work.failure.status,
    httpErrorMessage: STATUS_CODES[work.failure.status]?.toUpperCase(),
  };
  return { ...rest, body: { ...body, status: 'DONE', progress: 100, endTime: timestamp(now), ...failure } };
}

const requestKey = (project: string, requestId: string): string => `${project} ${requestId.toLowerCase()}`;

export class OperationLog {
  private readonly running = new Map<string, Operation>();
  private readonly done = new Map<string, Operation>();
  private readonly keysByRequest = new Map<string, string>();

  get(key: string): Operation | undefined {
    return this.running.get(key) ?? this.done.get(key);
  }

  forRequest(project: string, requestId: string): Operation | undefined {
    return this.get(this.keysByRequest.get(requestKey(project, requestId)) ?? '');
  }

  unfinished(): Operation[] {
    return [...this.running.values()];
  }

  all(): Operation[] {
    return [...this.done.values(), ...this.running.values()];
  }

  put(operation: Operation): void {
    const key = keyOf(operation.place);
    this.running.delete(key);
    (operation.work ? this.running : this.done).set(key, operation);
    if (operation.requestId)
      this.keysByRequest.set(requestKey(operation.place.project, operation.requestId), key);
    if (this.done.size > OPERATIONS_KEPT) this.forget(this.done.values().next().value!);
  }

  forget({ place, requestId }: Operation): void {
    this.done.delete(keyOf(place));
    if (requestId) this.keysByRequest.delete(requestKey(place.project, requestId));
  }
}
