import { describe, expect, test } from 'vitest';
import { documentOf } from '@/lib/model/document';
import { lastSegment } from '@/lib/model/link';
import { link, loadBalancer, matching, resource } from '@/test/fixtures';
import { routeDocument } from './entry';
import { runMapTests, testFor } from './map-tests';
import { RouteError } from './request';
import { routeRequest } from './route';

const service = (name) => link('global', 'backendServices', name);
const urlMap = (body, name = 'web') =>
  resource(link('global', 'urlMaps', name), { defaultService: service('fallback'), ...body });
const withRules = (matcher) => urlMap(matching(matcher, service('default')));
const withMatch = (match, rest = {}) =>
  withRules({ routeRules: [{ priority: 1, matchRules: [match], service: service('hit'), ...rest }] });
const winner = (map, url, request = {}, options = {}) =>
  lastSegment(routeRequest(map, { url, ...request }, options).destinations[0].service);

describe('hosts', () => {
  const hosts = [
    '*',
    '*.example.com',
    '*.eu.example.com',
    '*-dev.example.com',
    'shop.eu.example.com',
    'example.com:8080',
    'example.com',
  ];
  const map = urlMap({
    hostRules: hosts.map((host, index) => ({ hosts: [host], pathMatcher: `m${index}` })),
    pathMatchers: hosts.map((_, index) => ({ name: `m${index}`, defaultService: service(`s${index}`) })),
  });

  test.each([
    ['other.org', '*'],
    ['a.b.example.com', '*.example.com'],
    ['a.eu.example.com', '*.eu.example.com'],
    ['api-dev.example.com', '*-dev.example.com'],
    ['SHOP.eu.example.com', 'shop.eu.example.com'],
    ['example.com', 'example.com'],
    ['example.com:80', 'example.com'],
    ['example.com:8080', 'example.com:8080'],
    ['example.com:9090', '*'],
  ])('%s goes by %s', (host, pattern) => {
    expect(winner(map, `http://${host}/`)).toBe(`s${hosts.indexOf(pattern)}`);
  });

  test('a classic load balancer ignores the port', () => {
    expect(winner(map, 'http://a.example.com:9090/', {}, { classic: true })).toBe('s1');
  });

  test('a Host header takes the place of the address in the URL', () => {
    expect(winner(map, 'http://203.0.113.1/', { headers: { Host: 'example.com' } })).toBe('s6');
  });

  test("with no host rule, the map's default applies", () => {
    expect(routeRequest(urlMap({}), { url: 'example.com' })).toEqual({
      rule: 'Default of the URL map',
      resource: link('global', 'urlMaps', 'web'),
      path: '',
      destinations: [{ service: service('fallback'), weight: 100 }],
      redirect: null,
      rewrite: null,
    });
  });
});

describe('path rules', () => {
  const pathRules = [
    { paths: ['/video/*'], service: service('video') },
    { paths: ['/video/hd/*'], service: service('hd') },
    { paths: ['/video/hd/index'], service: service('index') },
  ];

  test.each([
    ['/video', 'default'],
    ['/videos/a', 'default'],
    ['/Video/a', 'default'],
    ['/video/', 'video'],
    ['/video/hd', 'video'],
    ['/video/hd/a/b', 'hd'],
    ['/video/hd/index?q=1#top', 'index'],
  ])('%s goes to %s, in any order of the list', (path, expected) => {
    for (const rules of [pathRules, pathRules.toReversed()])
      expect(winner(withRules({ pathRules: rules }), `http://h${path}`)).toBe(expected);
  });
});

