import { expect, test } from 'vitest';
import { ALL_COLLECTIONS } from '@/lib/model/collections';
import { fieldsOf } from './catalog';
import { isKnownField, rateChange } from './drift-rating';

const BACKEND = 'backends[group=projects/example.com:p/zones/z-a/instanceGroups/web]';
const RULE = 'pathMatchers[name=all].routeRules[priority=5]';

test.each([
  ['backendServices', 'securityPolicy', 'a', undefined, 'critical', /^Cloud Armor is detached/],
  ['backendServices', 'securityPolicy', undefined, 'a', 'critical', /^Cloud Armor is attached/],
  ['backendServices', 'securityPolicy', 'a', 'b', 'critical', /^Another Cloud Armor policy/],
  ['backendServices', 'iap.enabled', true, false, 'critical', /^Anyone can reach/],
  ['backendServices', 'iap.oauth2ClientId', 'a', undefined, 'critical', /^Sign-in/],
  ['backendServices', BACKEND, {}, undefined, 'high', /lost/],
  ['backendServices', `${BACKEND}.capacityScaler`, 1, 0, 'high', /is drained/],
  ['backendServices', `${BACKEND}.description`, 'a', 'b', 'low', /note/],
  ['backendServices', 'customResponseHeaders', ['a:1', 'b:2'], ['b:2'], 'high', /no longer get/],
  ['backendServices', 'customResponseHeaders', ['a:1', 'b:2'], ['c:3'], 'high', /different headers/],
  ['urlMaps', RULE, undefined, {}, 'high', /^A new rule/],
  [
    'urlMaps',
    `${RULE}.routeAction.faultInjectionPolicy.abort`,
    {},
    undefined,
    'critical',
    /no longer failed/,
  ],
  ['forwardingRules', 'labels.team', 'a', 'b', 'low', /Traffic is not/],
  ['urlMaps', 'newerField', undefined, 1, 'medium', /doesn’t know/],
])('%s %s from %j to %j is %s', (collection, path, before, after, severity, words) => {
  expect(rateChange(collection, { path, before, after })).toEqual({
    severity,
    consequence: expect.stringMatching(words),
  });
});

test('every field that can drift has a severity and a consequence', () => {
  const unrated = ALL_COLLECTIONS.filter((collection) => !collection.endsWith('networks')).flatMap(
    (collection) =>
      Object.entries(fieldsOf(collection))
        .filter(
          ([key, field]) =>
            key !== 'name' && !field.outputOnly && !field.writeOnly && !field.drift?.consequence,
        )
        .map(([key]) => `${collection} ${key}`),
  );
  expect(unrated).toEqual([]);
});

test('a label is a known field, and a newer field is not', () => {
  expect(isKnownField('forwardingRules', 'labels.team')).toBe(true);
  expect(isKnownField('backendServices', `${BACKEND}.maxRate`)).toBe(true);
  expect(isKnownField('backendServices', `${BACKEND}.newerField`)).toBe(false);
});
