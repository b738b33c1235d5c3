import { expect, test } from 'vitest';
import { link, matching, resource, routeRule } from '@/test/fixtures';
import { effectsOf } from './effects';
import { routeRequest } from './route';

const WEB = link('global', 'backendServices', 'web');
const bucket = (name) => link('global', 'backendBuckets', name);
const adding = (headerValue) => ({ requestHeadersToAdd: [{ headerName: 'x-level', headerValue }] });
const pages = (path, ...matchResponseCodes) => ({ matchResponseCodes, path });

const split = routeRule(
  { prefixMatch: '/api' },
  {
    service: undefined,
    routeAction: {
      weightedBackendServices: [{ backendService: WEB, weight: 1, headerAction: adding('share') }],
    },
    headerAction: { ...adding('rule'), requestHeadersToRemove: ['cookie'] },
    customErrorResponsePolicy: { errorResponseRules: [pages('/rule-4xx', '4xx'), pages('/rule-404', '404')] },
  },
);
const urlMap = resource(link('global', 'urlMaps', 'web'), {
  ...matching({
    routeRules: [split],
    headerAction: adding('matcher'),
    defaultCustomErrorResponsePolicy: { errorService: bucket('near') },
  }),
  defaultService: WEB,
  headerAction: adding('map'),
  defaultCustomErrorResponsePolicy: {
    errorService: bucket('far'),
    errorResponseRules: [pages('/map', '403', '5xx')],
  },
});
const effectsAt = (path) => effectsOf(urlMap, routeRequest(urlMap, { url: `http://example.com${path}` }));

test('header actions run from the weighted service outwards, and removals before additions', () => {
  const changesAt = (path) => effectsAt(path).headerChanges.map(({ name, value }) => value ?? name);
  expect(changesAt('/api')).toEqual(['share', 'cookie', 'rule', 'matcher', 'map']);
  expect(changesAt('/other')).toEqual(['matcher', 'map']);
});

test('an error page comes from the most specific level, and an exact status beats its class there', () => {
  const pagesAt = (path) => effectsAt(path).errorPages.map((page) => [page.code, page.path, page.bucket]);
  expect(pagesAt('/api')).toEqual([
    ['404', '/rule-404', bucket('near')],
    ['4xx', '/rule-4xx', bucket('near')],
    ['5xx', '/map', bucket('far')],
  ]);
  expect(pagesAt('/other').map(([code]) => code)).toEqual(['403', '5xx']);
});
