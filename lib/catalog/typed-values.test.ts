import fc from 'fast-check';
import { expect, test } from 'vitest';
import { duration, FRACTION, PERCENT, seconds, setOf, text } from './fields/build';
import { formatTyped, parseTyped } from './typed-values';

const SECONDS = seconds(0);
const DURATION = duration();
const PORTS = setOf(text({ format: 'port' }));

test.each([
  ['30s', SECONDS, 30],
  ['2m', SECONDS, 120],
  ['90s', SECONDS, 90],
  ['1d', { kind: 'int64', unit: 'seconds' }, '86400'],
  ['250ms', DURATION, { seconds: '0', nanos: 250_000_000 }],
  ['1.5s', DURATION, { seconds: '1', nanos: 500_000_000 }],
  ['0s', DURATION, { seconds: '0' }],
  ['50%', PERCENT, 50],
  ['7%', FRACTION, 0.07],
  ['80, 443', PORTS, ['80', '443']],
  ['Vary: a, b\nX-Id: 1', setOf(text({ format: 'header' })), ['Vary: a, b', 'X-Id: 1']],
  ['9223372036854775807', { kind: 'int64' }, '9223372036854775807'],
  ['', SECONDS, undefined],
])('%j is read and written alike', (typed, type, value) => {
  expect(parseTyped(type, typed)).toEqual({ value });
  expect(formatTyped(type, value)).toBe(typed);
});

test.each([
  ['45', SECONDS, 45],
  ['1h 30 min', SECONDS, 5400],
  ['0.8', FRACTION, 0.8],
  ['80', FRACTION, 0.8],
  ['0.5 %', FRACTION, 0.005],
  ['80 443,', PORTS, ['80', '443']],
  ['8000 - 8010', text({ format: 'portRange' }), '8000-8010'],
])('%j is understood too', (typed, type, value) => {
  expect(parseTyped(type, typed)).toEqual({ value });
});

test.each([
  ['soon', DURATION],
  ['-5s', DURATION],
  ['5 weeks', DURATION],
  ['1m30', DURATION],
  ['1 2', SECONDS],
  ['500ms', SECONDS],
  ['12.5%', PERCENT],
  ['half', FRACTION],
])('%j is refused in words', (typed, type) => {
  expect(parseTyped(type, typed)).toEqual({ error: expect.stringMatching(/^Give /) });
});

test('every duration survives being shown and typed again', () => {
  const property = fc.property(
    fc.nat(315_576_000),
    fc.integer({ min: 1, max: 999_999_999 }),
    (whole, nanos) => {
      for (const value of [{ seconds: String(whole) }, { seconds: String(whole), nanos }])
        expect(parseTyped(DURATION, formatTyped(DURATION, value))).toEqual({ value });
    },
  );
  fc.assert(property, { seed: 3 });
});
