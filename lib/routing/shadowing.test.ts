import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchersOf } from '@/lib/catalog/rules/url-map/routes';
import { formatPath } from '@/lib/model/path';
import { link, matching, resource } from '@/test/fixtures';
import { routeRequest } from './route';
import { shadowedRules } from './shadowing';

const mapOf = (rules) =>
  resource(
    link('global', 'urlMaps', 'web'),
    matching({ routeRules: rules.map((matchRules, priority) => ({ priority, matchRules })) }),
  );
const shadowedIn = (map) => [...shadowedRules(matchersOf(map)[0]).keys()].map(({ path }) => formatPath(path));

const beta = { headerMatches: [{ headerName: 'beta', presentMatch: true }] };

test.each([
  [[{ prefixMatch: '/api' }], [{ prefixMatch: '/api/v2' }], true],
  [[{ prefixMatch: '/api/v2' }], [{ prefixMatch: '/api' }], false],
  [[{ prefixMatch: '/' }], [{ regexMatch: '/a+', ...beta }], true],
  [[{ prefixMatch: '/a/' }], [{ pathTemplateMatch: '/a/{id}' }], true],
  [[{ prefixMatch: '/', ...beta }], [{ prefixMatch: '/a' }], false],
  [[{ prefixMatch: '/', ...beta }], [{ prefixMatch: '/a', ...beta }], true],
  [[{ fullPathMatch: '/a' }], [{ prefixMatch: '/a' }], false],
  [[{ fullPathMatch: '/A', ignoreCase: true }], [{ fullPathMatch: '/a' }], true],
  [[{ prefixMatch: '/a' }], [{ prefixMatch: '/a', ignoreCase: true }], false],
  [[{ prefixMatch: '/a' }], [{ prefixMatch: '/a/b' }, { prefixMatch: '/c' }], false],
  [[{ regexMatch: '/a+' }], [{ regexMatch: '/a+' }], true],
  [[{ regexMatch: '/a+' }], [{ regexMatch: '/a+', ...beta }], true],
  [[{ regexMatch: '.*' }], [{ fullPathMatch: '/a' }], true],
  [[{ pathTemplateMatch: '/a/{rest=**}' }], [{ prefixMatch: '/a/b' }], true],
  [[{ pathTemplateMatch: '/a/{id}' }], [{ prefixMatch: '/a/b' }], false],
  [[beta], [{ ...beta, queryParameterMatches: [{ name: 'a', presentMatch: true }] }], true],
  [[{ ...beta, queryParameterMatches: [{ name: 'a', presentMatch: true }] }], [beta], false],
])('%j before %j hides it: %s', (first, second, hidden) => {
  expect(shadowedIn(mapOf([first, second]))).toEqual(hidden ? ['pathMatchers[0].routeRules[1]'] : []);
});

test('no request is ever routed by a rule that is said never to match', () => {
  const path = fc
    .string({ unit: fc.constantFrom('a', 'A', 'b', '/'), maxLength: 3 })
    .map((rest) => `/${rest}`);
  const match = fc
    .tuple(fc.constantFrom('prefixMatch', 'fullPathMatch', 'regexMatch'), path, fc.boolean(), fc.boolean())
    .map(([key, text, ignoreCase, conditional]) => ({ [key]: text, ignoreCase, ...(conditional && beta) }));
  const rules = fc.array(fc.array(match, { maxLength: 2 }), { maxLength: 6 });
  fc.assert(
    fc.property(rules, fc.array(fc.tuple(path, fc.boolean()), { minLength: 10 }), (written, requests) => {
      const map = mapOf(written);
      const shadowed = shadowedIn(map);
      for (const [requested, isBeta] of requests) {
        const request = { url: `http://h${requested}`, headers: isBeta ? { beta: '1' } : {} };
        expect(shadowed).not.toContain(routeRequest(map, request).path);
      }
    }),
    { seed: 7, numRuns: 200 },
  );
});
