import { expect, it } from 'vitest';
import { validateDocument } from '@/lib/validation/validate';
import { policyDocument, rule } from '@/test/policies';
import { explainRanges } from './ranges';

it.each([
  [['198.51.100.77/24'], '198.51.100.77/24 means 198.51.100.0/24: 256 addresses.'],
  [['10.1.2.3/8', '10.1.2.3/8'], '10.1.2.3/8 means 10.0.0.0/8: 16,777,216 addresses.'],
  [['2001:db8::1/64'], '2001:db8::1/64 means 2001:db8::/64: 2^64 addresses.'],
  [['198.51.100.0/24', '198.51.100.77', '2001:DB8:0::/32', '::ffff:10.0.0.1', '*', '1.2.3.4/33'], ''],
])('explains %j', (typed, words) => expect(explainRanges(typed)).toBe(words));

it('counts the ranges that it does not explain', () =>
  expect(explainRanges([1, 2, 3, 4, 5].map((at) => `10.0.${at}.1/24`))).toMatch(/\. 2 more are whole/));

it('warns of such a range in a draft', () =>
  expect(validateDocument(policyDocument([rule(1, 'allow', ['198.51.100.77/24'])]))).toMatchObject([
    { severity: 'warning', rule: 'armor-range-wider', message: expect.stringContaining('256 addresses') },
  ]));
