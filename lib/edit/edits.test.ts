import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { typeOfDocument } from '@/lib/catalog/graph/document-graph';
import { reconcileSetAside } from '@/lib/catalog/set-aside';
import { withResource } from '@/lib/model/document';
import { ALL_TYPES } from '@/lib/model/load-balancer-types';
import { identityOf, linkOf } from '@/lib/model/resource';
import { routeRequest } from '@/lib/routing/route';
import {
  errorsOf,
  GLOBAL,
  REGION,
  resourceAt,
  shop,
  surroundings,
  valuesFor,
} from '@/test/blueprint-project';
import { isFull } from '@/test/depth.js';
import { documentFrom, ESTATE, recipePairs } from '@/test/random-documents';
import { addFrontend } from './add-frontend';
import { addRoute, removeRoute } from './add-route';
import { applyEdits } from './apply-edits';
import { blueprintsFor } from './blueprints';
import { changeType, placementsAfter, siblingTypes } from './change-type';
import { removeFrontend, setRedirect, setTier, withReturnedIps } from './edit-frontend';
import { removeResource, renameResource } from './edit-resource';
import { toRouteRules } from './edit-rules';
import { formatEndpoints, parseEndpoints } from './endpoints';
import { describeFrontend, frontendsOf } from './frontends';
import { addSslPolicy } from './parts';
import { offersStandardTier, siteOf } from './site';
import { readPaths } from './typed-paths';

const site = valuesFor('GA');
const HTTPS = `${GLOBAL}/forwardingRules/shop-https`;
const SERVICE = `${GLOBAL}/backendServices/shop`;
const links = (document) => document.resources.map(linkOf).toSorted();

describe('frontends', () => {
  test('an IPv6 frontend gets its own address and shares the proxy; removing it undoes that', () => {
    const added = addFrontend(shop(), site, { protocol: 'HTTPS', ipVersion: 'IPV6' });
    const document = setRedirect(added.document, site, added.link, true);
    expect(frontendsOf(document).map(describeFrontend)).toEqual([
      'HTTPS 443',
      'HTTP 80',
      'HTTPS 443, IPv6',
      'HTTP 80, IPv6',
    ]);
    expect(document.resources).toHaveLength(shop().resources.length + 3);
    expect(errorsOf(document)).toEqual([]);
    expect(removeFrontend(document, site, added.link)).toEqual(shop());
  });

  test('a second frontend on a port that is taken gets a second address', () => {
    expect(errorsOf(addFrontend(shop(), site, { protocol: 'HTTPS' }).document)).toEqual([]);
  });

  test('the redirect goes and comes back with its proxy and map', () => {
    const without = setRedirect(shop(), site, HTTPS, false);
    expect(links(without).filter((link) => link.includes('redirect'))).toEqual([]);
    expect(setRedirect(without, site, HTTPS, true)).toEqual(shop());
  });

  test('a redirect takes over the rule that already serves port 80', () => {
    const added = addFrontend(shop('GA', 'http'), site, { protocol: 'HTTPS', domains: ['shop.example.com'] });
    const document = setRedirect(added.document, site, added.link, true);
    expect(frontendsOf(document).map(({ redirects }) => redirects)).toEqual([true, false]);
    expect(resourceAt(document, 'targetHttpProxies/shop-http')).toBeUndefined();
    expect(errorsOf(document)).toEqual([]);
  });

  test('the redirect, turned on and off, leaves the HTTP frontend that was there', () => {
    const added = addFrontend(shop('GA', 'http'), site, { protocol: 'HTTPS', domains: ['shop.example.com'] });
    const [{ proxy }] = frontendsOf(added.document);
    const on = setRedirect(added.document, site, added.link, true);
    const off = setRedirect(on, site, added.link, false, proxy);
    expect(new Set(off.resources)).toEqual(new Set(added.document.resources));

    const regional = valuesFor('RA');
    const moved = setRedirect(
      changeType(on, regional),
      regional,
      added.link.replace(GLOBAL, REGION),
      false,
      proxy,
    );
    expect(frontendsOf(moved)[0].urlMap.selfLink).toBe(`${REGION}/urlMaps/shop`);
  });

  test('removing the last frontend keeps routing and backends', () => {
    expect(links(removeFrontend(shop(), site, HTTPS))).toEqual([
      SERVICE,
      `${GLOBAL}/healthChecks/shop`,
      `${GLOBAL}/urlMaps/shop`,
    ]);
  });

  test('an address has its IP again when its tier changes back', () => {
    const classic = valuesFor('CA');
    const base = applyEdits(shop('CA'), [
      { resource: `${GLOBAL}/addresses/shop`, path: 'address', value: '203.0.113.7' },
    ]);
    const away = setTier(base, classic, HTTPS, 'STANDARD');
    const back = setTier(away.document, classic, away.link, 'PREMIUM').document;
    expect(withReturnedIps(back, away.document, base)).toEqual(base);
  });

  test('the Standard tier makes a classic load balancer’s rules and address regional, and nothing else', () => {
    const { document, link } = setTier(shop('CA'), valuesFor('CA'), HTTPS, 'STANDARD');
    const regional = document.resources.filter((resource) => linkOf(resource).startsWith(REGION));
    expect(regional.map(({ kind, networkTier }) => `${kind} ${networkTier}`)).toEqual([
      'compute#address STANDARD',
      'compute#forwardingRule STANDARD',
      'compute#forwardingRule STANDARD',
    ]);
    expect(errorsOf(document)).toEqual([]);
    expect(setTier(document, valuesFor('CA'), link, 'PREMIUM').document).toEqual(shop('CA'));
  });
});