describe('route rules', () => {
  test('the lowest priority wins, not the longest prefix or the first in the list', () => {
    const map = withRules({
      routeRules: [
        { priority: 20, matchRules: [{ prefixMatch: '/api/v2' }], service: service('long') },
        {
          priority: 3,
          matchRules: [{ fullPathMatch: '/x' }, { prefixMatch: '/api' }],
          service: service('low'),
        },
      ],
    });
    expect(routeRequest(map, { url: 'http://h/api/v2' })).toMatchObject({
      rule: 'Route rule 3 of matcher all',
      path: 'pathMatchers[0].routeRules[1]',
    });
  });

  const header = (test) => ({ headerMatches: [{ headerName: 'X-Tier', ...test }] });
  const parameter = (test) => ({ queryParameterMatches: [{ name: 'v', ...test }] });

  test.each([
    [{ prefixMatch: '/a' }, '/about', undefined, true],
    [{ prefixMatch: '' }, '/about', undefined, true],
    [{ prefixMatch: '/a*' }, '/about', undefined, false],
    [{ prefixMatch: '/A', ignoreCase: true }, '/about', undefined, true],
    [{ fullPathMatch: '/a' }, '/a/', undefined, false],
    [{ regexMatch: '/v[0-9]+' }, '/v12?x=1', undefined, true],
    [{ regexMatch: '/v[0-9]+' }, '/v12/more', undefined, false],
    [{ regexMatch: '(' }, '/', undefined, false],
    [{ regexMatch: '/(a+)+b' }, `/${'a'.repeat(5000)}`, undefined, false],
    [{ pathTemplateMatch: '/u/*/cart' }, '/u/7/cart', undefined, true],
    [{ pathTemplateMatch: '/u/*/cart' }, '/u/7/8/cart', undefined, false],
    [{ pathTemplateMatch: '/**.mp4' }, '/a/b.mp4', undefined, true],
    [{ pathTemplateMatch: '/**.mp4' }, '/a/bxmp4', undefined, false],
    [header({ exactMatch: 'gold' }), '/', 'gold', true],
    [header({ exactMatch: 'gold' }), '/', 'Gold', false],
    [{ prefixMatch: '/a', ...header({ exactMatch: 'gold' }) }, '/b', 'gold', false],
    [header({ prefixMatch: 'go' }), '/', 'gold', true],
    [header({ suffixMatch: 'go' }), '/', 'gold', false],
    [header({ regexMatch: 'g.+d' }), '/', 'gold', true],
    [header({ presentMatch: true }), '/', '', true],
    [header({ presentMatch: true }), '/', undefined, false],
    [header({ presentMatch: true, invertMatch: true }), '/', undefined, true],
    [header({ exactMatch: 'gold', invertMatch: true }), '/', 'gold', false],
    [header({ rangeMatch: { rangeStart: '-5', rangeEnd: '0' } }), '/', '-5', true],
    [header({ rangeMatch: { rangeStart: '-5', rangeEnd: '0' } }), '/', '0', false],
    [header({ rangeMatch: { rangeStart: '0', rangeEnd: '9' } }), '/', '0.25', false],
    [{ headerMatches: [{ headerName: ':method', exactMatch: 'GET' }] }, '/', undefined, true],
    [parameter({ exactMatch: 'a b' }), '/?v=a%20b', undefined, true],
    [parameter({ presentMatch: true }), '/?v', undefined, true],
    [parameter({ presentMatch: true }), '/?w=1', undefined, false],
    [parameter({ regexMatch: '[0-9]' }), '/?v=12', undefined, false],
  ])('case %#: %j', (match, path, tier, hits) => {
    const headers = tier === undefined ? {} : { 'x-tier': tier };
    expect(winner(withMatch(match), `http://h${path}`, { headers })).toBe(hits ? 'hit' : 'default');
  });

  test('a split keeps its weights, and every link starts at projects/', () => {
    const weightedBackendServices = [
      { backendService: `https://www.googleapis.com/compute/beta/${service('blue')}`, weight: 900 },
      { backendService: 'global/backendServices/green', weight: 100 },
    ];
    const map = withMatch({}, { service: undefined, routeAction: { weightedBackendServices } });
    expect(routeRequest(map, { url: 'http://h/' }).destinations).toEqual([
      { service: service('blue'), weight: 900 },
      { service: service('green'), weight: 100 },
    ]);
  });
});

describe('the resulting URL', () => {
  test.each([
    [{ httpsRedirect: true }, 301, 'https://h/old/a?q=1'],
    [
      { hostRedirect: 'new.example', stripQuery: true, redirectResponseCode: 'FOUND' },
      302,
      'http://new.example/old/a',
    ],
    [{ pathRedirect: '/home', redirectResponseCode: 'PERMANENT_REDIRECT' }, 308, 'http://h/home?q=1'],
    [{ prefixRedirect: '/new/' }, 301, 'http://h/new/a?q=1'],
  ])('redirect %j', (urlRedirect, status, url) => {
    const map = withMatch({ prefixMatch: '/old/' }, { service: undefined, urlRedirect });
    expect(routeRequest(map, { url: 'http://h/old/a?q=1' })).toMatchObject({
      destinations: [],
      redirect: { status, url },
    });
  });

  test("a default's prefix goes in front of the whole path", () => {
    const map = urlMap({ defaultService: undefined, defaultUrlRedirect: { prefixRedirect: '/en/' } });
    expect(routeRequest(map, { url: 'http://h/a' }).redirect.url).toBe('http://h/en/a');
  });

  test.each([
    [{ prefixMatch: '/eu/' }, { pathPrefixRewrite: '/', hostRewrite: 'origin' }, 'http://origin/mp4/a/b?q=1'],
    [
      { pathTemplateMatch: '/{area}/{format}/{rest=**}' },
      { pathTemplateRewrite: '/{format}/{area}/{rest}' },
      'http://h/mp4/eu/a/b?q=1',
    ],
    [{ pathTemplateMatch: '/{lead=eu/*}/**' }, { pathTemplateRewrite: '/x/{lead}' }, 'http://h/x/eu/mp4?q=1'],
    [
      {},
      { regexRewrite: { pathPattern: '/(mp.)/', pathSubstitution: '/\\1-hd/' } },
      'http://h/eu/mp4-hd/a/b?q=1',
    ],
  ])('rewrite after %j', (match, urlRewrite, url) => {
    const map = withMatch(match, { routeAction: { urlRewrite } });
    expect(routeRequest(map, { url: 'http://h/eu/mp4/a/b?q=1' }).rewrite.url).toBe(url);
  });

  test("a path rule's prefix is what stands before the star", () => {
    const routeAction = { urlRewrite: { pathPrefixRewrite: '/v2/' } };
    const map = withRules({ pathRules: [{ paths: ['/static/*'], service: service('hit'), routeAction }] });
    expect(routeRequest(map, { url: 'http://h/static/a.png' }).rewrite.path).toBe('/v2/a.png');
  });
});

