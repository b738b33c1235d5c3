import { expect, it } from 'vitest';
import { outageOf } from '@/lib/db/outage';
import { isRefusal, Refusal } from '@/lib/services/refusal';
import { packError, unpackError } from './packed-error';

const sent = (error) => unpackError(structuredClone(packError(error)));

it('keeps a refusal a refusal on another thread', () => {
  const error = sent(new Refusal('unavailable', 'Try again.'));
  expect(isRefusal(error)).toBe(true);
  expect(error).toMatchObject({ kind: 'unavailable', message: 'Try again.' });
});

it('keeps an outage that only the code of a cause shows', () => {
  const cause = Object.assign(new Error('connect'), { code: 'ECONNREFUSED' });
  expect(outageOf(sent(new Error('A query failed.', { cause })))).toBe('away');
});

it('keeps where a fault happened, and takes it for neither', () => {
  const fault = new TypeError('x is not a function');
  expect(sent(fault).stack).toBe(fault.stack);
  expect([isRefusal(sent(fault)), outageOf(sent(fault))]).toEqual([false, undefined]);
});
