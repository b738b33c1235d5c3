import { expect, test } from 'vitest';
import { beyond } from './covered';

const SEEN = { summary: [], changes: [], calls: [], risks: [], unchecked: [], shared: [] };

test('a new risk is named by its resource, without what it says of another project', () => {
  const risks = ['secret-one', 'secret-two'].map((policy) => ({
    kind: 'protection-removed',
    resource: 'projects/shop/global/urlMaps/web',
    message: `Requests no longer pass ${policy}.`,
    quotes: ['projects/other/global/backendServices/api'],
  }));
  expect(beyond(SEEN, { ...SEEN, risks })).toEqual(['It has a new risk for URL map web.']);
  expect(beyond({ ...SEEN, risks }, { ...SEEN, risks })).toEqual([]);
});

test('an approval covers a Cloud Armor policy only as it was', () => {
  const relyingOn = (digest) => ({
    ...SEEN,
    policies: { 'projects/shop/global/securityPolicies/waf': digest },
  });
  expect(beyond(relyingOn('a'), relyingOn('a'))).toEqual([]);
  expect(beyond(relyingOn('a'), relyingOn('b'))).toEqual([
    expect.stringMatching(/waf, which it relies on, has changed/),
  ]);
  // An earlier version stored no digests.
  expect(beyond(SEEN, relyingOn('b'))).toEqual([]);
});