describe('a whole load balancer', () => {
  const redirecting = urlMap(
    { defaultService: undefined, defaultUrlRedirect: { httpsRedirect: true } },
    'redirect',
  );
  const proxy = resource(link('global', 'targetHttpProxies', 'redirect'), { urlMap: redirecting.selfLink });
  const plain = resource(link('global', 'forwardingRules', 'plain'), {
    portRange: '80-80',
    target: proxy.selfLink,
  });
  const site = loadBalancer('GA', { https: true, extra: [plain, proxy, redirecting] });

  test('the scheme and port choose the map', () => {
    expect(routeDocument(site, { url: 'http://example.com/a' }).redirect.url).toBe('https://example.com/a');
    expect(routeDocument(site, { url: 'https://example.com/a' }).destinations[0].service).toBe(
      service('web'),
    );
  });

  test('a port that nothing listens on is refused with those that something does', () => {
    expect(() => routeDocument(site, { url: 'https://example.com:8443/' })).toThrow(
      'No frontend takes HTTPS on port 8443. The frontends are web (HTTPS 443) and plain (HTTP 80).',
    );
  });

  test('the address chooses between frontends on one port', () => {
    const two = loadBalancer('GA', { extra: [{ ...plain, IPAddress: '203.0.113.9' }, proxy, redirecting] });
    expect(() => routeDocument(two, { url: 'http://example.com/' })).toThrow('Several frontends');
    expect(routeDocument(two, { url: 'http://203.0.113.9/' }).redirect).not.toBeNull();
  });

  test('a Network load balancer leads straight to its service', () => {
    expect(routeDocument(loadBalancer('GP'), { url: 'http://h/' }).destinations[0].service).toBe(
      service('web'),
    );
  });

  test('a lone map needs no frontend', () => {
    expect(routeDocument(documentOf([redirecting]), { url: 'http://h/' }).redirect.status).toBe(301);
  });

  test.each(['', '/only/a/path', 'ftp://h/', 'http://'])('%j is not a URL to route', (url) => {
    expect(() => routeDocument(site, { url })).toThrow(RouteError);
  });
});

describe("a map's own tests", () => {
  const map = withRules({
    routeRules: [
      {
        priority: 1,
        matchRules: [{ prefixMatch: '/old' }],
        urlRedirect: { prefixRedirect: '/new', httpsRedirect: true },
      },
      {
        priority: 2,
        matchRules: [{ headerMatches: [{ headerName: 'beta', presentMatch: true }] }],
        service: service('beta'),
        routeAction: { urlRewrite: { hostRewrite: 'origin' } },
      },
    ],
  });
  const failureOf = (entry) => runMapTests({ ...map, tests: [{ host: 'h', ...entry }] })[0].failure;

  test.each([
    [{ path: '/', service: service('default') }, undefined],
    [{ path: '/?a=1', service: service('default'), expectedOutputUrl: 'https://h/?a=1' }, undefined],
    [{ path: '/old', service: service('default') }, 'service'],
    [{ path: '/old', expectedRedirectResponseCode: 302 }, 'expectedRedirectResponseCode'],
    [{ path: '/old', expectedOutputUrl: 'http://h/new' }, 'expectedOutputUrl'],
    [
      { path: '/', service: service('default'), expectedRedirectResponseCode: 301 },
      'expectedRedirectResponseCode',
    ],
    [{ path: '/', service: service('default'), headers: [{ name: 'Host', value: 'other' }] }, 'headers'],
  ])('%j fails on %s', (entry, field) => {
    expect(failureOf(entry)?.field).toBe(field);
  });

  test('a failure says what happened instead', () => {
    expect(failureOf({ path: '/a', service: service('beta') }).message).toBe(
      'The test expects beta for h/a, but default of matcher all sends it to default.',
    );
  });

  test.each([
    { url: 'http://h/old/a?b=1' },
    { url: 'https://h:8443/a', headers: { beta: '1' } },
    { url: 'http://h' },
  ])('a tried request %j can be saved as a test that passes', (tried) => {
    expect(runMapTests({ ...map, tests: [testFor(tried, routeRequest(map, tried))] })).toEqual([
      { index: 0 },
    ]);
  });
});
