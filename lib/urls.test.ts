import { expect, test } from 'vitest';
import { landingFor, urls } from './urls';

test('a review link survives signing in', () => {
  expect(landingFor('/changes/0193-abc?tab=steps')).toBe('/changes/0193-abc?tab=steps');
});

test.each([
  undefined,
  '',
  '/',
  '//other.example',
  '/\\other.example',
  'https://other.example',
  '/\t/x',
  '/a/..//x',
])('signing in never leads to %j', (next) => expect(landingFor(next)).toBe('/load-balancers'));

test('a search stays text in the address', () => {
  expect(urls.loadBalancers({ q: 'a&b=c#d', project: undefined })).toBe('/load-balancers?q=a%26b%3Dc%23d');
});
