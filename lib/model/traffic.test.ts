import { expect, test } from 'vitest';
import { sumOf, withRequests } from './traffic';

function judge(state, requests, errors) {
  const services = [{ name: 'web', samples: [{ ...sumOf([]), requests, errors }] }];
  return withRequests({ state, detail: 'Probed.' }, { services, times: [] }, 'web');
}

test.each([
  ['healthy', 100, 95, 'down', true],
  ['healthy', 100, 2, 'degraded', true],
  ['unknown', 100, 2, 'degraded', true],
  ['degraded', 100, 95, 'down', true],
  ['healthy', 100, 1, 'healthy', undefined],
  ['healthy', 19, 19, 'healthy', undefined],
  ['unknown', 100, 0, 'unknown', undefined],
  ['down', 100, 2, 'down', undefined],
  ['empty', 100, 100, 'empty', undefined],
  ['unprobed', 100, 1, 'healthy', true],
])(
  'a service that is %s by its probes, with %i requests and %i errors, is %s',
  (probed, requests, errors, ...wanted) => {
    const { state, byRequests } = judge(probed, requests, errors);
    expect([state, byRequests]).toEqual(wanted);
  },
);

test('the worse of probes and requests is told first', () => {
  expect(judge('healthy', 100, 95).detail).toBe('95 of 100 requests failed in 5 minutes. Probed.');
  expect(judge('down', 100, 95).detail).toBe('Probed. 95 of 100 requests failed in 5 minutes.');
});