describe('resources', () => {
  test('references follow a new name, and a bad or taken name is refused', () => {
    const { document } = renameResource(shop(), site, SERVICE, 'web');
    expect(resourceAt(document, 'urlMaps/shop').defaultService).toBe(`${GLOBAL}/backendServices/web`);
    expect(renameResource(shop(), site, SERVICE, 'Web').error).toMatch(/lower-case/);
    expect(renameResource(shop(), site, HTTPS, 'shop-redirect').error).toMatch(/already/);
  });

  test('a removed attachment is detached, while a route to a removed service is left to be mended', () => {
    const policy = addSslPolicy(shop(), site);
    const attached = applyEdits(policy.document, [
      { resource: `${GLOBAL}/targetHttpsProxies/shop-https`, path: 'sslPolicy', value: policy.link },
    ]);
    expect(errorsOf(attached)).toEqual([]);
    expect(removeResource(attached, policy.link)).toEqual(shop());
    expect(errorsOf(removeResource(shop(), SERVICE))).toEqual([expect.stringContaining('defaultService')]);
  });

  test('a health check keeps its port when its protocol changes', () => {
    const edited = applyEdits(shop(), [
      { resource: `${GLOBAL}/healthChecks/shop`, path: 'type', value: 'TCP' },
    ]);
    expect(resourceAt(edited, 'healthChecks/shop').tcpHealthCheck).toEqual({
      portSpecification: 'USE_SERVING_PORT',
    });
    expect(errorsOf(reconcileSetAside(edited, surroundings))).toEqual([]);
  });

  test.each([['HTTPS'], ['TCP', 'HTTP2'], ['GRPC', 'SSL', 'HTTP']])(
    'it keeps its path through %s',
    (...types) => {
      const resource = `${GLOBAL}/healthChecks/shop`;
      const edit = (document, path, value) =>
        reconcileSetAside(applyEdits(document, [{ resource, path, value }]), surroundings, document);
      const start = edit(shop(), 'httpHealthCheck.requestPath', '/healthz');
      const end = types.reduce((document, type) => edit(document, 'type', type), start);
      expect(resourceAt(end, resource)[`${types.at(-1).toLowerCase()}HealthCheck`].requestPath).toBe(
        '/healthz',
      );
      expect(errorsOf(end)).toEqual([]);
    },
  );

  test('endpoints read back as they were typed', () => {
    const text = '203.0.113.7:443\n[2001:db8::1]:80\n2001:db8::2';
    const endpoints = parseEndpoints(text, 'INTERNET_IP_PORT');
    expect(endpoints[1]).toEqual({ ipv6Address: '2001:db8::1', port: 80 });
    expect(formatEndpoints(endpoints)).toBe(text);
  });
});

