import { expect, test } from 'vitest';
import { testEmulator } from '@/test/emulator';
import { full, MAP, P } from '@/test/emulator-estate';

const NAMES = ['home', 'wild', 'video', 'hd', 'exact', 'api', 'canary', 'files'];
const to = (name) => `${P}/global/backendServices/${name}`;
const resources = NAMES.map((name) => ({ selfLink: to(name) }));

const map = {
  defaultService: to('home'),
  hostRules: [
    { hosts: ['*.example.com'], pathMatcher: 'paths' },
    { hosts: ['api.example.com'], pathMatcher: 'routes' },
  ],
  pathMatchers: [
    {
      name: 'paths',
      defaultService: to('wild'),
      pathRules: [
        {
          paths: ['/video/*'],
          service: to('video'),
          routeAction: { urlRewrite: { pathPrefixRewrite: '/v/' } },
        },
        { paths: ['/video/hd/*'], service: to('hd') },
        { paths: ['/video/hd/top'], service: to('exact') },
        {
          paths: ['/old/*'],
          urlRedirect: {
            prefixRedirect: '/new/',
            httpsRedirect: true,
            stripQuery: true,
            redirectResponseCode: 'FOUND',
          },
        },
      ],
    },
    {
      name: 'routes',
      defaultService: to('home'),
      routeRules: [
        {
          priority: 9,
          matchRules: [{ prefixMatch: '/V1', ignoreCase: true }, { regexMatch: '/v[2-3]' }],
          service: to('api'),
        },
        {
          priority: 1,
          matchRules: [
            { headerMatches: [{ headerName: 'X-Canary', presentMatch: true }] },
            { queryParameterMatches: [{ name: 'c', exactMatch: '1' }] },
          ],
          routeAction: { weightedBackendServices: [{ backendService: to('canary'), weight: 1 }] },
        },
        {
          priority: 2,
          matchRules: [{ pathTemplateMatch: '/u/{user}/{rest=**}' }],
          service: to('files'),
          routeAction: { urlRewrite: { hostRewrite: 'store', pathTemplateRewrite: '/{rest}/{user}' } },
        },
      ],
    },
  ],
};

async function validate(resource) {
  const api = await testEmulator({ resources });
  return (await api.call('POST', `${MAP}/validate`, { resource })).body.result;
}

test.for([
  ['example.com', '/video/a', { service: to('home') }],
  ['www.example.com', '/video', { service: to('wild') }],
  [
    'www.example.com',
    '/video/a?b=1',
    { service: to('video'), expectedOutputUrl: 'https://www.example.com/v/a?b=1' },
  ],
  ['www.example.com', '/video/hd/a', { service: to('hd') }],
  ['www.example.com', '/video/hd/top', { service: to('exact') }],
  [
    'www.example.com',
    '/old/a?b',
    { expectedRedirectResponseCode: 302, expectedOutputUrl: 'https://www.example.com/new/a' },
  ],
  ['api.example.com', '/v1/a', { service: to('api') }],
  ['api.example.com', '/v3', { service: to('api') }],
  ['api.example.com', '/v3/a', { service: to('home') }],
  ['api.example.com', '/v1', { service: to('canary'), headers: [{ name: 'x-canary', value: 'y' }] }],
  ['api.example.com', '/v1?c=1', { service: to('canary') }],
  ['api.example.com', '/u/ann/a/b', { service: to('files'), expectedOutputUrl: 'http://store/a/b/ann' }],
])('routes %s%s', async ([host, path, expected]) => {
  expect(await validate({ ...map, tests: [{ host, path, ...expected }] })).toEqual({
    loadSucceeded: true,
    testPassed: true,
  });
});

test('a failing test is reported by validate and refuses a write', async () => {
  const failing = { ...map, tests: [{ host: 'example.com', path: '/', service: to('api') }] };
  expect(await validate(failing)).toMatchObject({
    testPassed: false,
    testFailures: [{ expectedService: to('api'), actualService: full(to('home')) }],
  });
  const api = await testEmulator({ resources });
  await expect(api.insert(MAP, failing)).rejects.toThrow("'resource.tests[0]'");
});

test('validate reports a map that cannot load', async () => {
  expect(await validate({ defaultService: to('missing') })).toMatchObject({
    loadSucceeded: false,
    loadErrors: [expect.stringContaining('was not found')],
  });
});