describe('routes', () => {
  const start = resourceAt(shop(), 'urlMaps/shop');
  const route = {
    hosts: ['*.example.com'],
    paths: ['/api/*', '/login'],
    service: SERVICE,
    kind: 'routeRules',
  };

  test('rules for the same hosts share a matcher and keep its kind', () => {
    const urlMap = addRoute(addRoute(start, route).urlMap, {
      ...route,
      paths: ['/b'],
      kind: 'pathRules',
    }).urlMap;
    expect(urlMap.hostRules).toEqual([{ hosts: ['*.example.com'], pathMatcher: 'example-com' }]);
    expect(urlMap.pathMatchers[0].routeRules).toMatchObject([
      { priority: 10, matchRules: [{ prefixMatch: '/api/' }, { fullPathMatch: '/login' }] },
      { priority: 20 },
    ]);
    expect(errorsOf(withResource(shop(), urlMap))).toEqual([]);
  });

  const add = (urlMap, hosts, paths, name, more) =>
    addRoute(urlMap, {
      hosts,
      paths,
      service: `${GLOBAL}/backendServices/${name}`,
      kind: 'pathRules',
      ...more,
    });
  const goesTo = (urlMap, url, headers = []) =>
    routeRequest(urlMap, { url: `https://${url}`, headers })
      .destinations[0].service.split('/')
      .at(-1);

  test.each(['pathRules', 'routeRules'])('a new host keeps the %s that it followed', (kind) => {
    const before = add(start, ['*'], ['/static/*', '/login'], 'files', { kind }).urlMap;
    const { urlMap } = add(before, ['a.example.com'], ['/login'], 'api');
    const urls = ['a.example.com/static/x', 'a.example.com/login', 'a.example.com/', 'b.example.com/login'];
    expect(urls.map((url) => goesTo(urlMap, url))).toEqual(['files', 'api', 'shop', 'files']);
    const whole = (more) => add(before, ['a.example.com'], [], 'api', more).urlMap;
    expect(urls.map((url) => goesTo(whole(), url))).toEqual(['files', 'files', 'api', 'files']);
    expect(goesTo(whole({ startEmpty: true }), urls[0])).toBe('api');
  });

  test('a rule for one of two hosts leaves the other as it was', () => {
    const both = add(start, ['a.example.com', 'b.example.com'], ['/x'], 'shop').urlMap;
    const { urlMap } = add(both, ['a.example.com'], ['/y'], 'api');
    expect(urlMap.hostRules.map(({ hosts }) => hosts)).toEqual([['b.example.com'], ['a.example.com']]);
    expect(['a', 'b'].map((host) => goesTo(urlMap, `${host}.example.com/y`))).toEqual(['api', 'shop']);
    expect(add(urlMap, ['a.example.com', 'c.example.com'], ['/z'], 'api').error).toMatch(/different rules/);
  });

  test('a new rule overwrites none', () => {
    const { urlMap } = add(start, ['a.example.com'], ['/x'], 'api');
    expect(add(urlMap, ['a.example.com'], [], 'other').error).toMatch(/rule for a.example.com already/);
    expect(add(urlMap, ['a.example.com'], ['/x'], 'other').error).toMatch(/rule for \/x/);
  });

  test('a header on “/api and below” guards all of it', () => {
    const added = add(start, ['*'], readPaths('/api', true).paths, 'beta').urlMap;
    const document = applyEdits(withResource(shop(), toRouteRules(added, ['pathMatchers', 0])), [
      {
        resource: linkOf(start),
        path: 'pathMatchers[0].routeRules[0].matchRules[0].headerMatches[0]',
        value: { headerName: 'x-beta', exactMatch: '1' },
      },
    ]);
    const urlMap = resourceAt(document, linkOf(start));
    for (const url of ['a.example.com/api', 'a.example.com/api/orders'])
      expect([goesTo(urlMap, url), goesTo(urlMap, url, [['x-beta', '1']])]).toEqual(['shop', 'beta']);
  });

  test('paths read as people type and paste them', () => {
    expect(readPaths('HTTPS://Shop.example.com/docs')).toEqual({
      paths: ['/docs'],
      hosts: ['shop.example.com'],
    });
    expect(readPaths('/a,/b\nc/ /d*', true).paths).toEqual(['/a', '/a/*', '/b', '/b/*', '/c/*', '/d*']);
    expect(readPaths('/docs?page=2').error).toMatch(/no \? or #/);
    expect(readPaths('/*.png').error).toMatch(/only at the end/);
  });

  test('/img* is a prefix, or is refused among path rules', () => {
    expect(goesTo(add(start, ['*'], ['/img*'], 'files').urlMap, 'a.example.com/imgs/1')).toBe('files');
    expect(add(add(start, ['*'], ['/x'], 'api').urlMap, ['*'], ['/img*'], 'files').error).toMatch('/img/*');
  });

  test('a matcher takes its host rules with it, and a host rule never takes rules with it', () => {
    const { urlMap } = addRoute(start, route);
    expect(removeRoute(urlMap, ['pathMatchers', 0])).toMatchObject({ hostRules: [], pathMatchers: [] });
    expect(removeRoute(urlMap, ['hostRules', 0]).pathMatchers).toEqual(urlMap.pathMatchers);
  });
});

describe('changing the type', () => {
  const become = (document, type) =>
    reconcileSetAside(changeType(document, valuesFor(type)), surroundings, document);
  const plain = (type) =>
    shop(type, blueprintsFor(type).find(({ protocol }) => protocol === 'HTTP' || protocol === 'TCP').id);

  test.each(ALL_TYPES.flatMap((from) => siblingTypes(from).map((to) => [from, to])))(
    '%s becomes a valid %s',
    (from, to) => {
      const document = become(plain(from), to);
      expect(typeOfDocument(document)).toBe(to);
      expect(errorsOf(document)).toEqual([]);
    },
  );

  test('regional Standard stays Standard as classic, at its address', () => {
    const [rule] = frontendsOf(plain('RA')).map(({ rule }) => linkOf(rule));
    const start = applyEdits(setTier(plain('RA'), valuesFor('RA'), rule, 'STANDARD').document, [
      { resource: `${REGION}/addresses/shop`, path: 'address', value: '203.0.113.7' },
    ]);
    const classic = become(start, 'CA');
    expect(frontendsOf(classic)[0].address).toEqual(frontendsOf(start)[0].address);
    expect(errorsOf(classic)).toEqual([]);
    expect(become(classic, 'RA')).toEqual(start);
  });

  test.each(ALL_TYPES.filter((type) => siblingTypes(type).length > 1))(
    '%s, through any other types and back, is the same document',
    (type) => {
      const others = fc.shuffledSubarray(
        siblingTypes(type).filter((other) => other !== type),
        { minLength: 1 },
      );
      const property = fc.property(
        recipePairs(type),
        others,
        fc.boolean(),
        fc.boolean(),
        ([recipe], way, standard, pinned) => {
          let start = documentFrom(...recipe);
          const [{ rule, address }] = frontendsOf(start);
          const { project } = identityOf(rule);
          const place = {
            region: 'europe-west2',
            network: linkOf(ESTATE[0]),
            subnetwork: linkOf(ESTATE[1]),
          };
          const home = { ...siteOf(start, project, ESTATE), ...place };
          if (standard && offersStandardTier(type))
            start = setTier(start, home, linkOf(rule), 'STANDARD').document;
          if (pinned && address) {
            const [first] = frontendsOf(start);
            start = applyEdits(start, [
              { resource: linkOf(first.address), path: 'address', value: '10.1.0.9' },
              { resource: linkOf(first.rule), path: 'IPAddress', value: '10.1.0.9' },
            ]);
          }
          let [document, earlier] = [start, []];
          for (const next of [...way, type]) {
            const changed = changeType(document, { ...home, type: next }, earlier);
            earlier = JSON.parse(JSON.stringify(placementsAfter(document, earlier)));
            document = reconcileSetAside(changed, ESTATE, document);
          }
          expect(document).toEqual(start);
        },
      );
      fc.assert(property, { seed: 17, numRuns: isFull ? 150 : 15 });
    },
  );

  test('what classic doesn’t take is set aside, and comes back', () => {
    const start = applyEdits(shop(), [
      { resource: SERVICE, path: 'outlierDetection.consecutiveErrors', value: 7 },
    ]);
    const classic = become(start, 'CA');
    expect(classic.setAside).toMatchObject([
      { resource: SERVICE, path: 'outlierDetection', value: { consecutiveErrors: 7 } },
    ]);
    expect(become(classic, 'GA').resources).toEqual(start.resources);
  });
});
